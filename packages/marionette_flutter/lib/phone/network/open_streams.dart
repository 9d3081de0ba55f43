/// The connections that stay open, and so outlast a change of the set-up.
library;

import 'dart:convert';
import 'dart:io';

import '../conditions.dart';
import '../exits.dart';
import '../isolates.dart';
import '../setup/matching.dart';
import '../setup/setup.dart';
import '../setup/stubs.dart';
import 'routing.dart';

final _listeners = <(String, void Function(RequestStub stub))>{};
final _connections = <(String, String?, Cut)>{};

/// Ends a connection. It gives false if that had ended already.
typedef Cut = bool Function(Fail why);

/// Passes each later stub for [url] to [onStub], until [done].
void hearStubs(
    String url, Future<void> done, void Function(RequestStub) onStub) {
  final listener = (plainUrl(url), onStub);
  listenToMain();
  _listeners.add(listener);
  done.whenComplete(() => _listeners.remove(listener)).ignore();
}

/// Sends a new [stub]'s body to the WebSockets and event streams that are open.
Future<void> pushToOpenStreams(RequestStub stub) => tellAll(_push, stub);

void _push(RequestStub stub) {
  for (final (url, onStub) in _listeners.toList()) {
    if (!stub.isFor(url)) continue;
    onStub(stub);
    tellMain(_markUsed, stub.id);
  }
}

void _markUsed(Object? id) =>
    setup.requests.where((stub) => stub.id == id).forEach(setup.use);

/// What a stub sends on a WebSocket: text, unless its body is none.
Object messageOf(RequestStub stub) {
  try {
    return utf8.decode(stub.body);
  } on FormatException {
    return stub.body;
  }
}

Cut destroying(Socket socket) => (_) {
      socket.destroy();
      return true;
    };

/// Ends a real connection to [url] by [cut], as soon as it could no longer be
/// made. A WebSocket has the [method] GET, and so stays open under the seal.
void cutWhenBlocked(String url, Future<void>? done, Cut cut, {String? method}) {
  final connection = (url, method, cut);
  listenToMain();
  _connections.add(connection);
  done?.whenComplete(() => _connections.remove(connection)).ignore();
}

Future<void> cutBlockedConnections() => tellAll(_cutBlocked, null);

Future<void> _cutBlocked(void _) async {
  for (final connection in _connections.toList()) {
    final (url, method, cut) = connection;
    if (await askMain(_blockOf, (url, method)) case final failure?) {
      if (_connections.remove(connection) && cut(failure)) {
        recordExit(Way.socket, url, blocked: failure.reason);
      }
    }
  }
}

Fail? _blockOf((String, String?) it) =>
    socketFailure(it.$1, method: it.$2, counts: false);

/// Why [host] cannot be looked up, if it cannot.
Future<Fail?> lookupFailure(String host) =>
    askMain(_blockOf, ('dns://$host', 'GET'));

Fail? _failureOf((String, String?) it) => socketFailure(it.$1, method: it.$2);

/// Records a raw connection to [url]. Throws if it is not to be made.
Future<void> checkConnection(String url, {String? method}) async {
  final failure = await askMain(_failureOf, (url, method));
  if (method == null) recordExit(Way.socket, url, blocked: failure?.reason);
  await failure?.wait();
}

/// As [checkConnection], for a caller that cannot wait. A worker cannot ask
/// then, so there any stub that fails all URLs is enough.
void checkConnectionNow(String url) {
  final blocked = Conditions.current.socketsFailAs;
  final failure =
      isWorker ? (blocked == null ? null : Fail(blocked)) : socketFailure(url);
  recordExit(Way.socket, url, blocked: failure?.reason);
  if (failure != null) throw failure.error;
}
