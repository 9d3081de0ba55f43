import 'dart:async';

import 'conditions.dart';
import 'timers.dart';

/// A silent track of one minute, which plays by the phone's clock.
class Playback {
  /// A widget test fails if a timer is left, so there a track does not end.
  Playback({required this.onEnd, required bool isUnderTest})
      : _ends = !isUnderTest;

  static const length = Duration(minutes: 1);

  final void Function() onEnd;
  final bool _ends;
  var _position = Duration.zero, _speed = 1.0;
  DateTime? _playingSince;
  Timer? _end;

  bool get isPlaying => _playingSince != null;

  Duration get position {
    final now = Conditions.current.now;
    final reached = _position + now.difference(_playingSince ?? now) * _speed;
    return reached.isNegative
        ? Duration.zero
        : (reached > length ? length : reached);
  }

  void change({bool? plays, Duration? position, double? speed}) {
    _position = position ?? this.position;
    _speed = speed ?? _speed;
    _playingSince = (plays ?? isPlaying) ? Conditions.current.now : null;
    _end?.cancel();
    if (!isPlaying || !_ends || _speed <= 0) return;
    final left = (length - _position) * (1 / _speed);
    _end = Zone.root.run(() => withPhoneTimers(() => Timer(left, onEnd)));
  }
}
