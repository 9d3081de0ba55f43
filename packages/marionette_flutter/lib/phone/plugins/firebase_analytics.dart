import '../channels/plugin.dart';

const _methods =
    'logEvent logTransaction setUserId setUserProperty setAnalyticsCollectionEnabled '
    'resetAnalyticsData setSessionTimeoutDuration setConsent setDefaultEventParameters '
    'getAppInstanceId getSessionId initiateOnDeviceConversionMeasurement';

/// Nothing is sent. Before Pigeon, a method's name began with `Analytics#`.
Plugin firebaseAnalytics(PluginHost host) => Plugin(
      'firebase_analytics',
      channels: [
        'dev.flutter.pigeon.firebase_analytics_platform_interface.',
        'plugins.flutter.io/firebase_analytics'
      ],
      methods: answer(null, [
        for (final method in _methods.split(' ')) ...[
          method,
          'Analytics#$method'
        ],
      ]),
    );
