import 'dart:async';

import 'package:flutter/foundation.dart';
import 'package:flutter/rendering.dart';
import 'package:flutter/widgets.dart';

import '../src/protocol/json.dart';

final hardware = Hardware();

const preferOrientations = 'SystemChrome.setPreferredOrientations';

/// `portrait` or `landscape`, if all these names of a `DeviceOrientation` are.
String? onlyOrientationOf(Object? names) => {
      for (final name in names as List? ?? const [])
        '$name'.contains('portrait') ? 'portrait' : 'landscape',
    }.singleOrNull;

/// The parts of a model that are more than a view's metrics: its platform and
/// its soft keyboard.
class Hardware with WidgetsBindingObserver {
  /// The server puts here the real view's `size`, the sizes that it has given
  /// the view as `fakes`, and functions that set its bottom `inset` and its size
  /// `again`. That reads the orientation that the app is `lockedTo`, and notes
  /// whether it `isTurned` against the way in which the phone is held.
  final hooks = <String, Object?>{};

  /// The keyboard's height, or null if the real one is in use.
  double? _height, _turnedHeight;
  bool _isWanted = false, _takesKeys = true, _hasOverridden = false;
  bool _isWatching = false;

  /// Puts a `platform` and a `keyboard` of that height in force, or neither.
  Future<void> become(Json model, {required bool isRunning}) async {
    final hadKeyboard = _height != null;
    _height = (model['keyboard'] as num?)?.toDouble();
    _turnedHeight = (model['turned'] as num?)?.toDouble();
    if (hadKeyboard || _height != null) _update();
    final platform = TargetPlatform.values
        .where((p) => p.name.toLowerCase() == model['platform'])
        .firstOrNull;
    // An override of the app's own is left alone.
    if (!kDebugMode || (platform == null && !_hasOverridden)) return;
    final was = defaultTargetPlatform;
    _hasOverridden = platform != null;
    debugDefaultTargetPlatformOverride = platform;
    if (isRunning && was != defaultTargetPlatform) {
      WidgetsBinding.instance.reassembleApplication().ignore();
      WidgetsBinding.instance.scheduleForcedFrame();
    }
  }

  /// Keeps each view drawing. Without our binding, it also takes the focus as
  /// the sign that the keyboard is wanted.
  void watch({required bool seesTextInput}) {
    if (_isWatching) return;
    _isWatching = true;
    WidgetsBinding.instance.addObserver(this);
    didChangeMetrics();
    if (seesTextInput) return;
    void follow() {
      final field = FocusManager.instance.primaryFocus?.context
          ?.findAncestorWidgetOfExactType<EditableText>();
      _takesKeys = field?.keyboardType != TextInputType.none;
      _want(field != null && !field.readOnly);
    }

    FocusManager.instance.addListener(follow);
    follow();
  }

  void onTextInput(String? method, Object? arguments) {
    if (arguments case [_, {'inputType': {'name': final type}}]
        when method == 'TextInput.setClient') {
      _takesKeys = type != 'TextInputType.none';
    }
    if (method == 'TextInput.show') _want(true);
    if (method == 'TextInput.hide') _want(false);
  }

  /// Takes the arguments of `SystemChrome.setPreferredOrientations`.
  void onPreferredOrientations(Object? names) {
    final lock = onlyOrientationOf(names);
    if (lock == hooks['lockedTo']) return;
    hooks['lockedTo'] = lock;
    // It may be the middle of a frame.
    Timer.run(() {
      (hooks['again'] as void Function()?)?.call();
      if (_height != null) _update();
    });
  }

  void _want(bool isWanted) {
    _isWanted = isWanted;
    // It may be the middle of a frame.
    if (_height != null) Timer.run(_update);
  }

  void _update() {
    final inset = hooks['inset'] as void Function(double)?;
    final height = hooks['isTurned'] == true ? _turnedHeight : _height;
    inset?.call(_isWanted && _takesKeys ? height ?? 0 : 0);
  }

  @override
  void didChangeMetrics() {
    Timer.run(_keepSize);
    for (final view in RendererBinding.instance.renderViews) {
      view.configuration = fitted(view, view.configuration);
    }
  }

  /// Puts the server's size back when the platform has sent its own again.
  void _keepSize() {
    final dispatcher = WidgetsBinding.instance.platformDispatcher;
    final size =
        (dispatcher.implicitView ?? dispatcher.views.first).physicalSize;
    if (hooks
        case {
          'again': final void Function() again,
          'fakes': final Set<Object?> fakes,
        } when !fakes.contains(size) && !size.isEmpty) {
      again();
      if (_height != null) _update();
    }
  }

  /// The engine drops a frame of any size but that of its real surface.
  ViewConfiguration fitted(RenderView view, ViewConfiguration wanted) {
    final real = hooks['size'] as Size?;
    final fakes = hooks['fakes'] as Set<Object?>? ?? const {};
    final isFake = fakes.contains(view.flutterView.physicalSize);
    return isFake && real != null ? _Fitted(wanted, real) : wanted;
  }
}

class _Fitted extends ViewConfiguration {
  _Fitted(ViewConfiguration wanted, this._real)
      : super(
          logicalConstraints: wanted.logicalConstraints,
          physicalConstraints: BoxConstraints.tight(_real),
          devicePixelRatio: wanted.devicePixelRatio,
        );

  final Size _real;

  @override
  Size toPhysicalSize(Size logicalSize) => _real;
}
