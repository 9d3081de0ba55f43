import '../channels/plugin.dart';

const _channel = 'dev.fluttercommunity.plus/connectivity';

/// Before version 6 the package took one connection. Our adapter finds out which.
bool takesListOfConnections = true;

Object _wifi([Object? _]) => takesListOfConnections ? ['wifi'] : 'wifi';

Plugin connectivity(PluginHost host) => Plugin(
      'connectivity_plus',
      channels: [_channel],
      methods: {'check': _wifi},
      streams: {'${_channel}_status': _wifi},
    );
