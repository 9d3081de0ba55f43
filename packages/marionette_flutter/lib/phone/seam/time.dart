/// The phone's clock.
library;

import 'dart:core';
import 'dart:core' as core;

import '../conditions.dart';
import '../timers.dart';

int get _now =>
    core.DateTime.now().microsecondsSinceEpoch +
    Conditions.current.clockOffset.inMicroseconds;

class _Instant extends core.DateTime {
  _Instant({super.isUtc}) : super.fromMicrosecondsSinceEpoch(_now);

  @override
  Type get runtimeType => core.DateTime;
}

/// These are generative constructors, so their class must be the object's.
class DateTime extends _Instant {
  DateTime.now();
  DateTime.timestamp() : super(isUtc: true);
}

/// Counts the time that is advanced too.
class _Watch implements core.Stopwatch {
  final _real = core.Stopwatch();
  var _skipped = Duration.zero, _advancedAtStart = advanced;

  @override
  Duration get elapsed =>
      _real.elapsed +
      _skipped +
      (isRunning ? advanced - _advancedAtStart : Duration.zero);

  @override
  void start() {
    if (!isRunning) _advancedAtStart = advanced;
    _real.start();
  }

  @override
  void stop() {
    if (isRunning) _skipped += advanced - _advancedAtStart;
    _real.stop();
  }

  @override
  void reset() {
    _real.reset();
    _skipped = Duration.zero;
    _advancedAtStart = advanced;
  }

  @override
  bool get isRunning => _real.isRunning;

  @override
  int get frequency => Duration.microsecondsPerSecond;

  @override
  int get elapsedTicks => elapsedMicroseconds;

  @override
  int get elapsedMicroseconds => elapsed.inMicroseconds;

  @override
  int get elapsedMilliseconds => elapsed.inMilliseconds;
}

class Stopwatch extends _Watch {}
