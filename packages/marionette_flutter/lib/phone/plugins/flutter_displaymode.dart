import '../channels/plugin.dart';

const _mode = {'id': 1, 'width': 1080, 'height': 2400, 'refreshRate': 60.0};

Plugin displayMode(PluginHost host) => Plugin(
      'flutter_displaymode',
      channels: ['flutter_display_mode'],
      methods: {
        'getSupportedModes': (_) => [_mode],
        ...answer(_mode, ['getActiveMode', 'getPreferredMode']),
        'setPreferredMode': (_) => null,
      },
    );
