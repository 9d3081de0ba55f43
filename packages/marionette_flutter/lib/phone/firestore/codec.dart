/// Firestore's values as its package's channels carry them.
library;

import 'package:flutter/services.dart';

import 'values.dart';

const firestoreStreams = 'plugins.flutter.io/firebase_firestore/';
const firestoreChannels = [
  'dev.flutter.pigeon.cloud_firestore_platform_interface.',
  firestoreStreams,
];

const _dateTime = 180, _geoPoint = 181, _reference = 182, _blob = 183;
const _arrayUnion = 184, _arrayRemove = 185, _delete = 186, _serverTime = 187;
const _timestamp = 188, _incrementDouble = 189, _incrementInt = 190;
const _documentId = 191, _fieldPath = 192, _nan = 193, _infinity = 194;
const _negativeInfinity = 195, _instance = 196, _vector = 199;

/// Any other type is Pigeon's, and is read as `{"$type": …, "value": …}`.
class FirestoreCodec extends StandardMessageCodec {
  const FirestoreCodec();

  @override
  Object? readValueOfType(int type, ReadBuffer buffer) {
    Object? next() => readValue(buffer);
    return switch (type) {
      < 128 => super.readValueOfType(type, buffer),
      _dateTime =>
        Timestamp.of(DateTime.fromMillisecondsSinceEpoch(buffer.getInt64())),
      _timestamp => Timestamp(buffer.getInt64(), buffer.getInt32()),
      _geoPoint => GeoPoint(buffer.getFloat64(), buffer.getFloat64()),
      _reference => _readReference(next),
      _blob => Uint8List.fromList(buffer.getUint8List(readSize(buffer))),
      _vector => Vector(next()! as List),
      _arrayUnion => Transform(TransformKind.arrayUnion, next()),
      _arrayRemove => Transform(TransformKind.arrayRemove, next()),
      _delete => const Transform(TransformKind.delete),
      _serverTime => const Transform(TransformKind.serverTime),
      _incrementDouble ||
      _incrementInt =>
        Transform(TransformKind.increment, next()),
      _documentId => FieldPath.documentId,
      _fieldPath =>
        FieldPath(List.generate(readSize(buffer), (_) => next()! as String)),
      _nan => double.nan,
      _infinity => double.infinity,
      _negativeInfinity => double.negativeInfinity,
      _instance => [next(), next(), next()], // App, database and settings.
      _ => {r'$type': type, 'value': next()},
    };
  }

  /// The app sends its instance and the path. We write three texts.
  static Reference _readReference(Object? Function() next) {
    final (owner, path) = (next(), next()! as String);
    return owner is List
        ? Reference(path, app: '${owner[0]}', database: '${owner[1]}')
        : Reference(path, app: '$owner', database: '${next()}');
  }

  @override
  void writeValue(WriteBuffer buffer, Object? value) {
    switch (value) {
      case Timestamp():
        buffer
          ..putUint8(_timestamp)
          ..putInt64(value.seconds)
          ..putInt32(value.nanoseconds);
      case GeoPoint():
        buffer
          ..putUint8(_geoPoint)
          ..putFloat64(value.latitude)
          ..putFloat64(value.longitude);
      case Reference():
        buffer.putUint8(_reference);
        for (final part in [value.app, value.path, value.database]) {
          writeValue(buffer, part);
        }
      case Uint8List():
        writeSize(buffer..putUint8(_blob), value.length);
        buffer.putUint8List(value);
      case Vector():
        writeValue(buffer..putUint8(_vector), value.numbers);
      case {r'$type': final int type, 'value': final inner}:
        writeValue(buffer..putUint8(type), inner);
      default:
        super.writeValue(buffer, value);
    }
  }
}
