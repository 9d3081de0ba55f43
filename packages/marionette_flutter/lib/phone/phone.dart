/// The phone round the app: its backend, its plugins, its clock and its model.
library;

import 'dart:async';

import '../src/protocol/json.dart';
import 'channels/channels.dart';
import 'channels/plugin.dart';
import 'conditions.dart';
import 'isolates.dart';
import 'network/guest.dart';
import 'network/latency.dart';
import 'network/open_streams.dart';
import 'network/routing.dart';
import 'open_exits.dart';
import 'setup/setup.dart';
import 'setup/stubs.dart';
import 'time_zone.dart';
import 'timers.dart';

/// Whether the app has been relinked, so that all of it goes through the phone.
bool hasSeam = false;

/// Puts a [change] of the set-up in force, but for its display, and says what
/// came of it.
Future<Json> changeSetup(Json change) async {
  final (removed, added) = setup.change(_withOffset(change));
  followSetup();
  await cutBlockedConnections();
  await releaseDelayedRequests();
  for (final stub in added.whereType<RequestStub>()) {
    final isMessage = stub.isForWebSockets || stub.isEventStream;
    if (isMessage && stub.body.isNotEmpty) await pushToOpenStreams(stub);
  }
  bool? isHeard;
  if (change['emit'] case final Json event) {
    final stub = PluginStub(event);
    try {
      isHeard = await channels.emitFrom(stub);
    } on BadEvent catch (bad) {
      return {'badEvent': '${stub.channel} ${stub.method}: ${bad.message}'};
    }
    if (isHeard) added.forEach(setup.use);
  }
  final advanced = switch (change['advance']) {
    final int ms => await _advance(Duration(milliseconds: ms)),
    _ => null,
  };
  if ((advanced ?? change['clock']) != null) channels.followClock();
  return {
    'removed': [for (final stub in removed) stub.describe()],
    'heard': isHeard,
    if (added.whereType<RequestStub>().any((stub) => stub.seals))
      'stillOpen': await stillOpen(),
    ...?advanced,
  };
}

/// Tells the parts that do not read the set-up by themselves.
void followSetup() {
  if (!hasSeam) {
    if (setup.requests.isNotEmpty) coverNewClients();
    return;
  }
  setTimeZone(setup.clock.zone);
  final locale =
      (setup.display['locale'] as List?)?.take(2).where((it) => it != '');
  Conditions.current = Conditions(
    platform:
        (setup.display['model'] as Json?)?['platform'] as String? ?? 'android',
    locale: locale?.join('_') ?? 'en_US',
    isSealed: setup.seal != null,
    socketsFailAs: socketFailure('tcp://', counts: false)?.reason,
    clockOffset: setup.clock.offset,
  );
}

/// The clock runs on from a time, so what lasts is its distance from the host's.
Json _withOffset(Json change) {
  if (change['clock'] case final Json wanted) {
    final before = wanted['reset'] == true ? Setup().clock : setup.clock;
    final zone = wanted['zone'] as String? ?? before.zone;
    setTimeZone(zone); // A time with no offset is in that zone.
    final offset = switch (wanted['time']) {
      final String time => DateTime.parse(time).difference(DateTime.now()),
      _ => before.offset,
    };
    return {
      ...change,
      'clock': {'offset': offset.inMicroseconds, 'zone': zone}
    };
  }
  return change;
}

Future<Json> _advance(Duration time) async {
  final start = setup.clock;
  final (fired, left) = await advanceTimers(
    time,
    onPassed: Conditions.advance,
  );
  final offset = start.offset + time - left;
  setup.change({
    'clock': {'offset': offset.inMicroseconds, 'zone': start.zone},
  });
  followSetup();
  await tellWorkers(_advanceWorker, time - left);
  return {'fired': fired, 'left': left.inMilliseconds};
}

Future<void> _advanceWorker(Duration time) => advanceTimers(time);
