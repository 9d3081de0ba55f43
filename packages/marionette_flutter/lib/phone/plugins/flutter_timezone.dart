import 'dart:io';

import '../channels/plugin.dart';
import '../setup/setup.dart';

/// From version 5 the package takes a map for a zone. Our adapter says so.
bool takesZoneAsMap = false;

Object _zone() {
  final name = setup.clock.zone ?? _hostZone();
  return takesZoneAsMap ? {'identifier': name} : name;
}

/// The zone of `set_clock`, or else the host's.
Plugin flutterTimezone(PluginHost host) => Plugin(
      'flutter_timezone',
      channels: ['flutter_timezone'],
      methods: {
        'getLocalTimezone': (_) => _zone(),
        'getAvailableTimezones': (_) => [_zone()],
      },
    );

String _hostZone() {
  final link = Link('/etc/localtime');
  final named = Platform.environment['MARIONETTE_HOST_TZ'] ??
      (link.existsSync() ? link.targetSync().split('zoneinfo/').last : '');
  if (RegExp(r'^(?!Etc/)[A-Z]\w+/[\w/+-]+$').hasMatch(named)) return named;
  // No name of UTC itself is in every version of package:timezone's database.
  final hours = DateTime.now().timeZoneOffset.inHours;
  if (hours == 0) return 'Africa/Abidjan';
  return 'Etc/GMT${hours > 0 ? '-' : '+'}${hours.abs()}';
}
