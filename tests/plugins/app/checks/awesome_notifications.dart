import 'package:awesome_notifications/awesome_notifications.dart';

import '../support.dart';

final Checks checks = {
  '': () async {
    final plugin = AwesomeNotifications();
    same(
      await plugin.initialize(null, [
        NotificationChannel(
          channelKey: 'a',
          channelName: 'A',
          channelDescription: 'All',
        ),
      ]),
      true,
    );
    same(await plugin.isNotificationAllowed(), true);
    same(await plugin.requestPermissionToSendNotifications(), true);
    same(
      await plugin.createNotification(
        content: NotificationContent(id: 1, channelKey: 'a', title: 'Tea'),
      ),
      true,
    );
    same((await plugin.listScheduledNotifications()).length, 0);
  },
};
