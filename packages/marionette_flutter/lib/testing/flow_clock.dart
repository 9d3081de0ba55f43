/// Gives package:clock the time that a flow has set. `DateTime.now()` cannot be
/// given it, since `flutter test` compiles the app without the seam.
library;

// flutter_test depends on it.
// ignore: depend_on_referenced_packages
import 'package:clock/clock.dart';

var _testClock = const Clock();
var _ahead = Duration.zero;

/// Runs a test's [body] with a `clock` that [setFlowClock] can set.
Future<void> onFlowClock(Future<void> Function() body) {
  _testClock = clock;
  _ahead = Duration.zero;
  return withClock(Clock(() => _testClock.now().add(_ahead)), body);
}

/// From [time], the clock runs on as the test's own does.
void setFlowClock(DateTime time) => _ahead = time.difference(_testClock.now());
