// Only version 5 and later have this file.
// ignore: unused_import
import 'package:flutter_timezone/timezone_info.dart';

import '../plugins/flutter_timezone.dart';

void install() => takesZoneAsMap = true;
