/// All that is known of widgets by the name of a class or a field.
///
/// Controls are otherwise known by what they are built of. Here the framework
/// leaves no such trace, or the class lies in a library that cannot be imported.
library;

import 'dart:math' show ln10, log;

import 'package:flutter/widgets.dart';

import 'dynamic_field.dart';
import 'traits.dart';

/// Material's `InkWell` and its kin.
bool isInk(Widget widget) => typeName(widget).startsWith('Ink');

/// What a tap, or a finger that is held down, does on a button or a detector.
final tapCallbackOf = DynamicField<Function>(
  (widget) => widget.onTap ?? widget.onTapUp ?? widget.onTapDown,
);
final holdCallbackOf = DynamicField<Function>((widget) => widget.onTapDown);

/// Whether a gesture's winner is that by which an open menu swallows a tap.
bool consumesOutsideTaps(String winner) =>
    winner.contains('_DummyTapRecognizer');

/// The framework shows a copy of the one that the author made.
bool isMessage(Widget widget) =>
    const {'SnackBar', 'MaterialBanner'}.contains(typeName(widget));

/// Older versions of Flutter lack the class.
bool isExpansible(Widget widget) => typeName(widget) == 'Expansible';
final isExpanded = DynamicField<bool>((widget) => widget.controller.isExpanded);

final childOf = DynamicField<Widget>((widget) => widget.child);
final childrenOf = DynamicField<List<Widget>>((widget) => widget.children);
final _builder = DynamicField<Function>((widget) => widget.builder);

bool isBuilder(Widget widget) =>
    widget is! FormField &&
    (_builder(widget) != null || typeName(widget).contains('Builder'));

/// The route of the private widget that `ModalRoute.of` looks for.
final routeOf = DynamicField<ModalRoute<Object?>>((status) => status.route);

/// The routes of a go_router, and the path and the children of each.
final goRoutesOf = DynamicField<List<Object?>>(
  (router) => router.routerDelegate.builder.configuration.routes,
);
final goPathOf = DynamicField<String>((route) => route.path);
final goChildrenOf = DynamicField<List<Object?>>((route) => route.routes);

/// Where a router is, and the pattern of that route if the router has one.
typedef Address = ({Uri uri, String? pattern});

/// go_router leaves a page that was pushed out of the address that it reports,
/// so it is asked for the match on top.
Address? addressOf(Router<Object?> router) {
  final configuration = router.routerDelegate.currentConfiguration;
  var inner = _goMatchesOf(configuration);
  var list = inner == null ? null : configuration;
  // A shell holds further matches, and a pushed page a match list of its own.
  while (inner is List && inner.isNotEmpty) {
    inner = _goMatchesOf(inner.last);
  }
  if (inner != null && inner is! List) list = inner;
  final uri = _goUriOf(list) ?? router.routeInformationProvider?.value.uri;
  return uri == null ? null : (uri: uri, pattern: filled(_goPatternOf(list)));
}

final _goMatchesOf = DynamicField<Object>((match) => match.matches);
final _goPatternOf = DynamicField<String>((list) => list.fullPath);
final _goUriOf = DynamicField<Uri>((list) => list.uri);

typedef FieldTexts = ({String? label, String? hint, String? error});

/// The texts of Material's `InputDecorator`.
final decorationOf = DynamicField<FieldTexts>(
  (decorator) => (
    label: filled(decorator.decoration.labelText as String?),
    hint: filled(decorator.decoration.hintText as String?),
    error: filled(decorator.decoration.errorText as String?),
  ),
);

/// The hint of a `CupertinoTextField`.
final placeholderOf = DynamicField<String>((field) => field.placeholder);

/// The render objects of sliders: their callback, and where their thumbs are.
final sliderCallback = DynamicField<Function>((object) => object.onChanged);
final sliderShare = DynamicField<double>((object) => object.value);
final sliderRange = DynamicField<List<double>>(
  (object) => [object.values.start as double, object.values.end as double],
);

