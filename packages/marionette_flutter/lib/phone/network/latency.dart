/// Holds requests up, as a slow network does, before they are routed.
library;

import 'dart:async';

import '../../src/protocol/clock.dart';
import '../isolates.dart';
import '../setup/matching.dart';
import '../setup/setup.dart';
import '../setup/stubs.dart';
import 'exchange.dart';

/// How long a change of the set-up waits for the requests that it has let go.
/// An action waits as long for its own, so it does not for one that is slower.
const _patience = Duration(seconds: 3);

final _delayed = <Completer<void>, RequestStub>{};

bool get hasDelayedRequests => _delayed.isNotEmpty;

/// Ends once the latency of a stub for [exchange] has passed, or that stub has
/// been cleared.
Future<void> waitOutLatency(Exchange exchange) async {
  final request = (exchange.method, plainUrl('${exchange.url}'));
  final latency = await askMain(_latencyOf, request);
  if (latency == null) return;
  exchange.isFarOff = latency > _patience;
  await askMain(_wait, request);
  exchange.isFarOff = false;
}

RequestStub? _stubFor((String, String) request) => setup.requests
    .where((stub) => stub.onlyDelays && stub.matches(request.$1, request.$2))
    .lastOrNull;

Duration? _latencyOf((String, String) request) => _stubFor(request)?.latency;

Future<void> _wait((String, String) request) async {
  final stub = _stubFor(request);
  if (stub == null) return;
  final end = Completer<void>();
  _delayed[end] = setup.use(stub);
  await end.future.timeout(stub.latency, onTimeout: () {});
  _delayed.remove(end);
}

/// Lets go of the requests whose stub has been removed, and waits for their
/// answers.
Future<void> releaseDelayedRequests() async {
  final ends = [
    for (final MapEntry(key: end, value: stub) in _delayed.entries)
      if (!end.isCompleted && !setup.requests.contains(stub)) end..complete(),
  ];
  if (ends.isEmpty) return;
  final waited = Elapsed();
  do {
    await Future<void>.delayed(const Duration(milliseconds: 20));
  } while (waited.time < _patience &&
      requestLog.entries.any((entry) => entry['pending'] == true));
}
