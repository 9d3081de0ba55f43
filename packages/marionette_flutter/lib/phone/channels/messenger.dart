import 'dart:async';
import 'dart:ui';

import 'package:flutter/services.dart';

import '../hardware.dart';
import '../isolates.dart';
import 'channels.dart';
import 'messages.dart';

/// Flutter does without an answer on these channels. Some plugins' channels
/// begin with `flutter/` too.
final optionalChannels = RegExp(
  '^flutter/(accessibility|backgesture|contextmenu|deferredcomponent|'
  'keyboard|keyevent|lifecycle|menu|mousecursor|navigation|platform|'
  'processtext|restoration|scribe|sensitivecontent|skia|spellcheck|system|'
  r'textinput|undomanager)$',
);

/// Sees every platform message. A stub answers it or, failing that, our plugin
/// on a headless engine and the real one anywhere else.
class PhoneMessenger implements BinaryMessenger {
  /// A worker has no [_real] one, and passes its messages to the main isolate.
  const PhoneMessenger(this._real);

  final BinaryMessenger? _real;

  @override
  Future<ByteData?>? send(String channel, ByteData? bytes) {
    final real = _real;
    if (real == null) {
      return askMain(_fromWorker, (channel, bytes, '${StackTrace.current}'));
    }
    if (channel == 'flutter/assets') return real.send(channel, bytes);
    final message = PlatformMessage(channel, bytes);
    if (channel == SystemChannels.textInput.name) {
      hardware.onTextInput(message.method, message.arguments);
    }
    if (message.method == preferOrientations) {
      hardware.onPreferredOrientations(message.arguments);
    }
    if (_answer(message) case final reply?) return reply;
    if (optionalChannels.hasMatch(channel)) return real.send(channel, bytes);
    final stack = StackTrace.current;
    if (channels.simulates) {
      final reply = channels.fromSource(message, '$stack');
      return Future(() => reply);
    }
    return real.send(channel, bytes)?.then((reply) {
      if (reply == null) channels.recordUnanswered(message, '$stack');
      return reply;
    });
  }

  static Future<ByteData?>? _answer(PlatformMessage message) {
    final stubbed = channels.fromStub(message);
    return stubbed == null
        ? channels.fromPlugin(message)
        : Future.value(stubbed);
  }

  static Future<ByteData?> _fromWorker((String, ByteData?, String) call) async {
    final (channel, bytes, stack) = call;
    final message = PlatformMessage(channel, bytes);
    return await _answer(message) ?? channels.fromSource(message, stack);
  }

  @override
  void setMessageHandler(String channel, MessageHandler? handler) => (_real ??
          (throw UnsupportedError('A worker can have no message handler.')))
      .setMessageHandler(channel, handler);

  @override
  Future<void> handlePlatformMessage(
    String channel,
    ByteData? data,
    PlatformMessageResponseCallback? callback,
  ) async =>
      channelBuffers.push(channel, data, (reply) => callback?.call(reply));
}