/// Where an image provider gets its picture, and that of an `SvgPicture`.
final assetNameOf = DynamicField<String>((source) => source.assetName);
final urlOf = DynamicField<String>((source) => source.url);
final vectorSourceOf = DynamicField<Object>((picture) => picture.bytesLoader);

typedef Dial = ({int hour, int minute, bool setsHour, String rings});

/// The dial of Material's time picker.
Dial? dialOf(Widget? widget) =>
    widget is StatefulWidget ? _dialOf(widget) : null;

final _dialOf = DynamicField<Dial>(
  (dial) => (
    hour: dial.selectedTime.hour as int,
    minute: dial.selectedTime.minute as int,
    setsHour: (dial.hourMinuteMode as Enum).name == 'hour',
    rings: (dial.hourDialType as Enum).name,
  ),
);

bool isDropdown(Widget widget) => typeName(widget).startsWith('Dropdown');

/// Whether it is a chip, a tab or a segment, whether or not it is chosen now.
bool declaresSelected(Widget widget) =>
    widget is Semantics && widget.properties.selected != null;

/// The segments that a Cupertino segmented control has switched off.
final disabledSegmentsOf = DynamicField<List<Object?>>(
  (control) => [
    for (final key in control.disabledChildren as Set) control.children[key],
  ],
);

/// The row of a dialog's buttons, of which the last confirms.
bool isDialogActions(Widget widget) => widget is OverflowBar;

typedef Scale = ({double min, double max, List<double> values, int? divisions});

/// A slider or a range slider of any design system.
Scale? scaleOf(Widget widget) => _sliderScale(widget) ?? _rangeScale(widget);

extension ScaleText on Scale {
  /// [number] to a ten-thousandth of the scale's length or finer, with no
  /// trailing zeros.
  String format(double number) {
    final length = max - min;
    final digits = log(length) / ln10 + 1e-9;
    final magnitude = digits.isFinite ? digits.floor() : 0;
    final text = number.toStringAsFixed((4 - magnitude).clamp(1, 20));
    final plain = text.replaceFirst(RegExp(r'\.?0+$'), '');
    return plain == '-0' ? '0' : plain;
  }

  String get valueText => values.map(format).join(' to ');
  String get rangeText => '${format(min)} to ${format(max)}';
}

Scale _scale(dynamic slider, List<dynamic> values) => (
      min: slider.min as double,
      max: slider.max as double,
      values: values.cast<double>().toList(),
      divisions: slider.divisions as int?,
    );

final _sliderScale = DynamicField<Scale>((it) => _scale(it, [it.value]));
final _rangeScale = DynamicField<Scale>(
  (it) => _scale(it, [it.values.start, it.values.end]),
);

/// Material's calendar and its parts.
final dateRangeOf = DynamicField<(DateTime, DateTime)>(
  (picker) => (picker.firstDate as DateTime, picker.lastDate as DateTime),
);
final selectedDateOf = DynamicField<DateTime>((part) => part.selectedDate);
final displayedMonthOf = DynamicField<DateTime>((part) => part.displayedMonth);

/// A `CupertinoDatePicker`, and the date that its state holds.
final pickerModeOf = DynamicField<Enum>((picker) => picker.mode);
final minuteIntervalOf = DynamicField<int>((picker) => picker.minuteInterval);

DateTime? pickedOf(State state) =>
    _pickedMoment(state) ?? _pickedDay(state) ?? _pickedMonth(state);

final _pickedMoment = DynamicField<DateTime>((it) => it.selectedDateTime);
final _pickedDay = DynamicField<DateTime>(
  (it) => DateTime(
    it.selectedYear as int,
    it.selectedMonth as int,
    it.selectedDay as int,
  ),
);
final _pickedMonth = DynamicField<DateTime>(
  (it) => DateTime(it.selectedYear as int, it.selectedMonth as int),
);
