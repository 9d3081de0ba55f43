/// All that has been put in force round the app. Only the isolate that draws
/// has it, and the server sends it nothing but changes.
library;

import 'dart:convert';
import 'dart:io';

import '../../src/protocol/json.dart';
import 'stubs.dart';

Setup setup = Setup();

/// How far the phone's clock is ahead of the host's, and its IANA zone.
typedef ClockSetting = ({Duration offset, String? zone});

enum OverLimit implements Exception { stubs, bytes }

class Setup {
  Setup();

  /// Goes on from the changes in [file], and adds each new one to it. That is
  /// how it lasts over a restart.
  Setup.keptIn(File file) {
    if (file.existsSync()) {
      file.readAsLinesSync().map(jsonDecode).cast<Json>().forEach(change);
    }
    _file = file;
  }

  static const mostStubs = 10000, mostBytes = 45000000;

  File? _file;
  final _saved =
      <Object?, (List<RequestStub>, List<PluginStub>, ClockSetting)>{};

  /// The oldest first.
  List<RequestStub> requests = [];
  List<PluginStub> plugins = [];

  /// The arguments of `set_display`, and what they come to.
  Json display = {};
  ClockSetting clock = (offset: Duration.zero, zone: null);
  int seed = 0;

  /// The link that starts the app.
  String? link;

  Iterable<Stub> get stubs => [...requests, ...plugins];

  String? get model => (display['args'] as Json?)?['model'] as String?;

  RequestStub? get seal => requests.where((stub) => stub.seals).lastOrNull;

  /// Returns the stubs that it removed, and those that it added. Throws an
  /// [OverLimit], and changes nothing, if it would pass one.
  (List<Stub>, List<Stub>) change(Json change) {
    List<T> changed<T extends Stub>(
        List<T> old, String kind, T Function(Json) read) {
      final like = change['clear_$kind'] as Json?;
      return [
        ...old.where((stub) => like == null || !stub.has(like)),
        ...(change[kind] as List? ?? const []).cast<Json>().map(read),
      ];
    }

    final before = stubs.toSet();
    final (oldRequests, oldPlugins, oldClock) =
        _saved.remove(change['restore']) ?? (requests, plugins, clock);
    final newRequests = changed(oldRequests, 'requests', RequestStub.new);
    final newPlugins = changed(oldPlugins, 'plugins', PluginStub.new);
    if (newRequests.length + newPlugins.length > mostStubs) {
      throw OverLimit.stubs;
    }
    if (newRequests.fold(0, (sum, s) => sum + s.body.length) > mostBytes) {
      throw OverLimit.bytes;
    }
    if (change['save'] case final name?) {
      _saved[name] = (requests, plugins, clock);
    }
    requests = newRequests;
    plugins = newPlugins;
    clock = oldClock;
    display = change['display'] as Json? ?? display;
    seed = change['seed'] as int? ?? seed;
    link = change['link'] as String? ?? link;
    if (change['clock'] case {'offset': final int offset} && final Json set) {
      clock = (
        offset: Duration(microseconds: offset),
        zone: set['zone'] as String?
      );
    }
    if (change['unlock'] == true) {
      for (final stub in requests) {
        stub.unlock();
      }
    }
    if (change['used'] case final Json counts) {
      for (final stub in stubs) {
        stub.used = (counts['${stub.id}'] ?? counts['*']) as int? ?? stub.used;
      }
    }
    _keep(change);
    final after = stubs.toSet();
    return ([...before.difference(after)], [...after.difference(before)]);
  }

  /// Counts a match. A later one is kept only if it brings the stub's end nearer.
  T use<T extends Stub>(T stub) {
    stub.used++;
    if (stub.used == 1 || stub.describe()['times'] != null) {
      _keep({
        'used': {'${stub.id}': stub.used},
      });
    }
    return stub;
  }

  void _keep(Json change) => _file
    ?..createSync(recursive: true)
    ..writeAsStringSync('${jsonEncode(change)}\n', mode: FileMode.append);
}
