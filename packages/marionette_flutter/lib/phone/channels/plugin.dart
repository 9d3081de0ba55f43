/// What a simulated plugin is. Each is one file of `plugins/`.
library;

import 'dart:async';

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
  });

  /// That of its package.
  final String name;

  /// The beginnings of the names of its channels.
  final List<String> channels;
  final Map<String, Handler> methods;

  /// By its channel, the event that each of its streams begins with, if any.
  final Map<String, Object? Function()> streams;

  /// Methods that say nothing about an action, and so are in no reply.
  final Set<String> quiet;

  bool serves(String channel) => channels.any(channel.startsWith);
}

/// Handlers that give the same [result] for each of [methods].
Map<String, Handler> answer(Object? result, List<String> methods) =>
    {for (final method in methods) method: (_) => result};

/// The [result] of a call by which [text] left the app.
class Left {
  const Left(this.did, this.text, [this.result]);

  /// `opened`, `shared`, `copied` or `closed`.
  final String did;
  final String text;
  final Object? result;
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
}
