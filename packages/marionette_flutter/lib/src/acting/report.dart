import '../protocol/call.dart';
import '../protocol/json.dart';
import '../rules/screen.dart';
import '../rules/snapshot.dart';
import 'reader.dart';
import 'settle.dart';

/// The screen just before an action, against which its effect is measured.
///
/// What had changed by then since the caller last saw the screen is reported
/// apart, so that it is never taken for an effect.
class Before {
  Before(Call call, Screen screen)
      : _id = call.id,
        _reader = Reader.of(call),
        _snapshot = Snapshot(screen) {
    final seen = _reader.lastShown;
    _earlier = seen == null || _snapshot.replaces(seen)
        ? null
        : (_snapshot.since(seen, screen)..remove('moved'));
    _recent[call.id] = this;
    if (_recent.length > 16) _recent.remove(_recent.keys.first);
  }

  static final _recent = <String, Before>{};

  final String _id;
  final Reader _reader;
  final Snapshot _snapshot;

  /// Null if the caller has yet to see this screen.
  late final Json? _earlier;

  /// Lets the screen settle, and says what changed.
  Future<Json> report(Call call, {Duration grace = usualGrace}) async =>
      describe(await settle(call, before: _snapshot, grace: grace));

  Json describe(Settled settled) {
    final (:screen, :snapshot, :unsettled) = settled;
    _reader.lastShown = snapshot;
    return compact({
      'mark': _id,
      'heading': snapshot.heading,
      'unchanged': !snapshot.differsFrom(_snapshot),
      'unsettled': unsettled,
      'changes': snapshot.since(_snapshot, screen),
      'earlier': _earlier,
      if (_earlier == null || snapshot.replaces(_snapshot))
        'screen': snapshot.toJson(),
    });
  }
}

/// Starts an action that the server carries out itself, such as a hot reload.
Future<Json> mark(Call call) async {
  Before(call, await Screen.current());
  return {'mark': call.id};
}

/// Reports on a marked action, or once more on one whose requests have ended.
Future<Json> settleAgain(Call call) => reportAgain(call, call.string('mark'));

Future<Json> reportAgain(Call call, String? mark) async {
  if (Before._recent[mark] case final before?) {
    return before.report(call, grace: Duration.zero);
  }
  final (screen: _, :snapshot, :unsettled) = await settle(call);
  Reader.of(call).lastShown = snapshot;
  return compact({'screen': snapshot.toJson(), 'unsettled': unsettled});
}
