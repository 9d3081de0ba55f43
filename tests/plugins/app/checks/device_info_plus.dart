import 'dart:io';

import 'package:device_info_plus/device_info_plus.dart';

import '../support.dart';

final Checks checks = {
  '': () async {
    same(await _model(), Platform.isIOS ? 'iPhone' : 'Pixel');
  },
  'model': () async {
    return _model();
  },
};

Future<String> _model() async => Platform.isIOS
    ? (await DeviceInfoPlugin().iosInfo).model
    : (await DeviceInfoPlugin().androidInfo).model;
