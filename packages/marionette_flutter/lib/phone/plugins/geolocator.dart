import '../channels/plugin.dart';
import '../conditions.dart';

const _channel = 'flutter.baseflow.com/geolocator';
const _whileInUse = 2, _precise = 1;

Map<String, Object> _atGreenwich([Object? _]) => {
      for (final unknown in ['altitude', 'heading', 'speed']) ...{
        unknown: 0.0,
        '${unknown}_accuracy': 0.0
      },
      'latitude': 51.4779,
      'longitude': -0.0015,
      'accuracy': 5.0,
      'is_mocked': true,
      'timestamp': Conditions.current.now.millisecondsSinceEpoch,
    };

Plugin geolocator(PluginHost host) => Plugin(
      'geolocator',
      channels: [_channel],
      streams: {
        '${_channel}_updates': _atGreenwich,
        '${_channel}_service_updates': () => null
      },
      methods: {
        'getCurrentPosition': _atGreenwich,
        'getLastKnownPosition': _atGreenwich,
        ...answer(_whileInUse, ['checkPermission', 'requestPermission']),
        ...answer(
            _precise, ['getLocationAccuracy', 'requestTemporaryFullAccuracy']),
        ...answer(true, [
          'isLocationServiceEnabled',
          'openAppSettings',
          'openLocationSettings'
        ]),
      },
    );
