import 'dart:async';

import 'package:flutter/widgets.dart';
import 'package:google_maps_flutter_platform_interface/google_maps_flutter_platform_interface.dart';
import 'package:plugin_platform_interface/plugin_platform_interface.dart';

import '../placeholder.dart';

void install() => GoogleMapsFlutterPlatform.instance = _Maps();

/// A map moves only when the app moves it, and sends no events.
class _Maps
    with MockPlatformInterfaceMixin
    implements GoogleMapsFlutterPlatform {
  final _cameras = <int, ValueNotifier<CameraPosition>>{};

  /// The calls that give nothing, or may give null.
  static final _inert = RegExp(
    '"(init|dispose|update|set|clear|show|hide|takeSnapshot|getStyleError)',
  );

  @override
  Widget buildViewWithConfiguration(
    int id,
    void Function(int) onCreated, {
    required MapWidgetConfiguration widgetConfiguration,
    MapConfiguration mapConfiguration = const MapConfiguration(),
    MapObjects mapObjects = const MapObjects(),
  }) {
    if (!_cameras.containsKey(id)) Timer.run(() => onCreated(id));
    final camera = _cameras[id] ??= ValueNotifier(
      widgetConfiguration.initialCameraPosition,
    );
    return ValueListenableBuilder(
      valueListenable: camera,
      builder: (context, camera, child) {
        final LatLng(:latitude, :longitude) = camera.target;
        final centre =
            '${latitude.toStringAsFixed(4)}, ${longitude.toStringAsFixed(4)}';
        return SimulatedView(
          'Map',
          detail: '$centre, markers: ${mapObjects.markers.length}',
        );
      },
    );
  }

  @override
  Future<void> moveCamera(CameraUpdate update, {required int mapId}) async {
    await null; // The app may be building.
    final camera = _cameras[mapId]!;
    final CameraPosition(:target, :zoom) = camera.value;
    CameraPosition at(LatLng target, num zoom) =>
        CameraPosition(target: target, zoom: zoom.toDouble());
    camera.value = switch (update.toJson()) {
      ['newCameraPosition', final to] => CameraPosition.fromMap(to)!,
      ['newLatLng', final to] => at(LatLng.fromJson(to)!, zoom),
      ['newLatLngZoom', final to, final num zoom] => at(
          LatLng.fromJson(to)!,
          zoom,
        ),
      [
        'newLatLngBounds',
        [[final num south, final num west], [final num north, final num east]],
        _,
      ] =>
        at(
          LatLng(
            (south + north) / 2,
            (west + east) / 2 + (west > east ? 180 : 0),
          ),
          zoom,
        ),
      ['zoomTo', final num zoom] => at(target, zoom),
      ['zoomBy', final num more, ...] => at(target, zoom + more),
      ['zoomIn'] => at(target, zoom + 1),
      ['zoomOut'] => at(target, zoom - 1),
      _ => camera.value,
    };
  }

  @override
  Future<LatLngBounds> getVisibleRegion({required int mapId}) async {
    final LatLng(:latitude, :longitude) = _cameras[mapId]!.value.target;
    return LatLngBounds(
      southwest: LatLng(latitude - 0.01, longitude - 0.01),
      northeast: LatLng(latitude + 0.01, longitude + 0.01),
    );
  }

  @override
  Future<double> getZoomLevel({required int mapId}) async =>
      _cameras[mapId]!.value.zoom;

  @override
  Future<LatLng> getLatLng(_, {required int mapId}) async =>
      _cameras[mapId]!.value.target;

  @override
  Future<ScreenCoordinate> getScreenCoordinate(_, {required int mapId}) async =>
      const ScreenCoordinate(x: 0, y: 0);

  @override
  dynamic noSuchMethod(Invocation call) {
    final name = '${call.memberName}';
    if (name.contains('"animateCamera')) {
      return moveCamera(
        call.positionalArguments.first,
        mapId: call.namedArguments[#mapId],
      );
    }
    if (name.contains('"on')) return const Stream<Never>.empty();
    if (name.contains('"is')) return Future.value(false);
    return _inert.hasMatch(name)
        ? Future<Null>.value()
        : super.noSuchMethod(call);
  }
}
