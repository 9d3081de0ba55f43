import '../channels/plugin.dart';

Left _open(dynamic args) => Left('opened', 'Settings: ${args['type']}');

Plugin appSettings(PluginHost host) => Plugin(
      'app_settings',
      channels: ['com.spencerccf.app_settings/'],
      methods: {'openSettings': _open, 'openSettingsPanel': _open},
    );
