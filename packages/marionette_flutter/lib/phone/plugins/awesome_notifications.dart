import '../channels/plugin.dart';
import '../setup/setup.dart';

/// Notifications are allowed, and are taken but not kept.
Plugin awesomeNotifications(PluginHost host) => Plugin(
      'awesome_notifications',
      channels: ['awesome_notifications'],
      methods: {
        ...answer(true, [
          'initialize',
          'setEventHandles',
          'isNotificationAllowed',
          'createNewNotification',
        ]),
        ...answer(const <Object>[], [
          'listAllSchedules',
          'getAllActiveNotificationIds',
          'requestNotifications', // Those that were refused.
        ]),
        'checkPermissions': (args) => args['permissions'],
        'getLocalTimeZoneIdentifier': (_) => setup.clock.zone ?? 'UTC',
        'getUtcTimeZoneIdentifier': (_) => 'UTC',
        'getInitialAction': (_) => null,
        'getBadgeCount': (_) => 0,
      },
    );
