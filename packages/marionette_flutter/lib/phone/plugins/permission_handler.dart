import '../channels/plugin.dart';

/// A permission is denied until it is asked for, and is then granted.
Plugin permissionHandler(PluginHost host) {
  late final granted = host.storage.store('permissions');
  return Plugin(
    'permission_handler',
    channels: ['flutter.baseflow.com/permissions/methods'],
    methods: {
      'checkPermissionStatus': (permission) => granted['$permission'] ?? 0,
      'requestPermissions': (permissions) => {
            for (final permission in permissions as List)
              permission: granted['$permission'] = 1,
          },
      'checkServiceStatus': (_) => 1,
      'shouldShowRequestPermissionRationale': (_) => false,
      'openAppSettings': (_) => true,
    },
  );
}
