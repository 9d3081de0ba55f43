/// The route that a link has started the app on.
library;

import 'dart:ui' as ui;

import '../initial_route.dart';

abstract final class PlatformDispatcher {
  static ui.PlatformDispatcher get instance =>
      linkedDispatcher ?? ui.PlatformDispatcher.instance;
}
