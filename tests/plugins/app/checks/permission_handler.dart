import 'package:permission_handler/permission_handler.dart';

import '../support.dart';

final Checks checks = {
  '': () async {
    same(await Permission.camera.status, PermissionStatus.denied);
    await Permission.camera.request();
    same(await Permission.camera.status, PermissionStatus.granted);
  },
};
