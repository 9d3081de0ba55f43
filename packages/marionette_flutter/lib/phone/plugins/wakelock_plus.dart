import '../channels/plugin.dart';

Plugin wakelock(PluginHost host) {
  var isEnabled = false;
  return Plugin(
    'wakelock_plus',
    channels: ['dev.flutter.pigeon.wakelock_plus_platform_interface.'],
    methods: {
      'toggle': (args) {
        isEnabled = args[0]['value'][0] == true;
        return null;
      },
      'isEnabled': (_) => pigeon(130, [isEnabled]),
    },
  );
}
