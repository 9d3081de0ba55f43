import '../channels/plugin.dart';
import '../firebase/accounts.dart';
import '../firebase/errors.dart';
import 'firebase_remote_config.dart';

/// Pigeon's classes are lists of their fields, under the numbers that their
/// order gives them. Up to firebase_core 3.14 a channel's name had no package,
/// the first number was 128, and a class in a field had none.
Plugin firebaseCore(PluginHost host) {
  Map<String, Object?> constants(String app) => {
        'plugins.flutter.io/firebase_crashlytics': {
          'isCrashlyticsCollectionEnabled': false
        },
        'plugins.flutter.io/firebase_messaging': {'AUTO_INIT_ENABLED': true},
        'plugins.flutter.io/firebase_auth': {
          'APP_CURRENT_USER': Accounts(host.storage).userOf(app)?.asLists
        },
        'plugins.flutter.io/firebase_remote_config':
            RemoteConfig(host.storage).constants,
      };

  return Plugin(
    'firebase_core',
    channels: [
      'dev.flutter.pigeon.firebase_core_platform_interface.',
      'dev.flutter.pigeon.FirebaseCoreHostApi.',
      'dev.flutter.pigeon.FirebaseAppHostApi.',
    ],
    methodsOn: (channel) {
      final isOld = !channel.contains('_platform_interface.');
      return {
        // An API key, an app's id, a sender's id and a project's id, and room
        // for the fields that may be null.
        'optionsFromResource': (_) => pigeon(isOld ? 128 : 129,
            [...List.filled(4, 'simulated'), ...List.filled(20, null)]),
        'initializeApp': (args) {
          final [name, options] = args as List<dynamic>;
          return pigeon(isOld ? 129 : 130, [
            name,
            isOld ? options['value'] : options,
            false,
            constants(name as String),
          ]);
        },
      };
    },
    methods: {
      'initializeCore': (_) => const <Object>[],
      ...answer(null, [
        'setAutomaticDataCollectionEnabled',
        'setAutomaticResourceManagementEnabled',
        'delete'
      ]),
    },
    fail: failAsFirebase,
  );
}
