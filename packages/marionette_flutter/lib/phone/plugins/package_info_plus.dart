import '../channels/plugin.dart';

Plugin packageInfo(PluginHost host) {
  final [version, ...build] = host.appVersion.split('+');
  return Plugin(
    'package_info_plus',
    channels: ['dev.fluttercommunity.plus/package_info'],
    methods: {
      'getAll': (_) => {
            'appName': host.appName,
            'packageName': 'com.example.${host.appName}',
            'version': version,
            'buildNumber': build.firstOrNull ?? '1',
          },
    },
  );
}
