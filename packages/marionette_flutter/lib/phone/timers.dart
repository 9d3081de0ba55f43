/// The app's timers, which can be made to fall due early.
library;

import 'dart:async';
import 'dart:collection';

import 'isolates.dart';

/// How far this isolate's time has been advanced.
Duration advanced = Duration.zero;

final _real = Stopwatch()..start();
final _waiting = SplayTreeSet<_Timer>(
  (a, b) => a._due != b._due ? a._due.compareTo(b._due) : a._order - b._order,
);

Duration get _now => _real.elapsed + advanced;

/// Runs [body] in a zone whose timers [advanceTimers] knows.
R withPhoneTimers<R>(R Function() body) => runZoned(
      body,
      zoneSpecification: ZoneSpecification(
        createTimer: (_, parent, zone, duration, callback) =>
            duration > Duration.zero
                ? _Timer(duration, null, (_) => zone.runGuarded(callback))
                : parent.createTimer(zone, duration, callback),
        createPeriodicTimer: (_, parent, zone, period, callback) =>
            period > Duration.zero
                ? _Timer(period, period,
                    (timer) => zone.runUnaryGuarded(callback, timer))
                : parent.createPeriodicTimer(zone, period, callback),
      ),
    );

/// Lets [time] pass at once. The timers that fall due fire in order, each with
/// the clock at its own time, of which [onPassed] is told. Returns how many
/// fired, and how much of [time] is left if [deadline] came first.
Future<(int, Duration)> advanceTimers(
  Duration time, {
  Duration deadline = const Duration(seconds: 20),
  void Function(Duration passed)? onPassed,
}) async {
  var (fired, left) = (0, time);
  void pass(Duration time) {
    if (time <= Duration.zero) return;
    advanced += time;
    left -= time;
    onPassed?.call(time);
  }

  final (end, spent) = (_now + time, Stopwatch()..start());
  while (_waiting.isNotEmpty && _waiting.first._due <= end) {
    if (spent.elapsed > deadline) break;
    pass(_waiting.first._due - _now);
    _waiting.first._fire();
    fired++;
    await Zone.root.run(() => Future<void>(() {})); // What it awaits runs too.
  }
  if (spent.elapsed <= deadline) pass(left);
  for (final timer in _waiting) {
    timer._wait();
  }
  return (fired, left);
}

class _Timer implements Timer {
  _Timer(Duration first, this._period, this._callback) : _due = _now + first {
    listenToMain();
    _waiting.add(this);
    _wait();
  }

  static var _made = 0;

  final int _order = _made++;
  final Duration? _period;
  final void Function(Timer timer) _callback;
  Duration _due;
  Timer? _alarm;

  @override
  int tick = 0;

  @override
  bool get isActive => _waiting.contains(this);

  @override
  void cancel() {
    _alarm?.cancel();
    _waiting.remove(this);
  }

  /// The VM's timers count whole milliseconds, and would otherwise be early.
  void _wait() {
    _alarm?.cancel();
    const roundUp = Duration(microseconds: 999);
    _alarm = Zone.root.createTimer(_due - _now + roundUp, _fire);
  }

  void _fire() {
    cancel();
    // A periodic timer that is late skips what it has missed, as the VM's does.
    final late = (_now - _due).inMicroseconds;
    final missed =
        _period == null || late < 0 ? 0 : late ~/ _period.inMicroseconds;
    tick += 1 + missed;
    if (_period != null) {
      _due += _period * (1 + missed);
      _waiting.add(this);
      _wait();
    }
    _callback(this);
  }
}
