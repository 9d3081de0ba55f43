import '../channels/plugin.dart';

const _inert = [
  'log',
  'recordError',
  'setCustomKey',
  'setUserIdentifier',
  'sendUnsentReports',
  'deleteUnsentReports'
];

/// Nothing is sent. Before Pigeon, a method's name began with `Crashlytics#`,
/// and a flag came in a map. `crash` has no answer.
Plugin firebaseCrashlytics(PluginHost host) => Plugin(
      'firebase_crashlytics',
      channels: [
        'dev.flutter.pigeon.firebase_crashlytics_platform_interface.',
        'plugins.flutter.io/firebase_crashlytics'
      ],
      methods: {
        ...answer(
            null, [..._inert, for (final name in _inert) 'Crashlytics#$name']),
        ...answer(
            false, ['checkForUnsentReports', 'didCrashOnPreviousExecution']),
        'setCrashlyticsCollectionEnabled': (args) => args[0],
        'Crashlytics#checkForUnsentReports': (_) => {'unsentReports': false},
        'Crashlytics#didCrashOnPreviousExecution': (_) =>
            {'didCrashOnPreviousExecution': false},
        'Crashlytics#setCrashlyticsCollectionEnabled': (args) =>
            {'isCrashlyticsCollectionEnabled': args['enabled']},
      },
    );
