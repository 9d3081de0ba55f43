/// States that widgets do not declare in their semantics.
library;

import 'package:flutter/rendering.dart';
import 'package:flutter/widgets.dart';

import '../tree/known_widgets.dart';
import '../tree/traits.dart';
import '../tree/tree.dart';
import 'entry.dart';
import 'reading.dart';

void markFocus(Reading reading) {
  if (reading.tree.focused case final node?) {
    final entry = reading.ownerOf(node);
    if (entry?.role == Role.control) entry!.focused = true;
  }
}

void markStruck(Reading reading) {
  bool isStruck(Node node) {
    var found = false;
    void look(InlineSpan span, TextDecoration? inherited) {
      if (span is! TextSpan) return;
      final decoration = span.style?.decoration ?? inherited;
      final hasLine = decoration?.contains(TextDecoration.lineThrough) ?? false;
      found |= hasLine && (span.text ?? '').isNotEmpty;
      for (final child in span.children ?? const <InlineSpan>[]) {
        look(child, decoration);
      }
    }

    look((node.geometry!.object as RenderParagraph).text, null);
    return found;
  }

  for (final entry in reading.entries) {
    entry.isStruck = entry.paragraphs.any(isStruck);
  }
}

/// A time picker's dial paints its numbers, and has no semantics.
void describeDials(Reading reading) {
  for (final entry in reading.controls) {
    if (!entry.gestures.contains(Gesture.drag)) continue;
    if (entry.chain.map((node) => dialOf(node.widget)).nonNulls.firstOrNull
        case final dial?) {
      entry
        ..label = dial.setsHour ? 'hour dial' : 'minute dial'
        ..value = clockTime(dial.hour, dial.minute);
    }
  }
}

String clockTime(int hour, int minute) =>
    '${'$hour'.padLeft(2, '0')}:${'$minute'.padLeft(2, '0')}';

/// A slider declares a percentage, or the app's own wording. Its value is
/// listed in the unit that its callback is given, which `set_value` takes.
void describeSliders(Reading reading) {
  for (final entry in reading.controls) {
    final slider = sliderOf(entry);
    if (slider == null) continue;
    final scale = scaleOf(slider.widget)!;
    entry
      ..declaredValue = entry.value
      ..value = scale.valueText
      ..range = scale.rangeText;
    final wording = entry.declaredValue?.replaceFirst(_sharesOf(scale), '');
    if (filled(wording) != entry.value) entry.reads = filled(wording);
  }
}

/// The widget that holds the scale of [entry], if that is a slider.
Node? sliderOf(Entry entry) => !entry.slider
    ? null
    : entry.core.upwards
        .take(40)
        .where((node) => scaleOf(node.widget) != null)
        .firstOrNull;

/// What Flutter declares for a slider when the app has no wording of its own.
String _sharesOf(Scale scale) {
  final length = scale.max - scale.min;
  return scale.values
      .map((value) => length > 0 ? (value - scale.min) / length : 0)
      .map((share) => '${(share * 100).round()}%')
      .join(' to ');
}

/// Cupertino's segmented controls declare every segment to be a live button.
void markDisabledSegments(Reading reading) {
  for (final control in reading.tree.segmentedControls) {
    final switchedOff = disabledSegmentsOf(control.widget) ?? const [];
    for (final node in reading.tree.downFrom(control)) {
      if (!switchedOff.contains(node.widget)) continue;
      final segment = reading.ownerOf(node);
      if (segment != null && control.contains(segment.core)) {
        segment.disabled = true;
      }
    }
  }
}

/// An expansion tile tells screen readers its state only in a translated hint,
/// so the first control of its header is given it.
void markExpanded(Reading reading) {
  for (final expansible in reading.tree.expansibles) {
    reading.tree
        .downFrom(expansible)
        .takeWhile((node) => node.widget is! Offstage) // Here the body starts.
        .map(reading.entryAt)
        .nonNulls
        .where((e) => e.role == Role.control && expansible.contains(e.core))
        .firstOrNull
        ?.expanded ??= isExpanded(expansible.widget);
  }
}

/// In a picker that turns like a wheel, the row in the middle is the value.
void markChosenRows(Reading reading) {
  final scrollers = reading.tree.scrollers;
  if (!scrollers.any((node) => node.position is FixedExtentMetrics)) return;
  for (final entry in reading.entries) {
    if (wheelOf(entry) case (_, final turn) when turn.abs() < 1) {
      entry.selected = true;
    }
  }
}

/// Whether it is a wheel, whose position is a value.
bool isWheel(Node scroller) => scroller.position is FixedExtentMetrics;

/// The wheel that [entry] is a row of, and how far it must turn to choose it.
(ScrollPosition, double)? wheelOf(Entry entry) {
  final position = entry.core.outerScrollers.firstOrNull?.position;
  if (position is! FixedExtentMetrics) return null;
  for (final Node(:geometry, :size) in entry.core.upwards) {
    if (geometry?.object.parentData case ListWheelParentData(:final index?)) {
      return (position!, index * size.height - position.pixels);
    }
  }
  return null;
}
