/// Documents as `stub_plugin` gives them.
library;

import 'dart:typed_data';

import '../../src/protocol/json.dart';
import '../channels/plugin.dart';
import 'values.dart';
import 'writes.dart';

/// [documents] has each one's fields by its path, or null to delete it.
List<Write> seedsOf(Json documents) => [
      for (final MapEntry(key: path, value: fields) in documents.entries)
        switch (fields) {
          null => Write.delete(_documentPath(path)),
          Map() => Write.set(_documentPath(path), _fields(fields)),
          _ => throw BadEvent('"$path" must be an object of fields, or null'),
        },
    ];

String _documentPath(String path) {
  final names = path.split('/').where((name) => name.isNotEmpty);
  if (names.isNotEmpty && names.length.isEven) return names.join('/');
  throw BadEvent('"$path" is not the path of a document, such as users/ann');
}

Fields _fields(Map<Object?, Object?> json) =>
    {for (final key in json.keys) '$key': _value(json[key])};

Object? _value(Object? json) => switch (json) {
      {r'$timestamp': final time} => Timestamp.of(DateTime.tryParse('$time') ??
          (throw BadEvent('"$time" is not a time in ISO 8601'))),
      {r'$reference': final path} => Reference(_documentPath('$path')),
      {r'$geopoint': [final num latitude, final num longitude]} =>
        GeoPoint(latitude / 1, longitude / 1),
      {r'$geopoint': _} =>
        throw const BadEvent(r'$geopoint must be [latitude, longitude]'),
      Map() => _fields(json),
      List() when json is! Uint8List => [...json.map(_value)],
      _ => json,
    };
