/// Reads [Traits] out of semantics, render objects and gesture detectors.
library;

import 'package:flutter/gestures.dart';
import 'package:flutter/rendering.dart';
import 'package:flutter/widgets.dart';

import 'dynamic_field.dart';
import 'known_widgets.dart';
import 'traits.dart';

/// Older versions of Flutter have no roles.
final _role = DynamicField<Enum>((properties) => properties.role);

Traits? traitsOfSemantics(SemanticsProperties p) {
  final traits = Traits(
    isControl: p.button == true ||
        p.link == true ||
        p.slider == true ||
        p.checked != null ||
        p.toggled != null,
    acts: p.onTap != null || p.onIncrease != null || p.onDecrease != null,
    slider: p.slider == true,
    header: p.header == true,
    obscured: p.obscured == true,
    busy: _role(p)?.name == 'loadingSpinner',
    mixed: p.mixed == true,
    enabled: p.enabled,
    checked: p.checked ?? p.toggled,
    selected: p.selected,
    expanded: p.expanded,
    label: p.namesRoute == true
        ? null
        : filled(p.label ?? p.attributedLabel?.string),
    value: filled(p.value ?? p.attributedValue?.string),
    hint: filled(p.hint ?? p.attributedHint?.string),
    tooltip: filled(p.tooltip),
    identifier: filled(p.identifier),
  );
  final Traits(:label, :value, :hint, :tooltip, :identifier) = traits;
  final saysSomething = traits.isCore ||
      traits.busy ||
      traits.header ||
      traits.selected == true ||
      traits.expanded != null ||
      (label ?? value ?? hint ?? tooltip ?? identifier) != null;
  return saysSomething ? traits : null;
}

/// Sliders and other painted controls describe themselves in their render
/// object, and recognise their gestures there.
///
/// Classes that describe nothing are added to [silent].
Traits? traitsOfRenderObject(RenderObject object, Set<Type> silent) {
  final config = SemanticsConfiguration();
  // ignore: invalid_use_of_protected_member
  object.describeSemanticsConfiguration(config);
  final range = sliderRange(object);
  final adjusts = config.onIncrease != null || config.onDecrease != null;
  final (label, value) = (filled(config.label), filled(config.value));
  if (!config.isSlider && !adjusts && range == null) {
    if (!config.hasBeenAnnotated) silent.add(object.runtimeType);
    return (label ?? value) == null ? null : Traits(label: label, value: value);
  }
  final live = adjusts || sliderCallback(object) != null;
  return Traits(
    isControl: true,
    slider: true,
    thumbs: [
      for (final share in range ?? [sliderShare(object)].nonNulls)
        config.textDirection == TextDirection.rtl ? 1 - share : share,
    ],
    gestures: {if (live) Gesture.tap, if (live) Gesture.drag},
    // A slider's label is the bubble that shows its value, or else its name.
    value: range?.map((share) => '${(share * 100).round()}%').join(' to ') ??
        (label?.contains(RegExp(r'\d')) ?? false ? label : null) ??
        [label, value].nonNulls.join(' '),
  );
}

/// [ink] is the ink well that built it, which always has a tap for its splash.
Traits traitsOfDetector(StatefulElement element, Widget? parent, Widget? ink) {
  final gestures = <Gesture>{};
  var isCustom = false;
  if (parent is GestureDetector) {
    final tap = parent.onTap ?? parent.onTapUp ?? parent.onTapDown;
    final secondary = parent.onSecondaryTap ??
        parent.onSecondaryTapUp ??
        parent.onSecondaryTapDown;
    final isIdle = ink != null && tapCallbackOf(ink) == null;
    if (tap != null && !isIdle) gestures.add(Gesture.tap);
    if (secondary != null) gestures.add(Gesture.secondaryTap);
  }
  for (final factory
      in (element.widget as RawGestureDetector).gestures.values) {
    switch (factory) {
      case GestureRecognizerFactory<TapGestureRecognizer>():
        if (parent is! GestureDetector && !_tapIsOff(element)) {
          gestures.add(Gesture.tap);
        }
      case GestureRecognizerFactory<DoubleTapGestureRecognizer>():
        gestures.add(Gesture.doubleTap);
      case GestureRecognizerFactory<LongPressGestureRecognizer>():
        gestures.add(Gesture.longPress);
      case GestureRecognizerFactory<DragGestureRecognizer>():
      case GestureRecognizerFactory<MultiDragGestureRecognizer>():
        gestures.add(Gesture.drag);
      case GestureRecognizerFactory<ScaleGestureRecognizer>():
        gestures.addAll([Gesture.drag, Gesture.pinch]);
      default:
        isCustom = parent is! TextSelectionGestureDetector;
        gestures.add(Gesture.tap);
    }
  }
  return Traits(
    gestures: gestures,
    hasCustomRecognizer: isCustom,
    selectsText: parent is TextSelectionGestureDetector,
  );
}

bool _tapIsOff(StatefulElement detector) => recognizersOf(detector)
    .whereType<TapGestureRecognizer>()
    .any((tap) => (tap.onTap ?? tap.onTapUp ?? tap.onTapDown) == null);

/// The live recognisers of a `RawGestureDetector`.
Iterable<GestureRecognizer> recognizersOf(StatefulElement detector) {
  final described = _Properties();
  // ignore: invalid_use_of_protected_member
  detector.state.debugFillProperties(described);
  return described.properties
      .map((property) => property.value)
      .whereType<Iterable<GestureRecognizer>>()
      .expand((recognizers) => recognizers);
}

/// Flutter's own keeps nothing in a profile build.
class _Properties extends DiagnosticPropertiesBuilder {
  @override
  void add(DiagnosticsNode property) => properties.add(property);
}

/// Whether it is one of Flutter's recognisers for [gesture].
bool recognizes(GestureRecognizer recognizer, Gesture gesture) =>
    switch (gesture) {
      Gesture.tap => recognizer is TapGestureRecognizer ||
          recognizer is BaseTapAndDragGestureRecognizer,
      Gesture.secondaryTap => recognizer is TapGestureRecognizer,
      Gesture.doubleTap => recognizer is DoubleTapGestureRecognizer,
      Gesture.longPress => recognizer is LongPressGestureRecognizer,
      Gesture.pinch => recognizer is ScaleGestureRecognizer,
      Gesture.drag => recognizer is DragGestureRecognizer ||
          recognizer is MultiDragGestureRecognizer ||
          recognizer is ScaleGestureRecognizer,
    };
