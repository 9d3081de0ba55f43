import '../../src/protocol/json.dart';
import '../channels/plugin.dart';
import '../conditions.dart';
import '../firebase/errors.dart';
import '../launch_cause.dart';
import '../permissions.dart';

const _channel = 'plugins.flutter.io/firebase_messaging';

/// A token that no server accepts, and the messages that `stub_plugin` sends.
Plugin firebaseMessaging(PluginHost host) {
  final permission = Permission.notifications(host.storage);
  final cause = LaunchCause(host, 'firebase_messaging');
  Json settings() {
    // Only iOS tells "not asked yet" from "denied".
    final unasked = Conditions.current.platform == 'ios' ? -1 : 0;
    return {
      for (final name in ['authorizationStatus', 'alert', 'badge', 'sound'])
        name: permission.isGranted ? 1 : unasked,
    };
  }

  final methods = <String, Handler>{
    ...answer({'token': 'simulated'}, ['getToken', 'getAPNSToken']),
    'getInitialMessage': (_) => cause.take(),
    'getNotificationSettings': (_) => settings(),
    'requestPermission': (_) {
      permission.grant();
      return settings();
    },
    'setAutoInitEnabled': (args) => {'isAutoInitEnabled': args['enabled']},
    ...answer(null, [
      ...['startBackgroundIsolate', 'deleteToken', 'subscribeToTopic'],
      ...['unsubscribeFromTopic', 'setDeliveryMetricsExportToBigQuery'],
      'setForegroundNotificationPresentationOptions',
    ]),
  };
  return Plugin(
    'firebase_messaging',
    channels: [_channel],
    methods: {for (final it in methods.keys) 'Messaging#$it': methods[it]!},
    events: {
      'receive': (event) =>
          host.callApp(_channel, 'Messaging#onMessage', _message(event)),
      'tap': (event) =>
          cause.send(_channel, 'Messaging#onMessageOpenedApp', _message(event)),
    },
    fail: failAsFirebase,
  );
}

Json _message(Json event) {
  event.requireFields({'title': String, 'body': String, 'data': Map});
  final now = Conditions.current.now.millisecondsSinceEpoch;
  return {
    'messageId': 'simulated-$now',
    'sentTime': now,
    'data': (event['data'] as Map?)?.map((k, v) => MapEntry('$k', v)),
    if ((event['title'] ?? event['body']) != null)
      'notification': {
        'title': event['title'],
        'body': event['body'],
        if (Conditions.current.platform == 'android')
          'android': <String, int>{},
      },
  };
}
