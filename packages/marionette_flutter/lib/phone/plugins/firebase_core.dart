import '../channels/plugin.dart';

/// Pigeon's classes are lists of their fields, under the numbers that their
/// order gives them.
Plugin firebaseCore(PluginHost host) => Plugin(
      'firebase_core',
      channels: ['dev.flutter.pigeon.firebase_core_platform_interface.'],
      methods: {
        'initializeCore': (_) => const <Object>[],
        // An API key, an app's id, a sender's id and a project's id, and room
        // for the fields that may be null.
        'optionsFromResource': (_) => {
              r'$type': 129,
              'value': [
                ...List.filled(4, 'simulated'),
                ...List.filled(20, null)
              ],
            },
        'initializeApp': (args) {
          final [name, options] = args as List<dynamic>;
          const constants = {
            'plugins.flutter.io/firebase_crashlytics': {
              'isCrashlyticsCollectionEnabled': false
            },
          };
          return {
            r'$type': options[r'$type'] + 1,
            'value': [name, options, false, constants],
          };
        },
        ...answer(null, [
          'setAutomaticDataCollectionEnabled',
          'setAutomaticResourceManagementEnabled',
          'delete'
        ]),
      },
    );
