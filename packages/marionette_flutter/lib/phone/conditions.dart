/// The part of the set-up that every isolate must know without waiting.
library;

import 'dart:convert';
import 'dart:io';

import '../src/protocol/json.dart';
import 'isolates.dart';

/// The folder that the server has made for a headless app's phone.
final String? phoneFolder = Platform.environment['MARIONETTE_PHONE'];

/// The phone's own storage: all that its plugins keep, and the app's files.
String get storageFolder => '$phoneFolder${Platform.pathSeparator}storage';

class Conditions {
  const Conditions({
    this.platform = 'android',
    this.locale = 'en_US',
    this.isSealed = false,
    this.socketsFailAs,
    this.clockOffset = Duration.zero,
  });

  Conditions._fromJson(Json json)
      : platform = json['platform']! as String,
        locale = json['locale']! as String,
        isSealed = json['isSealed']! as bool,
        socketsFailAs = json['socketsFailAs'] as String?,
        clockOffset = Duration(microseconds: json['clockOffset']! as int);

  static var _known = const Conditions();
  static final _file = File('$phoneFolder/conditions.json');

  /// How long a worker goes by what it has read.
  static const lag = Duration(milliseconds: 2);
  static Stopwatch? _sinceRead;

  /// A worker reads a file, since it may be too busy to take a message.
  static Conditions get current {
    if (isWorker && (_sinceRead?.elapsed ?? lag) >= lag) {
      _sinceRead = Stopwatch()..start();
      _known =
          Conditions._fromJson(jsonDecode(_file.readAsStringSync()) as Json);
    }
    return _known;
  }

  static set current(Conditions conditions) {
    _known = conditions;
    if (phoneFolder == null) return;
    File('${_file.path}.draft')
      ..writeAsStringSync(jsonEncode(conditions._toJson()))
      ..renameSync(_file.path);
    if (hasWorkers) sleep(lag);
  }

  /// Moves this isolate's clock on, while timers fire. Workers follow later.
  static void advance(Duration time) => _known = Conditions._fromJson({
        ..._known._toJson(),
        'clockOffset': (_known.clockOffset + time).inMicroseconds,
      });

  /// As `Platform.operatingSystem` names it.
  final String platform;
  final String locale;
  final bool isSealed;

  /// Why no raw socket can be opened, if none can.
  final String? socketsFailAs;
  final Duration clockOffset;

  DateTime get now => DateTime.now().add(clockOffset);

  Json _toJson() => {
        'platform': platform,
        'locale': locale,
        'isSealed': isSealed,
        'socketsFailAs': socketsFailAs,
        'clockOffset': clockOffset.inMicroseconds,
      };
}
