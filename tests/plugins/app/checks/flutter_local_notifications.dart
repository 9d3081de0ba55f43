import 'package:flutter_local_notifications/flutter_local_notifications.dart';
import 'package:timezone/data/latest.dart';
import 'package:timezone/timezone.dart';

import '../majors.dart';
import '../support.dart';

final Checks checks = {
  '': () async {
    final android = _plugin
        .resolvePlatformSpecificImplementation<
          AndroidFlutterLocalNotificationsPlugin
        >();
    if (android != null) {
      same(
        [
          await android.requestNotificationsPermission(),
          await android.areNotificationsEnabled(),
        ],
        [true, true],
      );
      await android.createNotificationChannel(
        const AndroidNotificationChannel('tea', 'Tea'),
      );
      same((await android.getNotificationChannels())!.single.name, 'Tea');
    }
    await _call(_plugin.show, {
      #id: 1,
      #title: 'Tea',
      #body: 'It is ready',
      #notificationDetails: _details,
    });
    same((await _plugin.getActiveNotifications()).single.title, 'Tea');
    await _call(_plugin.periodicallyShow, {
      #id: 3,
      #title: 'Stretch',
      #body: null,
      #repeatInterval: RepeatInterval.hourly,
      #notificationDetails: _details,
    }, _mode);
    same((await _plugin.pendingNotificationRequests()).single.title, 'Stretch');
    await _call(_plugin.cancel, {#id: 3});
    same(await _plugin.pendingNotificationRequests(), []);
    await _plugin.cancelAll();
    same(await _plugin.getActiveNotifications(), []);
  },
  'start': () async {
    const settings = InitializationSettings(
      android: AndroidInitializationSettings('icon'),
      iOS: DarwinInitializationSettings(),
    );
    await _call(
      _plugin.initialize,
      {#settings: settings},
      {
        #onDidReceiveNotificationResponse: (NotificationResponse it) {
          heard.value = 'tapped ${it.id} ${it.payload}';
        },
      },
    );
    return '${(await _plugin.getNotificationAppLaunchDetails())!.notificationResponse?.payload}';
  },
  'schedule': () async {
    initializeTimeZones();
    final nine = TZDateTime(getLocation('Europe/Berlin'), 2030, 1, 1, 9);
    await _call(
      _plugin.zonedSchedule,
      {
        #id: 2,
        #title: 'Pills',
        #body: 'Take one',
        #scheduledDate: nine,
        #notificationDetails: _details,
      },
      {
        ..._mode,
        #payload: 'pills',
        #matchDateTimeComponents: DateTimeComponents.time,
        if (_major < 19)
          #uiLocalNotificationDateInterpretation: dateInterpretation,
      },
    );
  },
};

final _plugin = FlutterLocalNotificationsPlugin();
final _major = majors['flutter_local_notifications']!;
const _details = NotificationDetails(
  android: AndroidNotificationDetails('tea', 'Tea'),
);
const _mode = {#androidScheduleMode: AndroidScheduleMode.exact};

/// Before version 20, the [leading] parameters were positional.
Future<void> _call(
  Function method,
  Map<Symbol, Object?> leading, [
  Map<Symbol, Object?> named = const {},
]) => _major < 20
    ? Function.apply(method, [...leading.values], named)
    : Function.apply(method, [], {...leading, ...named});
