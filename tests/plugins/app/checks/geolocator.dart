import 'package:geolocator/geolocator.dart';
import 'package:permission_handler/permission_handler.dart';

import '../support.dart';

final Checks checks = {
  '': () async {
    same(await Geolocator.checkPermission(), LocationPermission.denied);
    same(
      await Permission.locationWhenInUse.request(),
      PermissionStatus.granted,
    );
    same(await Geolocator.checkPermission(), LocationPermission.whileInUse);
    same((await Geolocator.getCurrentPosition()).latitude, 51.4779);
    same((await Geolocator.getPositionStream().first).latitude, 51.4779);
  },
};
