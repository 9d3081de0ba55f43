/// Decides what becomes of a request or a connection.
library;

import 'dart:io';

import '../exits.dart';
import '../isolates.dart';
import '../setup/matching.dart';
import '../setup/setup.dart';
import '../setup/stubs.dart';

sealed class Route {}

/// It goes to the real server.
class PassOn extends Route {}

/// Its body must be known first.
class NeedsBody extends Route {}

class Answer extends Route {
  Answer(this.stub);

  final RequestStub stub;
}

/// Its [reason] is `offline`, `timeout`, `held` or `unrecorded`.
class Fail extends Route {
  Fail(this.reason, [this.delay = Duration.zero]);

  /// A timeout leaves the app time to give up by itself first.
  Fail.as(RequestStub stub)
      : this(
          stub.isForWrites && stub.fail == 'offline' ? 'held' : stub.fail!,
          stub.fail == 'timeout' && stub.delay == Duration.zero
              ? const Duration(seconds: 10)
              : stub.delay,
        );

  final String reason;
  final Duration delay;

  /// What a phone would give.
  SocketException get error => SocketException(
        switch (reason) {
          'held' => 'Write held back',
          'unrecorded' => 'No response was recorded',
          'timeout' => 'Connection timed out',
          _ => 'Connection failed',
        },
        osError: reason == 'timeout'
            ? InjectedError(reason, 'Connection timed out', 110)
            : InjectedError(reason, 'Network is unreachable', 101),
      );

  Future<Never> wait() async {
    if (delay > Duration.zero) await Future<void>.delayed(delay);
    throw error;
  }
}

/// Each call counts as a match of the stub that decides.
Future<Route> routeRequest(String method, Uri url, {String? body}) =>
    askMain(_routeRequest, (method, '$url', body));

Route _routeRequest((String, String, String?) request) {
  final (method, url, body) = request;
  final route = _route(_candidates(method, plainUrl(url)), method, body);
  if (route case Fail(reason: 'held' || 'unrecorded')) {
    recordExit(Way.request, '$method $url', blocked: route.reason);
  }
  return route;
}

/// The failure of a raw socket to [url], if it would have one. No stub can
/// answer it, so only those that fail or pass through count. Unless it
/// [counts] as a match, so do only those that no match uses up.
Fail? socketFailure(String url, {String? method, bool counts = true}) {
  final stubs = _candidates(method, plainUrl(url)).where(
    (s) =>
        (s.fail != null || s.passesThrough) &&
        s.requestBody == null &&
        (counts || s.isLasting),
  );
  final route = _route(stubs, method, null, counts: counts);
  return route is Fail ? route : null;
}

/// The stub that is likely to take [url], while its method is not known.
RequestStub? likelyStubFor(Uri url) {
  final plain = plainUrl('$url');
  return setup.requests
      .where((s) => !s.isSpent && !s.onlyDelays && s.isFor(plain))
      .lastOrNull;
}

/// Whether what no stub takes is kept from the real server.
bool get isStrict => setup.requests.any((stub) => stub.isStrict);

/// The best first: the newest, but one for all writes takes only what no other
/// does, and the end of a path gives way to the whole.
List<RequestStub> _candidates(String? method, String url) {
  final matching = [
    for (final stub in setup.requests.reversed)
      if (!stub.onlyDelays && stub.matches(method, url)) stub,
  ];
  final whole =
      '*${url.split('?').first.replaceFirst(RegExp('^.*?//[^/]*'), '')}';
  bool isEnd(RequestStub stub) =>
      stub.url.startsWith('*/') &&
      stub.url != whole &&
      whole.endsWith(stub.url.substring(1)) &&
      matching.any((other) => other.url == whole);
  return [
    ...matching.where((stub) => !stub.isForWrites && !isEnd(stub)),
    ...matching.where((stub) => !stub.isForWrites && isEnd(stub)),
    ...matching.where((stub) => stub.isForWrites),
  ];
}

Route _route(Iterable<RequestStub> candidates, String? method, String? body,
    {bool counts = true}) {
  for (final stub in candidates) {
    if (stub.requestBody != null) {
      if (body == null) return NeedsBody();
      if (!matchesBody(stub.requestBody, body,
          wildFields: true, whole: stub.isRecorded)) {
        continue;
      }
    }
    if (counts) setup.use(stub);
    if (stub.fail != null) return Fail.as(stub);
    if (!stub.passesThrough) return Answer(stub);
    final seal = setup.seal; // Nothing passes through that.
    return seal != null && seal.takes(method) ? Fail.as(seal) : PassOn();
  }
  return isStrict ? Fail('unrecorded') : PassOn();
}
