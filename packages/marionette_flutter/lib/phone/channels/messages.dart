/// Platform messages, whatever their codec, and their values as a stub has them.
///
/// In a stub, bytes are `{"$bytes": base 64}`, a map whose keys are no texts is `{"$map":
/// [[key, value]]}`, a double that JSON cannot mark as one is `{"$double": 1}`,
/// and a Pigeon class or enum is `{"$type": 129, "value": …}`.
library;

import 'dart:convert';

import 'package:flutter/services.dart';

import '../firestore/codec.dart';

const standardMethods = StandardMethodCodec(_AnyCodec());

/// Firestore's own types cannot be read without knowing each one's layout.
StandardMessageCodec _valuesOn(String channel) =>
    firestoreChannels.any(channel.startsWith)
        ? const FirestoreCodec()
        : const _AnyCodec();

bool isPigeon(String channel) => channel.startsWith('dev.flutter.pigeon.');

/// What the app sent on a channel.
class PlatformMessage {
  PlatformMessage._(this.channel, this.method, this.arguments, this.codec);

  /// Finds out which kind of channel it is. A Pigeon stream's is a method's.
  factory PlatformMessage(String channel, ByteData? bytes) {
    final values = _valuesOn(channel);
    for (final codec in [
      StandardMethodCodec(values),
      const JSONMethodCodec()
    ]) {
      try {
        final call = codec.decodeMethodCall(bytes);
        return PlatformMessage._(channel, call.method, call.arguments, codec);
      } on Object {
        continue;
      }
    }
    if (!isPigeon(channel)) {
      final method = _methodIn(bytes);
      final codec = method == null ? null : standardMethods;
      return PlatformMessage._(channel, method, null, codec);
    }
    Object? arguments;
    try {
      arguments = values.decodeMessage(bytes);
    } on Object {
      // A codec of its own. The call can still be named and answered.
    }
    // The package, the API, the method and perhaps an instance's suffix.
    final method = channel.split('.').elementAtOrNull(5);
    return PlatformMessage._(
      channel,
      method ?? channel.split('.').last,
      arguments,
      null,
    );
  }

  final String channel;
  final String? method;
  final Object? arguments;

  /// Null for Pigeon, and for a channel of plain messages.
  final MethodCodec? codec;

  ByteData reply(
      {Object? result, String? error, String? message, Object? details}) {
    if (codec case final codec?) {
      return error == null
          ? codec.encodeSuccessEnvelope(result)
          : codec.encodeErrorEnvelope(
              code: error,
              message: message,
              details: details,
            );
    }
    final wrapped = error == null ? [result] : [error, message, details];
    return _valuesOn(channel)
            .encodeMessage(isPigeon(channel) ? wrapped : result) ??
        ByteData(1);
  }
}

/// The name of a call whose arguments are in a codec of the plugin's own.
String? _methodIn(ByteData? bytes) {
  try {
    final buffer = ReadBuffer(bytes!);
    final first = const StandardMessageCodec().readValue(buffer);
    return first is String && buffer.hasRemaining ? first : null;
  } on Object {
    return null;
  }
}

/// What the platform sends of its own accord: a stream's event or, with a
/// [method], a call of the app's handler.
ByteData eventMessage(
  String channel,
  String? method,
  Object? value,
  MethodCodec codec,
) {
  if (value case {r'$error': final code} when method == null) {
    return codec.encodeErrorEnvelope(code: '$code', details: value['details']);
  }
  if (method == null) return codec.encodeSuccessEnvelope(value);
  return isPigeon(channel)
      ? _valuesOn(channel).encodeMessage(value is List ? value : [value])!
      : codec.encodeMethodCall(MethodCall(method, value));
}

Object? fromJson(Object? json) => switch (json) {
      {r'$bytes': final String bytes} => base64Decode(bytes),
      {r'$double': final Object number} => double.tryParse('$number'),
      {r'$map': final List<Object?> pairs} => {
          for (final [key, value] in pairs.cast<List<Object?>>())
            key: fromJson(value),
        },
      List() => [for (final item in json) fromJson(item)],
      Map() => json.map((key, value) => MapEntry(key, fromJson(value))),
      _ => json,
    };

class _AnyCodec extends StandardMessageCodec {
  const _AnyCodec();

  @override
  Object? readValueOfType(int type, ReadBuffer buffer) => type < 128
      ? super.readValueOfType(type, buffer)
      : {r'$type': type, 'value': readValue(buffer)};

  @override
  void writeValue(WriteBuffer buffer, Object? value) {
    if (value case {r'$type': final int type, 'value': final inner}) {
      buffer.putUint8(type);
      writeValue(buffer, inner);
    } else {
      super.writeValue(buffer, value);
    }
  }
}
