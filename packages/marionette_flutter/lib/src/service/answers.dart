/// Lets an action's requests, plugin calls and workers end before it is reported.
library;

import '../acting/report.dart';
import '../protocol/call.dart';
import '../protocol/clock.dart';
import '../protocol/journal.dart';
import '../protocol/json.dart';

const _patience = Duration(seconds: 3);

/// How long an answer may take to lead to the next call.
const _lull = Duration(milliseconds: 40);

/// A worker that is given something to do all the time would never be done.
const _mostWork = 5;

const _ofTheScreen = {'unchanged', 'unsettled', 'changes', 'earlier', 'screen'};

/// [reply], with the screen as it is once the journal's entries from [first] on
/// have been answered. One answer may lead to another request.
Future<Json> withAnswers(Call call, Json reply, int first) async {
  List<Json> asked() {
    var work = 0;
    return [
      for (final entry in journal.since(first))
        if (entry['kind'] == 'request' ||
            entry['kind'] == 'call' ||
            (entry['kind'] == 'work' && ++work <= _mostWork))
          entry,
    ];
  }

  Object? newest() => asked().lastOrNull?['seq'];

  final waited = Elapsed();
  for (Object? seen; seen != newest() && waited.time < _patience;) {
    do {
      seen = newest();
      while (asked().any((entry) => entry['pending'] == true) &&
          waited.time < _patience) {
        await call.sleep(const Duration(milliseconds: 5));
      }
      await call.sleep(_lull);
    } while (seen != newest() && waited.time < _patience);
    reply = {
      ...reply..removeWhere((name, _) => _ofTheScreen.contains(name)),
      ...await reportAgain(call, reply['mark'] as String?),
    };
  }
  // Earlier work is not waited for, but this action's may be queued behind it.
  final isAtWork = reply['unchanged'] == true
      ? journal.hasPending('work')
      : asked().any((it) => it['kind'] == 'work' && it['pending'] == true);
  if (isAtWork) {
    final seconds = call.elapsed.inMilliseconds / 1000;
    reply['unsettled'] = {'cause': 'worker', 'seconds': seconds};
  }
  return reply;
}
