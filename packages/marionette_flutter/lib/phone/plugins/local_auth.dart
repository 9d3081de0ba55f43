import '../channels/plugin.dart';

Plugin localAuth(PluginHost host) => Plugin(
      'local_auth',
      channels: ['plugins.flutter.io/local_auth'],
      methods: {
        ...answer(
            true, ['authenticate', 'isDeviceSupported', 'stopAuthentication']),
        'getAvailableBiometrics': (_) => ['fingerprint'],
      },
    );
