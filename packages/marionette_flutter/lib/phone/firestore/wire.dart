/// The Pigeon classes of cloud_firestore's channel, as lists of their fields.
library;

import '../channels/plugin.dart';
import 'query.dart';
import 'values.dart';
import 'writes.dart';

/// A class's fields or an enum's index, with or without its type's number.
dynamic bare(dynamic value) => value is Map ? value['value'] : value;

/// [parameters] is a `QueryParameters`.
Query queryOf(dynamic path, dynamic isGroup, dynamic parameters) {
  final it = bare(parameters) as List;
  return Query(
    path as String,
    isGroup: isGroup as bool,
    filters: [
      for (final [field, op, value]
          in (it[0] as List? ?? []).cast<List<Object?>>())
        {'fieldPath': field, 'op': op, 'value': value},
      if (it[8] != null) it[8],
    ],
    orderBy: it[1] as List? ?? [],
    limit: it[2] as int?,
    limitToLast: it[3] as int?,
    startAt: it[4] as List?,
    startAfter: it[5] as List?,
    endAt: it[6] as List?,
    endBefore: it[7] as List?,
  );
}

/// In the order of the package's `TransactionType`.
enum WriteKind { get, update, set, delete }

/// [fields] are a path, the data and a `DocumentOption`.
Write writeOf(WriteKind kind, List<Object?> fields) {
  final (path, option) = (fields[0]! as String, bare(fields[2]));
  return switch (kind) {
    WriteKind.delete => Write.delete(path),
    WriteKind.update => Write.update(path, fields[1]! as Map),
    _ => Write.set(path, fields[1]! as Map,
        merge: option?[0] == true, mergeFields: option?[1] as List?),
  };
}

/// [commands] is a list of `TransactionCommand`.
List<Write> writesOf(dynamic commands) => [
      for (final command in commands as List? ?? [])
        if (bare(command) case [final kind, ...final fields])
          writeOf(WriteKind.values[bare(kind) as int], fields),
    ];

/// Writes replies for the version of the package that sent a request.
///
/// Up to cloud_firestore 6.2, Pigeon numbered the classes by the alphabet, and
/// gave no number to an enum, to a class in a field, or to an event.
class Replies {
  /// [app] is the `FirebaseApp` that begins each request.
  Replies(dynamic app) : _isOld = app[r'$type'] == 131;

  final bool _isOld;

  Object? _inField(int type, Object? value) =>
      _isOld ? value : pigeon(type, value);

  /// No write is pending, and nothing is from a cache.
  Object? get _metadata => _inField(140, [false, false]);

  Object? documentEvent(String path, Fields? fields) =>
      _inField(141, [path, fields, _metadata]);

  Object? document(String path, Fields? fields) =>
      pigeon(_isOld ? 134 : 141, [path, fields, _metadata]);

  List<Object?> _change(Change it) => [
        _inField(129, it.kind.index),
        documentEvent(it.document.path, it.document.fields),
        it.from,
        it.to,
      ];

  Object? queryEvent(List<Document> documents, List<Change> changes) =>
      _inField(143, [
        [for (final it in documents) documentEvent(it.path, it.fields)],
        [for (final it in changes) _inField(142, _change(it))],
        _metadata,
      ]);

  /// In the alphabet, `QuerySnapshot` comes next after the request's [parameters].
  Object? query(List<Document> documents, dynamic parameters) =>
      pigeon(_isOld ? (parameters[r'$type'] as int) + 1 : 143, [
        [for (final it in documents) document(it.path, it.fields)],
        [
          for (final it in changesBetween([], documents))
            pigeon(_isOld ? 132 : 142, _change(it)),
        ],
        _metadata,
      ]);

  /// [wanted] is an `AggregateQuery`: a count, a sum or an average, and a field.
  Object? aggregate(dynamic wanted, List<Document> documents) {
    final [kind, field] = bare(wanted) as List<Object?>;
    final numbers = documents
        .map((it) => FieldPath.of(field).readFrom(it.fields))
        .whereType<num>();
    final sum = numbers.fold(0.0, (sum, it) => sum + it);
    final average = numbers.isEmpty ? null : sum / numbers.length;
    final value = [documents.length / 1, sum, average][bare(kind) as int];
    return pigeon(_isOld ? 129 : 152, [kind, field, value]);
  }
}
