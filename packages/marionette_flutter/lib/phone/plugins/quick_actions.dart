import '../channels/plugin.dart';
import '../launch_cause.dart';

const _channel = 'plugins.flutter.io/quick_actions';

/// The shortcuts on the app's icon, one of which `stub_plugin` can tap.
Plugin quickActions(PluginHost host) {
  final cause = LaunchCause(host, 'quick_actions');
  return Plugin(
    'quick_actions',
    channels: [_channel],
    methods: {
      'getLaunchAction': (_) => cause.take(),
      ...answer(null, ['setShortcutItems', 'clearShortcutItems']),
    },
    events: {
      'tap': (event) {
        event.requireFields({'type': String});
        final type = event['type'] ??
            (throw const BadEvent("it needs the shortcut's type"));
        return cause.send(_channel, 'launch', type);
      },
    },
  );
}
