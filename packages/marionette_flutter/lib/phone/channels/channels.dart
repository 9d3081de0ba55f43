import 'dart:async';

import 'package:flutter/services.dart';

import '../../src/acting/system.dart';
import '../../src/protocol/glob.dart';
import '../../src/protocol/journal.dart';
import '../../src/protocol/json.dart';
import '../derived/derive.dart';
import '../setup/setup.dart';
import '../setup/stubs.dart';
import 'messages.dart';
import 'plugin.dart';

Channels channels = Channels();

/// Answers the app's platform messages from the stubs and the plugins, and puts
/// them in the journal.
class Channels {
  /// A stub can name one even where they do not answer.
  List<Plugin> plugins = [];

  /// Whether the [plugins] answer, in place of the platform.
  bool simulates = false;

  /// The codec that each channel has been seen to use.
  final _codecs = <String, MethodCodec>{};

  /// The streams whose `listen` we have answered, and so must their `cancel`.
  final _streams = <String>{};

  /// The streams that the app has ever asked for.
  final _listenedTo = <String>{};

  /// The reply to [message], or null if no stub has one.
  ByteData? fromStub(PlatformMessage message) {
    final PlatformMessage(:channel, :method) = message;
    if (message.codec case final codec?) _codecs[channel] = codec;
    if (method == 'listen') _listenedTo.add(channel);
    if (method == 'cancel' && _streams.remove(channel)) return message.reply();
    final plugin = simulates
        ? plugins.where((it) => it.serves(channel)).firstOrNull
        : null;
    final isQuiet = plugin?.quiet.contains(method) ?? false;
    final stub = setup.plugins
        .where(
            (s) => !s.isSpent && s.takes(method) && _names(s.channel, channel))
        .where((s) => !isQuiet || (s.method ?? s.event) != null)
        .lastOrNull;
    if (stub == null) return null;
    setup.use(stub);
    _record(message, 'stub');
    if ((stub.error, plugin?.fail) case (final code?, final fail?)) {
      try {
        return message.reply(result: fail(method, message.arguments, code));
      } on PlatformException catch (e) {
        return message.reply(
            error: e.code, message: e.message, details: e.details);
      }
    }
    if (method == 'listen') _beginStream(channel, fromJson(stub.event));
    return message.reply(result: fromJson(stub.result), error: stub.error);
  }

  /// The reply to [message], or null if no plugin knows it. No answer is invented.
  Future<ByteData?>? fromPlugin(PlatformMessage message) {
    if (!simulates) return null;
    final PlatformMessage(:channel, :method) = message;
    for (final plugin in plugins.where((plugin) => plugin.serves(channel))) {
      final firstEvent = method == 'listen' ? plugin.streams[channel] : null;
      final handler = firstEvent == null
          ? (plugin.methodsOn?.call(channel)[method] ?? plugin.methods[method])
          : (Object? _) => _beginStream(channel, firstEvent());
      if (handler != null) return _run(plugin, handler, message);
    }
    return null;
  }

  Future<ByteData> _run(
      Plugin plugin, Handler handler, PlatformMessage message) async {
    final about = {'plugin': plugin.name};
    final entry = plugin.quiet.contains(message.method)
        ? <String, Object?>{}
        : _record(message, 'simulated', {...about, 'pending': true});
    try {
      // The answer comes as a later event, as a platform's does.
      var result = await Future(() => handler(message.arguments));
      if (result case Left(:final did, :final text)) {
        final left = {'did': did, 'text': cut(text, 2000), 'notable': true};
        _record(message, 'simulated', {...about, ...left});
        result = result.result;
      }
      return message.reply(result: result);
    } on PlatformException catch (e) {
      return message.reply(
          error: e.code, message: e.message, details: e.details);
    } on Object catch (error) {
      final text = cut('$error', 300);
      _record(message, 'failed', {...about, 'text': text, 'notable': true});
      return message.reply(error: 'simulation-failed', message: text);
    } finally {
      entry.remove('pending');
    }
  }

  /// The reply to a [message] that no plugin knows, if the app will not read it.
  /// Otherwise it is null, and the journal says what the app expects.
  ByteData? fromSource(PlatformMessage message, String stack) {
    final derived = simulates && message.method != null
        ? derive(stack, isPigeon: message.codec == null)
        : null;
    final about = {'plugin': derived?.package, 'derived': true};
    switch (derived) {
      case Listens() when message.method == 'listen':
        _record(message, 'simulated', about);
        return message.reply(result: _beginStream(message.channel, null));
      case Succeeds(:final result):
        _record(message, 'simulated', about);
        return message.reply(result: result);
      case Expects(:final type, :final example):
        recordUnanswered(message, stack, {'expects': type, 'example': example});
      case _:
        recordUnanswered(message, stack);
    }
    return null;
  }

  void recordUnanswered(PlatformMessage message, String stack,
      [Json more = const {}]) {
    if (message.method == 'cancel') return;
    _record(message, 'unanswered',
        {...more, 'stack': cut(stack, 6000), 'notable': true});
  }

  /// Of the routine calls of one method, only the latest is kept.
  Json _record(PlatformMessage message, String outcome,
      [Json more = const {}]) {
    final PlatformMessage(:channel, :method) = message;
    final entry = {
      'kind': 'call',
      'channel': channel,
      'method': method,
      'outcome': outcome,
      ...more,
    };
    journal.add(entry, key: (channel, method, outcome, more['text']));
    return entry;
  }

  Null _beginStream(String channel, Object? event) {
    _streams.add(channel);
    // The app must have the reply first.
    if (event != null) Timer.run(() => emit(channel, null, event));
    return null;
  }

  bool _names(String pattern, String channel) =>
      matchesGlob(pattern, channel) ||
      plugins.any((plugin) => plugin.name == pattern && plugin.serves(channel));

  /// Throws a [BadEvent] if [stub] is for a plugin that cannot take it.
  Future<bool> emitFrom(PluginStub stub) async {
    final event = fromJson(stub.event);
    final plugin = plugins.where((it) => it.name == stub.channel).firstOrNull;
    final handler = plugin?.events[stub.method];
    if (handler == null) return emit(stub.channel, stub.method, event);
    if (!simulates) throw const BadEvent('only a headless app simulates it');
    if (event is! Map) throw const BadEvent('event must be an object');
    await handler({for (final key in event.keys) '$key': event[key]});
    return true;
  }

  void followClock() {
    if (!simulates) return;
    for (final plugin in plugins) {
      plugin.onClock?.call();
    }
  }

  /// Returns whether the app listens on a channel that [pattern] names.
  Future<bool> emit(String pattern, String? method, Object? event) async {
    final seen = method == null ? _listenedTo : _codecs.keys;
    final named = seen.where((channel) => _names(pattern, channel)).toList();
    var isHeard = false;
    for (final channel
        in named.isEmpty && !pattern.contains('*') ? [pattern] : named) {
      final codec = _codecs[channel] ?? standardMethods;
      final message = eventMessage(channel, method, event, codec);
      if (await deliver(channel, message)) isHeard = true;
    }
    return isHeard;
  }
}
