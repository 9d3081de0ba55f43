import '../channels/plugin.dart';

const _channel = 'dev.fluttercommunity.plus/connectivity';

Plugin connectivity(PluginHost host) => Plugin(
      'connectivity_plus',
      channels: [_channel],
      methods: {
        'check': (_) => ['wifi']
      },
      streams: {
        '${_channel}_status': () => ['wifi']
      },
    );
