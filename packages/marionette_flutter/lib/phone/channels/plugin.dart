/// What a simulated plugin is. Each is one file of `plugins/`.
library;

import 'dart:async';

import '../../src/protocol/journal.dart';
import '../../src/protocol/json.dart';
import '../storage.dart';

/// Gets a call's arguments, and gives its result or a [Left]. A
/// `PlatformException` that it throws reaches the app as it is.
typedef Handler = FutureOr<Object?> Function(dynamic arguments);

class Plugin {
  const Plugin(
    this.name, {
    required this.channels,
    this.methods = const {},
    this.streams = const {},
    this.quiet = const {},
    this.methodsOn,
    this.events = const {},
    this.fail,
    this.onClock,
  });

  /// That of its package.
  final String name;

  /// The beginnings of the names of its channels.
  final List<String> channels;
  final Map<String, Handler> methods;

  /// By its channel, the event that each of its streams begins with, if any.
  final Map<String, Object? Function()> streams;

  /// Methods that say nothing about an action. They are in no reply, and only a
  /// stub that names them takes them.
  final Set<String> quiet;

  /// Further methods, for a channel whose name holds a player's or a listener's id.
  final Map<String, Handler> Function(String channel)? methodsOn;

  /// What a person or a server can do, by the `method` of a `stub_plugin` event.
  /// A handler throws a [BadEvent] if the event makes no sense.
  final Map<String, FutureOr<void> Function(Json event)> events;

  /// Answers a call that a stub is to fail with `code`, if the package expects
  /// more than a bare `PlatformException`. It throws, or gives the call's result
  /// and sends the error on a stream.
  final Object? Function(String? method, dynamic arguments, String code)? fail;

  /// Called when the phone's clock has been set or advanced.
  final void Function()? onClock;

  bool serves(String channel) => channels.any(channel.startsWith);
}

/// Handlers that give the same [result] for each of [methods].
Map<String, Handler> answer(Object? result, List<String> methods) =>
    {for (final method in methods) method: (_) => result};

/// Says what is wrong with one of a plugin's [Plugin.events].
class BadEvent implements Exception {
  const BadEvent(this.message);

  final String message;
}

extension EventFields on Json {
  /// Refuses any field but those of [types], and a value of another type.
  void requireFields(Map<String, Type> types) {
    for (final MapEntry(key: name, :value) in entries) {
      final type = types[name] ??
          (throw BadEvent('it has no field "$name". Its fields are: '
              '${types.isEmpty ? 'none' : types.keys.join(', ')}'));
      final (fits, wanted) = switch (type) {
        const (String) => (value is String, 'a text'),
        const (bool) => (value is bool, 'true or false'),
        const (int) => (value is int, 'a whole number'),
        const (num) => (value is num, 'a number'),
        _ => (value is Map, 'an object'),
      };
      if (!fits) throw BadEvent('$name must be $wanted');
    }
  }
}

/// A Pigeon class with its fields, or an enum with its index.
Json pigeon(int type, Object? value) => {r'$type': type, 'value': value};

/// The [result] of a call by which [text] left the app.
class Left {
  const Left(this.did, this.text, [this.result]);

  /// Such as `opened` or `shared`. The server has a sentence for each.
  final String did;
  final String text;
  final Object? result;

  /// Tells of it when no call of the app's is the cause, as when an alarm rings.
  void tell(String plugin) => journal.add({
        'kind': 'call',
        'channel': plugin,
        'outcome': 'simulated',
        'plugin': plugin,
        'did': did,
        'text': cut(text, 2000),
        'notable': true,
      }, key: (
        plugin,
        did,
        text
      ));
}

/// What a plugin may know of the phone and of the app.
class PluginHost {
  PluginHost({
    required this.storage,
    required this.appName,
    required this.appVersion,
    required this.emit,
    this.sqliteLibrary,
    this.isUnderTest = false,
  });

  final Storage storage;

  /// From `pubspec.yaml`.
  final String appName, appVersion;

  /// Sends an event on a stream or, with a method, calls the app's handler.
  /// Gives whether the app listens.
  final Future<bool> Function(String channel, String? method, Object? event)
      emit;

  /// The path of an SQLite, for a host that has none of its own.
  final String? sqliteLibrary;

  /// A widget test's clock is a fake, which runs ahead of any other isolate.
  final bool isUnderTest;

  /// Until `main` is called, an event can only change what is stored.
  bool hasStarted = false;

  /// Calls a handler of the app's, for one of a plugin's [Plugin.events].
  Future<void> callApp(String channel, String? method, Object? event) async {
    if (await emit(channel, method, event)) return;
    throw const BadEvent('the app does not listen for it');
  }
}
