/// Puts what the app's workers do in the journal, so that an action waits for
/// it as for a request.
library;

import 'dart:async';
import 'dart:isolate';

import '../src/protocol/journal.dart';
import '../src/protocol/json.dart';
import 'isolates.dart';

/// The control port of the isolate that began a piece of work, and its number.
typedef _WorkId = (SendPort, int);

/// Messages that follow each other more closely are one piece of work.
const _quiet = Duration(milliseconds: 20);

final _pending = <_WorkId, Json>{};
var _begun = 0;
SendPort? _exits;
void Function()? _endMessageWork;
Timer? _quietTimer;

/// Where the isolate that draws hears of a worker's end, which ends its work.
SendPort get workerExits => _exits ??= (RawReceivePort(_endAllOf, 'marionette')
      ..keepIsolateAlive = false)
    .sendPort;

/// A worker calls this as it starts, with its spawner's [workerExits].
void reportExitTo(SendPort exits) => Isolate.current.addOnExitListener(
      _exits = exits,
      response: Isolate.current.controlPort,
    );

/// Counts as work until [future] completes.
Future<T> asWork<T>(Future<T> future) => future.whenComplete(_beginWork());

/// A worker is about to handle a message. A timer fires only once the handler
/// and its microtasks have ended, however long those block.
void noteMessage() {
  final end = _endMessageWork ??= _beginWork();
  _quietTimer?.cancel();
  _quietTimer = Zone.root.createTimer(_quiet, () {
    _endMessageWork = null;
    end();
  });
}

/// Returns the function that ends the work.
void Function() _beginWork() {
  final id = (Isolate.current.controlPort, _begun++);
  tellMain(_begin, id);
  return () => tellMain(_end, id);
}

void _begin(_WorkId id) =>
    journal.add(_pending[id] = {'kind': 'work', 'pending': true});

void _end(_WorkId id) => _pending.remove(id)?.remove('pending');

void _endAllOf(SendPort worker) =>
    _pending.keys.where((id) => id.$1 == worker).toList().forEach(_end);
