import '../channels/plugin.dart';
import '../permissions.dart';

Plugin permissionHandler(PluginHost host) {
  Permission numbered(Object? number) =>
      Permission(host.storage, number! as int);
  return Plugin(
    'permission_handler',
    channels: ['flutter.baseflow.com/permissions/methods'],
    methods: {
      'checkPermissionStatus': (number) => numbered(number).isGranted ? 1 : 0,
      'requestPermissions': (numbers) => {
            for (final number in numbers as List)
              number: numbered(number).grant() ? 1 : 0,
          },
      'checkServiceStatus': (_) => 1,
      'shouldShowRequestPermissionRationale': (_) => false,
      'openAppSettings': (_) => true,
    },
  );
}
