import 'package:flutter_timezone/flutter_timezone.dart';
import 'package:timezone/data/latest.dart';
import 'package:timezone/timezone.dart';

import '../support.dart';

final Checks checks = {
  '': () async {
    initializeTimeZones();
    same(
      TZDateTime.now(getLocation(await _name())).timeZoneOffset,
      DateTime.now().timeZoneOffset,
    );
  },
  'name': () async {
    return _name();
  },
};

Future<String> _name() async {
  final dynamic zone = await FlutterTimezone.getLocalTimezone();
  return zone is String ? zone : zone.identifier;
}
