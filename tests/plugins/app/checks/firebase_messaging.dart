import 'package:firebase_messaging/firebase_messaging.dart';

import '../support.dart';

final Checks checks = {
  '': () async {
    final messaging = FirebaseMessaging.instance;
    FirebaseMessaging.onBackgroundMessage(inBackground);
    same(
      (await messaging.requestPermission()).authorizationStatus,
      AuthorizationStatus.authorized,
    );
    same(await messaging.getToken(), 'simulated');
    await messaging.subscribeToTopic('pears');
    same(await messaging.getInitialMessage(), null);
  },
  'start': () async {
    final message = await FirebaseMessaging.instance.getInitialMessage();
    return '${message?.notification?.title} ${message?.data['page']}';
  },
  'listen': () async {
    FirebaseMessaging.onMessage.listen(
      (it) => heard.value = 'message ${it.notification!.title}',
    );
    FirebaseMessaging.onMessageOpenedApp.listen(
      (it) => heard.value = 'opened ${it.data['page']}',
    );
  },
};

Future<void> inBackground(RemoteMessage message) async {}
