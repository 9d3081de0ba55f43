import 'package:flutter/widgets.dart';

import '../../frames/frames.dart';
import '../../protocol/call.dart';
import '../../rules/entry.dart';
import '../../rules/screen.dart';
import '../../rules/states.dart';
import '../../tree/known_widgets.dart';
import '../../tree/tree.dart';
import '../pointer.dart';
import 'setter.dart';

/// Drags each thumb, and corrects it by what the slider then holds.
class SliderSetter extends Setter {
  SliderSetter._(
    super.call,
    super.screen,
    Node slider,
    Entry entry,
    this._wanted,
  )   : _slider = slider.element,
        _track = Anchor(entry.core),
        _last = scaleOf(slider.widget)!;

  static Setter? at(Call call, Screen screen, Entry entry, String value) {
    final slider = sliderOf(entry);
    if (slider == null) return null;
    final scale = scaleOf(slider.widget)!;
    final (:min, :max, :values, divisions: _) = scale;
    double? read(String text) {
      // An end is listed rounded, and so may seem to lie outside the range.
      for (final end in [min, max]) {
        if (text == scale.format(end)) return end;
      }
      final number = double.tryParse(text.replaceAll('%', ''));
      return number == null || !text.contains('%')
          ? number
          : min + (max - min) * number / 100;
    }

    final wanted = value.split(_between).map(read).toList();
    final fits = wanted.every((v) => v != null && v >= min && v <= max);
    if (!fits || wanted.length != values.length) {
      final what =
          values.length == 1 ? 'a number' : 'two numbers, as "A to B",';
      throw badValue(entry, '$what from ${scale.rangeText}');
    }
    final ends = wanted.nonNulls.toList()..sort();
    return SliderSetter._(call, screen, slider, entry, ends);
  }

  static final _between = RegExp(r'\s*(?:to|,|–|\.\.|(?<=[\d%]\s*)-)\s*');

  /// Half of what a track is shorter than its box, near enough for a start.
  static const _inset = 24.0;

  final Element _slider;
  final Anchor _track;
  final List<double> _wanted;
  Scale _last;

  Scale get _scale =>
      _slider.mounted ? _last = scaleOf(_slider.widget)! : _last;

  double get _span => _scale.max - _scale.min;

  bool _isAt(int thumb, [double precision = 1e-3]) =>
      (_scale.values[thumb] - _wanted[thumb]).abs() <= _span * precision;

  @override
  String get value => _scale.valueText;

  @override
  bool get isDone => _wanted.indexed.every((thumb) => _isAt(thumb.$1));

  @override
  Future<void> run() async {
    // One thumb cannot pass the other.
    final goesUp = _wanted.first > _scale.values.first;
    final thumbs = List.generate(_wanted.length, (thumb) => thumb);
    for (final thumb in goesUp ? thumbs.reversed : thumbs) {
      if (!_isAt(thumb)) await _drag(thumb);
      await look();
    }
  }

  Future<void> _drag(int thumb) {
    final track = _track.node(screen).geometry!;
    final length = track.size.width - 2 * _inset;
    final way = _slider
                .getInheritedWidgetOfExactType<Directionality>()
                ?.textDirection ==
            TextDirection.rtl
        ? -1
        : 1;
    double xOf(double value) =>
        track.size.width / 2 +
        way * length * ((value - _scale.min) / _span - 0.5);
    Offset at(double x) => track.toView(Offset(x, track.size.height / 2));
    final start = _scale.values[thumb];
    return Hand.use(call, track.view, (hand) async {
      final finger = hand.touch(at(xOf(start)));
      var x = xOf(_wanted[thumb]);
      // Far enough to be taken for a drag, however near the goal is.
      finger.move(at(xOf(start) + 20 * (x - xOf(start)).sign));
      var (lastX, lastValue) = (xOf(start), start);
      for (var tries = 0;
          tries < 8 && !(tries > 0 && _isAt(thumb, 1e-9));
          tries++) {
        finger.move(at(x));
        await Frames.next();
        final now = _scale.values[thumb];
        final slope = tries == 0 || now == lastValue || _scale.divisions != null
            ? way * length / _span
            : (x - lastX) / (now - lastValue);
        // It takes its value only when the finger lifts, or has nothing nearer.
        final step = _span / (_scale.divisions ?? double.infinity);
        if (now == start && tries == 0 && step == 0) break;
        if ((now - _wanted[thumb]).abs() <= step / 2) break;
        (lastX, lastValue) = (x, now);
        x += (_wanted[thumb] - now) * slope;
      }
      await call.sleep(fingerRest);
      finger.lift();
    });
  }
}
