import '../channels/plugin.dart';
import '../conditions.dart';
import '../permissions.dart';

const _channel = 'flutter.baseflow.com/geolocator';
const _denied = 0, _whileInUse = 2, _always = 3, _precise = 1;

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

int _permission(PluginHost host) {
  if (Permission.locationAlways(host.storage).isGranted) return _always;
  return Permission.location(host.storage).isGranted ? _whileInUse : _denied;
}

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
        'checkPermission': (_) => _permission(host),
        'requestPermission': (_) {
          Permission.location(host.storage).grant();
          return _permission(host);
        },
        ...answer(
            _precise, ['getLocationAccuracy', 'requestTemporaryFullAccuracy']),
        ...answer(true, [
          'isLocationServiceEnabled',
          'openAppSettings',
          'openLocationSettings'
        ]),
      },
    );
