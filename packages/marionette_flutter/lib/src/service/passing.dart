/// Messages that came and went between two calls, such as a toast.
library;

import 'dart:async';

import 'package:flutter/scheduler.dart';

import '../acting/reader.dart';
import '../protocol/clock.dart';
import '../protocol/json.dart';
import '../rules/entry.dart';
import '../rules/entry_facts.dart';
import '../rules/screen.dart';

/// Looks at the screen now and then for a while after an action, and only when
/// a frame has been drawn. It takes at most a twentieth of the app's time.
class Passing {
  Passing._(this._reader);

  static const _span = Duration(seconds: 20);
  static const _interval = Duration(milliseconds: 200);
  static const _most = 5;
  static Passing? _current;

  /// Starts to watch for [reader], who has just been told of an action.
  static void watch(Reader reader) {
    _current?._timer?.cancel();
    _current = Passing._(reader).._wait(_interval);
  }

  /// Stops, so that no reading of ours shows in a profile.
  static void stop() => _current?._timer?.cancel();

  /// The notes for [reader] on what has come and gone so far.
  static List<Json> take(Reader reader) {
    final passing = _current;
    if (passing == null || passing._reader != reader) return const [];
    // What was seen while a listing was being made has been shown since.
    final shown = reader.lastShown?.poses ?? const {};
    final seen = passing._seen..removeWhere((ref, _) => shown.containsKey(ref));
    if (seen.isEmpty) return const [];
    final texts = {for (final entry in Screen.read().listed) entry.text};
    final gone = seen.values.toSet().difference(texts);
    seen.clear();
    return [
      for (final text in gone)
        {'kind': 'came_and_went', 'message': cut(text, 300)},
    ];
  }

  final Reader _reader;
  final _elapsed = Elapsed();

  /// The texts of entries that the reader has not been shown, by their refs.
  final _seen = <String, String>{};
  var _frame = SchedulerBinding.instance.currentSystemFrameTimeStamp;
  Timer? _timer;

  void _wait(Duration time) => _timer = Zone.root.createTimer(time, () {
        final spent = Elapsed();
        final frame = SchedulerBinding.instance.currentSystemFrameTimeStamp;
        if (frame != _frame) _look();
        _frame = frame;
        final rest = spent.time * 20;
        if (_elapsed.time < _span) _wait(rest > _interval ? rest : _interval);
      });

  void _look() {
    final screen = Screen.read();
    final shown = _reader.lastShown;
    if (shown == null || shown.heading['route'] != screen.heading['route']) {
      return;
    }
    for (final entry in screen.listed) {
      // Rows come and go whenever a list moves.
      final isRow = screen.groupOf(entry).outwards.any((group) => group.isRow);
      if (entry.text == null || entry.role == Role.scroller || isRow) continue;
      if (shown.poses.containsKey(entry.ref)) continue;
      if (_seen.length < _most || _seen.containsKey(entry.ref)) {
        _seen[entry.ref] = entry.text!;
      }
    }
  }
}
