/// What a set, an update or a delete makes of a document.
library;

import 'values.dart';

class Write {
  /// Replaces the document, unless it is to [merge], or to take only some fields.
  Write.set(this.path, Map<Object?, Object?> data,
      {bool merge = false, List<Object?>? mergeFields})
      : _keepsRest = merge || mergeFields != null,
        _mustExist = false,
        _changes = mergeFields != null
            ? [...mergeFields.map(FieldPath.of).map((it) => _take(it, data))]
            : [..._leaves(data, const [], isDeep: merge)];

  /// The keys of [data] are paths.
  Write.update(this.path, Map<Object?, Object?> data)
      : _keepsRest = true,
        _mustExist = true,
        _changes = [
          for (final key in data.keys) (FieldPath.of(key), data[key])
        ];

  Write.delete(this.path)
      : _keepsRest = false,
        _mustExist = false,
        _changes = null;

  final String path;
  final bool _keepsRest, _mustExist;
  final List<(FieldPath, Object?)>? _changes;

  static (FieldPath, Object?) _take(FieldPath field, Object? data) {
    final value = field.readFrom(data);
    if (value != absent) return (field, value);
    throw FirestoreError('invalid-argument',
        "Field '${field.names.join('.')}' is in mergeFields but not in the data.");
  }

  static Iterable<(FieldPath, Object?)> _leaves(
      Map<Object?, Object?> data, List<String> above,
      {required bool isDeep}) sync* {
    for (final MapEntry(:key, :value) in data.entries) {
      final names = [...above, '$key'];
      if (isDeep && value is Map && value.isNotEmpty) {
        yield* _leaves(value, names, isDeep: true);
      } else {
        yield (FieldPath(names), value);
      }
    }
  }

  /// The document after this write, or null if there is none. [old] is not changed.
  Fields? applyTo(Fields? old, Timestamp now) {
    if (_mustExist && old == null) {
      throw FirestoreError('not-found', 'No document to update: $path');
    }
    if (_changes == null) return null;
    var fields = _keepsRest ? old ?? {} : <String, Object?>{};
    for (final (field, value) in _changes) {
      final resolved = _resolve(value, field.readFrom(fields), now);
      fields = _put(fields, field.names, resolved);
    }
    return fields;
  }

  static Fields _put(Object? map, List<String> names, Object? value) {
    final copy = <String, Object?>{if (map is Map) ...map.cast()};
    final [name, ...below] = names;
    if (below.isEmpty) {
      value == absent ? copy.remove(name) : copy[name] = value;
    } else if (value != absent || copy[name] is Map) {
      copy[name] = _put(copy[name], below, value);
    }
    return copy;
  }

  static Object? _resolve(Object? value, Object? old, Timestamp now) {
    if (value is Map) {
      return {
        for (final key in value.keys) '$key': _resolve(value[key], absent, now),
      }..removeWhere((_, inner) => inner == absent);
    }
    if (value is! Transform) return value;
    final items = <Object?>[if (old is List) ...old];
    switch (value.kind) {
      case TransformKind.delete:
        return absent;
      case TransformKind.serverTime:
        return now;
      case TransformKind.increment:
        return (old is num ? old : 0) + (value.operand! as num);
      case TransformKind.arrayUnion:
        for (final item in value.operand! as List) {
          if (!items.any((it) => areEqual(it, item))) items.add(item);
        }
      case TransformKind.arrayRemove:
        for (final item in value.operand! as List) {
          items.removeWhere((it) => areEqual(it, item));
        }
    }
    return items;
  }
}
