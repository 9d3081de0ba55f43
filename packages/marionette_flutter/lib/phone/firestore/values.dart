/// The values that a document can hold, in Firestore's order.
library;

import 'dart:math';
import 'dart:typed_data';

typedef Fields = Map<String, Object?>;

/// An error with one of Firestore's codes, such as `not-found`.
class FirestoreError implements Exception {
  const FirestoreError(this.code, this.message);

  final String code, message;
}

class Timestamp {
  const Timestamp(this.seconds, this.nanoseconds);

  factory Timestamp.of(DateTime time) {
    final fraction = time.microsecondsSinceEpoch % 1000000;
    return Timestamp(
        (time.microsecondsSinceEpoch - fraction) ~/ 1000000, fraction * 1000);
  }

  final int seconds, nanoseconds;
}

class GeoPoint {
  const GeoPoint(this.latitude, this.longitude);

  final double latitude, longitude;
}

class Reference {
  const Reference(this.path,
      {this.app = '[DEFAULT]', this.database = '(default)'});

  final String path, app, database;
}

class Vector {
  const Vector(this.numbers);

  final List<Object?> numbers;
}

class FieldPath {
  const FieldPath(this.names);

  /// The package sends a path as this class, as a list, or as a dotted text.
  factory FieldPath.of(Object? path) => switch (path) {
        FieldPath() => path,
        List() => FieldPath(path.cast()),
        _ => FieldPath('$path'.split('.')),
      };

  static const documentId = FieldPath(['__name__']);

  final List<String> names;

  bool get isDocumentId => names.length == 1 && names.first == '__name__';

  /// The value at this path, or [absent].
  Object? readFrom(Object? fields) => names.fold(
      fields,
      (value, name) =>
          value is Map && value.containsKey(name) ? value[name] : absent);
}

/// Stands for a field that a document lacks, which is not the same as a null.
const absent = #absent;

enum TransformKind { arrayUnion, arrayRemove, delete, serverTime, increment }

/// A `FieldValue`: a value that is worked out as it is written.
class Transform {
  const Transform(this.kind, [this.operand]);

  final TransformKind kind;
  final Object? operand;
}

/// Values of different ranks are never equal, and sort by their rank.
int rankOf(Object? value) => switch (value) {
      null => 0,
      bool() => 1,
      num() => 2,
      Timestamp() => 3,
      String() => 4,
      Uint8List() => 5,
      Reference() => 6,
      GeoPoint() => 7,
      List() => 8,
      Vector() => 9,
      _ => 10,
    };

bool areEqual(Object? a, Object? b) => compareValues(a, b) == 0;

int compareValues(Object? a, Object? b) {
  if (rankOf(a) != rankOf(b)) return rankOf(a) - rankOf(b);
  return switch ((a, b)) {
    (null, _) => 0,
    (final bool a, final bool b) => (a ? 1 : 0) - (b ? 1 : 0),
    (final num a, final num b) when a.isNaN || b.isNaN =>
      (a.isNaN ? 0 : 1) - (b.isNaN ? 0 : 1),
    (final num a, final num b) => a == b ? 0 : a.compareTo(b),
    (final String a, final String b) => _compareTexts(a, b),
    _ => _compareLists(_partsOf(a), _partsOf(b)),
  };
}

/// By code point, which is the order of their UTF-8 and not of Dart's UTF-16.
int _compareTexts(String a, String b) {
  final (these, those) = (a.runes.iterator, b.runes.iterator);
  while (true) {
    final (hasThis, hasThat) = (these.moveNext(), those.moveNext());
    if (!hasThis || !hasThat) return compareValues(hasThis, hasThat);
    if (these.current != those.current) return these.current - those.current;
  }
}

List<Object?> _partsOf(Object? value) => switch (value) {
      List() => value,
      Timestamp() => [value.seconds, value.nanoseconds],
      Reference() => value.path.split('/'),
      GeoPoint() => [value.latitude, value.longitude],
      Vector() => [value.numbers.length, value.numbers],
      _ => [
          for (final key in (value! as Map).keys.toList()..sort(compareValues))
            [key, (value as Map)[key]],
        ],
    };

int _compareLists(List<Object?> a, List<Object?> b) {
  for (var i = 0; i < min(a.length, b.length); i++) {
    final order = compareValues(a[i], b[i]);
    if (order != 0) return order;
  }
  return a.length - b.length;
}
