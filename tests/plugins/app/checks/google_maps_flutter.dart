import 'dart:async';

import 'package:google_maps_flutter/google_maps_flutter.dart';

import '../support.dart';

final Checks checks = {
  '': () async {
    final created = Completer<GoogleMapController>();
    view.value = GoogleMap(
      initialCameraPosition: const CameraPosition(target: LatLng(1, 2)),
      onMapCreated: created.complete,
    );
    await (await created.future).animateCamera(CameraUpdate.zoomIn());
  },
};
