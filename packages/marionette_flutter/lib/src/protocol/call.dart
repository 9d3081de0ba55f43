import 'dart:async';
import 'dart:developer';

import 'clock.dart';
import 'json.dart';
import 'refusal.dart';

/// The time that leases go by. Unlike the time of day, it never steps back.
int get nowMs => clock().inMilliseconds;

/// One request from the server.
///
/// The server renews a lease on it for as long as it waits. A call whose lease
/// has run out, because it was cancelled or the app was paused or stuck, does
/// nothing more: the server has already said that it was not done.
class Call {
  Call(this.args)
      : id = args['id'] as String,
        lease = args['lease'] as int?;

  final Json args;
  final String id;
  int? lease;

  /// Whether input has been sent.
  bool committed = false;

  var _elapsed = Elapsed();

  String? string(String name) => args[name] as String?;
  double? number(String name) => (args[name] as num?)?.toDouble();
  bool flag(String name) => args[name] == true;
  Duration milliseconds(String name) =>
      Duration(milliseconds: number(name)!.round());

  /// How long checks may be retried.
  Duration get timeout =>
      Duration(milliseconds: ((number('timeout') ?? 5) * 1000).round());
  Duration get elapsed => _elapsed.time;
  bool get isOverdue => elapsed >= timeout;

  /// Time spent in the queue does not count against the timeout.
  void begin() => _elapsed = Elapsed();

  void checkLease() {
    if (lease != null && nowMs > lease!) {
      throw Refusal.atOnce(Reason.withdrawn);
    }
  }

  /// To be called just before the first input. It tells the server, which then
  /// no longer claims that nothing happened.
  void commit() {
    checkLease();
    if (!committed) postEvent('marionette.acting', {'id': id});
    committed = true;
  }

  /// Waits, but gives up soon after the lease ends.
  Future<void> sleep([Duration duration = Duration.zero]) async {
    const slice = Duration(milliseconds: 50);
    final until = elapsed + duration;
    do {
      final left = until - elapsed;
      await Future<void>.delayed(left > slice ? slice : left);
      checkLease();
    } while (elapsed < until);
  }
}
