/// The files and processes that were opened with no seal in force, and through
/// which the app can therefore write under a later one.
library;

import 'isolates.dart';

final _opened = <(String, bool Function())>[];
final _reported = <String>{};

/// Remembers a file's path or a command line for as long as it [isOpen].
void keepTrackOf(String target, bool Function() isOpen) {
  listenToMain();
  _opened
    ..retainWhere((it) => it.$2())
    ..add((target, isOpen));
}

/// As [keepTrackOf], for what is open until [done].
void keepTrackUntil(String target, Future<void> done) {
  var isOpen = true;
  done.whenComplete(() => isOpen = false).ignore();
  keepTrackOf(target, () => isOpen);
}

/// Those of all isolates.
Future<List<String>> stillOpen() async {
  _reported.clear();
  await tellAll(_report, null);
  return [..._reported];
}

void _report(void _) {
  for (final (target, isOpen) in _opened) {
    if (isOpen()) tellMain(_addToReport, target);
  }
}

void _addToReport(String target) => _reported.add(target);
