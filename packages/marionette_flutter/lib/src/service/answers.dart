/// Lets an action's requests and plugin calls end before it is reported.
library;

import '../acting/report.dart';
import '../protocol/call.dart';
import '../protocol/clock.dart';
import '../protocol/journal.dart';
import '../protocol/json.dart';

const _patience = Duration(seconds: 3);

/// How long an answer may take to lead to the next call.
const _lull = Duration(milliseconds: 40);

const _ofTheScreen = {'unchanged', 'unsettled', 'changes', 'earlier', 'screen'};

/// [reply], with the screen as it is once the journal's entries from [first] on
/// have been answered. One answer may lead to another request.
Future<Json> withAnswers(Call call, Json reply, int first) async {
  List<Json> asked() => [
        for (final entry in journal.since(first))
          if (entry['kind'] == 'request' || entry['kind'] == 'call') entry,
      ];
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
  return reply;
}
