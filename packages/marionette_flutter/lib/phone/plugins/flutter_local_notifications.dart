import 'dart:async';

import '../../src/protocol/json.dart';
import '../channels/plugin.dart';
import '../conditions.dart';
import '../launch_cause.dart';
import '../notifications.dart';
import '../permissions.dart';
import '../storage.dart';

const _name = 'flutter_local_notifications';
const _channel = 'dexterous.com/flutter/local_notifications';

/// A notification is told in the reply, and stays until it is tapped or cancelled.
Plugin localNotifications(PluginHost host) {
  final tray = _Tray(host);
  final permission = Permission.notifications(host.storage);
  final cause = LaunchCause(host, _name);
  late final launchedBy = cause.take();
  late final androidChannels = host.storage.store('notification_channels');
  return Plugin(
    _name,
    channels: [_channel],
    methods: {
      'initialize': (args) =>
          args['requestAlertPermission'] != true || permission.grant(),
      'getNotificationAppLaunchDetails': (_) => {
            'notificationLaunchedApp': launchedBy != null,
            'notificationResponse': launchedBy,
          },
      'show': (args) => tray.show(args as Map),
      'startForegroundService': (args) =>
          tray.show(args['notificationData'] as Map),
      for (final method in [
        'zonedSchedule',
        'periodicallyShow',
        'periodicallyShowWithDuration'
      ])
        method: (args) => tray.schedule(args as Map),
      'cancel': (args) => args is Map
          ? tray.cancel(args['id'], args['tag'])
          : tray.cancel(args, null),
      'cancelAll': (_) => _empty([tray.pending, tray.shown]),
      'cancelAllPendingNotifications': (_) => _empty([tray.pending]),
      'pendingNotificationRequests': (_) => _all(tray.pending),
      'getActiveNotifications': (_) => _all(tray.shown),
      'requestNotificationsPermission': (_) => permission.grant(),
      'requestPermissions': (_) => permission.grant(),
      'areNotificationsEnabled': (_) => permission.isGranted,
      'checkPermissions': (_) => {
            for (final kind in ['', 'Alert', 'Badge', 'Sound'])
              'is${kind}Enabled': permission.isGranted,
          },
      'createNotificationChannel': (args) {
        androidChannels['${args['id']}'] = {...args as Map, 'ledColor': 0};
        return null;
      },
      'deleteNotificationChannel': (id) {
        androidChannels.removeAll(['$id']);
        return null;
      },
      'getNotificationChannels': (_) => _all(androidChannels),
      ...answer(true, [
        ...['requestExactAlarmsPermission', 'canScheduleExactNotifications'],
        ...['requestNotificationPolicyAccess', 'hasNotificationPolicyAccess'],
        'requestFullScreenIntentPermission',
      ]),
      ...answer(null, [
        ...['createNotificationChannelGroup', 'deleteNotificationChannelGroup'],
        ...['stopForegroundService', 'getActiveNotificationMessagingStyle'],
      ]),
    },
    events: {
      'tap': (event) async {
        final tapped = tray.find(event);
        await cause.send(_channel, 'didReceiveNotificationResponse', {
          'notificationId': tapped.id,
          'payload': tapped.fields['payload'],
          'actionId': event['action'],
          'input': event['input'],
          'notificationResponseType': event['action'] == null ? 0 : 1,
        });
        tray.shown.removeAll([tapped.key]);
      },
    },
    onClock: tray.showWhatIsDue,
  );
}

List<LocalNotification> _all(Store store) => [
      for (final key in store.keys)
        LocalNotification({...(store[key]! as Map).cast()}),
    ];

Null _empty(List<Store> stores) {
  for (final store in stores) {
    store.removeAll(store.keys);
  }
}

class _Tray {
  _Tray(this._host);

  final PluginHost _host;
  Timer? _alarm;

  Store get shown => _host.storage.store('notifications_shown');
  Store get pending => _host.storage.store('notifications_pending');

  Left show(Map<Object?, Object?> args) =>
      _show(LocalNotification.of(args, Conditions.current.now));

  Left _show(LocalNotification it) {
    shown
      ..removeAll([it.key])
      ..[it.key] = {...it.fields};
    return Left('notified', '${it.text} (id ${it.id})');
  }

  Left schedule(Map<Object?, Object?> args) {
    final it = LocalNotification.of(args, Conditions.current.now);
    pending['${it.id}'] = it.fields;
    showWhatIsDue();
    return Left('scheduled', '${it.text} (id ${it.id}, ${it.schedule})');
  }

  Null cancel(Object? id, Object? tag) {
    pending.removeAll(['$id']);
    shown.removeAll(['$id ${tag ?? ''}']);
  }

  /// One that has come due several times is shown once, as it replaces itself.
  void showWhatIsDue() {
    if (!_host.hasStarted) return;
    final now = Conditions.current.now;
    List<LocalNotification> inOrder() =>
        _all(pending)..sort((a, b) => a.due.compareTo(b.due));
    for (final it in inOrder().takeWhile((it) => !it.due.isAfter(now))) {
      _show(it).tell(_name);
      pending.setAll({'${it.id}': it.moveOn(now) ? it.fields : null});
    }
    _alarm?.cancel();
    if (inOrder().firstOrNull case final next? when !_host.isUnderTest) {
      _alarm = Zone.root.createTimer(next.due.difference(now), showWhatIsDue);
    }
  }

  /// The newest of those shown that fits a `tap` event. An event with a payload
  /// needs none: it stands for a notification from an earlier day.
  LocalNotification find(Json event) {
    event.requireFields({
      'id': int,
      for (final name in ['text', 'payload', 'action', 'input']) name: String,
    });
    if (event['payload'] != null) return LocalNotification({'id': 0, ...event});
    final all = _all(shown);
    final found = all.where((it) =>
        it.id == (event['id'] ?? it.id) &&
        it.text.contains(event['text'] as String? ?? ''));
    final names = all.map((it) => '"${it.text}" (id ${it.id})').join(', ');
    return found.lastOrNull ??
        (throw BadEvent(all.isEmpty
            ? 'no notification is shown'
            : 'no such notification is shown. There are: ${cut(names, 500)}'));
  }
}
