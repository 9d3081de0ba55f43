import '../channels/plugin.dart';
import '../firebase/errors.dart';

const _channel = 'plugins.flutter.io/firebase_app_check';

/// A token that no server accepts. Before Pigeon, a method's name began with
/// `FirebaseAppCheck#`.
Plugin firebaseAppCheck(PluginHost host) => Plugin(
      'firebase_app_check',
      channels: [
        'dev.flutter.pigeon.firebase_app_check_platform_interface.',
        _channel
      ],
      streams: {'$_channel/token': () => null},
      quiet: {
        'listen',
        'registerTokenListener',
        'FirebaseAppCheck#registerTokenListener'
      },
      methods: {
        for (final prefix in ['', 'FirebaseAppCheck#']) ...{
          '${prefix}registerTokenListener': (_) => '$_channel/token',
          ...answer('simulated',
              ['${prefix}getToken', '${prefix}getLimitedUseAppCheckToken']),
          ...answer(null,
              ['${prefix}activate', '${prefix}setTokenAutoRefreshEnabled']),
        },
        'getTokenResult': (_) => pigeon(129, ['simulated', null]),
      },
      fail: failAsFirebase,
    );
