/// How a worker reaches the phone, which lives in the isolate that draws.
library;

import 'dart:async';
import 'dart:isolate';

/// Set in each isolate that the app starts through the seam.
SendPort? _main;
RawReceivePort? _inbox;
final _workers = <SendPort>{};

bool get isWorker => _main != null;

/// Whether the isolate that draws has ever started another.
bool get hasWorkers => _inbox != null;

/// Where the isolate that draws takes work.
SendPort get mainPort => _main ?? _ownPort;

/// The first thing that a worker does.
void becomeWorker(SendPort main) => _main = main;

SendPort get _ownPort {
  final inbox = _inbox ??=
      Zone.root.run<RawReceivePort>(() => RawReceivePort(_serve, 'marionette'));
  return (inbox..keepIsolateAlive = false).sendPort;
}

typedef _Work = (Function work, Object? argument, SendPort? replyTo);

Future<void> _serve(_Work message) async {
  final (work, argument, replyTo) = message;
  try {
    final Object? result = await Function.apply(work, [argument]);
    replyTo?.send([result]);
  } catch (error, stack) {
    replyTo?.send([RemoteError('$error', '$stack'), stack]);
  }
}

Future<R> _ask<R>(SendPort port, Function work, Object? argument) {
  final answer = Completer<R>(), replies = RawReceivePort();
  replies.handler = (List<Object?> reply) {
    replies.close();
    reply.length == 1
        ? answer.complete(reply.first as R)
        : answer.completeError(reply.first!, reply.last as StackTrace?);
  };
  port.send((work, argument, replies.sendPort));
  return answer.future;
}

/// Runs [work], a top-level function, where the phone is.
Future<R> askMain<A, R>(FutureOr<R> Function(A) work, A argument) async =>
    isWorker ? _ask<R>(_main!, work, argument) : work(argument);

/// As [askMain], without waiting.
void tellMain<A>(void Function(A) work, A argument) =>
    isWorker ? _main!.send((work, argument, null)) : work(argument);

/// A worker calls this once it has something that [tellAll] may be about.
void listenToMain() {
  if (isWorker && _inbox == null) {
    tellMain(_addWorker, (_ownPort, Isolate.current));
  }
}

void _addWorker((SendPort, Isolate) worker) {
  final (port, isolate) = worker;
  final exit = RawReceivePort()..keepIsolateAlive = false;
  exit.handler = (Object? _) {
    _workers.remove(port);
    exit.close();
  };
  _workers.add(port);
  isolate.addOnExitListener(exit.sendPort);
}

/// Runs [work] here, and then as [tellWorkers] does.
Future<void> tellAll<A>(FutureOr<void> Function(A) work, A argument) async {
  await work(argument);
  await tellWorkers(work, argument);
}

/// Runs [work] in each worker that listens. It waits only a moment, since one
/// may be busy or gone.
Future<void> tellWorkers<A>(FutureOr<void> Function(A) work, A argument) async {
  if (_workers.isEmpty) return;
  await Future.wait([
    for (final port in _workers) _ask<void>(port, work, argument),
  ]).timeout(const Duration(seconds: 1), onTimeout: () => []);
}
