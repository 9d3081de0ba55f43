/// The binding, the ways to the plugins, and the ways that errors take.
library;

import 'dart:async' as async;
import 'dart:ui' as ui;

import 'package:flutter/foundation.dart' as foundation;
import 'package:flutter/services.dart' as services;

import '../../src/service/errors.dart';
import '../binding.dart';
import '../channels/messenger.dart';
import '../isolate_setup.dart';
import '../isolates.dart';

/// What `ensureInitialized` makes, and what an app's own binding extends.
class WidgetsFlutterBinding extends PhoneBinding {}

abstract final class DartPluginRegistrant {
  static void ensureInitialized() => isolateSetup.registerPlugins();
}

abstract final class BackgroundIsolateBinaryMessenger {
  static var _isInitialized = false;

  /// A worker that has not asked for its plugins fails as it would on a phone.
  static services.BinaryMessenger get instance => _isInitialized
      ? const PhoneMessenger(null)
      : services.BackgroundIsolateBinaryMessenger.instance;

  static void ensureInitialized(ui.RootIsolateToken token) {
    _isInitialized = true;
    isolateSetup.registerPlugins();
  }
}

abstract final class FlutterError {
  static void reportError(foundation.FlutterErrorDetails details) {
    if (!isWorker) recordFlutterError(details);
    foundation.FlutterError.reportError(details);
  }
}

R? runZonedGuarded<R>(
  R Function() body,
  void Function(Object error, StackTrace stack) onError, {
  Map<Object?, Object?>? zoneValues,
  async.ZoneSpecification? zoneSpecification,
}) {
  final zone = GuardedZone();
  return async.runZonedGuarded(
    body,
    (error, stack) => !isWorker && zone.holdsApp
        ? recordUncaught(error, stack, () => onError(error, stack))
        : onError(error, stack),
    zoneValues: {...?zoneValues, GuardedZone: zone},
    zoneSpecification: zoneSpecification,
  );
}
