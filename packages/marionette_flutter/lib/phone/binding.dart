import 'dart:async';
import 'dart:ui';

import 'package:flutter/rendering.dart';
import 'package:flutter/services.dart';
import 'package:flutter/widgets.dart';

import '../src/acting/system.dart';
import 'channels/messenger.dart';
import 'hardware.dart';

/// A zone of `runZonedGuarded`. Packages use those for errors that they deal
/// with, so only one round the app counts as swallowing them.
class GuardedZone {
  final _outer = Zone.current[GuardedZone] as GuardedZone?;
  bool _hasBinding = false;

  bool get holdsApp => _hasBinding || !PhoneBinding.exists;

  static void _markCurrent() {
    var zone = Zone.current[GuardedZone] as GuardedZone?;
    for (; zone != null; zone = zone._outer) {
      zone._hasBinding = true;
    }
  }
}

/// The binding of an app that we launched. Behind the seam the app makes it, in
/// place of Flutter's. Elsewhere it is made before `main`.
class PhoneBinding extends WidgetsFlutterBinding {
  static bool exists = false, isHeadless = false;
  static void Function() onRunApp = () {};

  final _madeIn = Zone.current;

  @override
  void initInstances() {
    super.initInstances();
    exists = true;
    GuardedZone._markCurrent();
    hardware.watch(seesTextInput: true);
    if (!isHeadless) return;
    // An engine with no window says nothing of it.
    final state =
        const StringCodec().encodeMessage('${AppLifecycleState.resumed}');
    deliver(SystemChannels.lifecycle.name, state);
  }

  @override
  BinaryMessenger createBinaryMessenger() =>
      PhoneMessenger(super.createBinaryMessenger());

  @override
  ViewConfiguration createViewConfigurationFor(RenderView renderView) =>
      hardware.fitted(renderView, super.createViewConfigurationFor(renderView));

  @override
  void scheduleAttachRootWidget(Widget rootWidget) {
    GuardedZone._markCurrent();
    if (_madeIn == Zone.root) _moveCallbacksToThisZone();
    super.scheduleAttachRootWidget(rootWidget);
    onRunApp();
  }

  @override
  bool debugCheckZone(String entryPoint) =>
      _madeIn == Zone.root || super.debugCheckZone(entryPoint);

  /// A binding of the app's making would have registered them in its zone.
  /// Setting one notes the current zone.
  void _moveCallbacksToThisZone() {
    final PlatformDispatcher d = platformDispatcher;
    d
      ..onBeginFrame = d.onBeginFrame
      ..onDrawFrame = d.onDrawFrame
      ..onPointerDataPacket = d.onPointerDataPacket
      ..onMetricsChanged = d.onMetricsChanged
      ..onLocaleChanged = d.onLocaleChanged
      ..onTextScaleFactorChanged = d.onTextScaleFactorChanged
      ..onPlatformBrightnessChanged = d.onPlatformBrightnessChanged
      ..onAccessibilityFeaturesChanged = d.onAccessibilityFeaturesChanged
      ..onSemanticsActionEvent = d.onSemanticsActionEvent;
  }
}
