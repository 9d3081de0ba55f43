import 'dart:typed_data';

import '../storage.dart';
import 'codec.dart';
import 'query.dart';
import 'values.dart';
import 'writes.dart';

/// The documents of one database, by their paths.
class Database {
  Database(this._store) {
    for (final path in _store.keys) {
      final bytes = ByteData.sublistView(_store[path]! as Uint8List);
      _documents[path] = (_codec.decodeMessage(bytes)! as Map).cast();
    }
  }

  static const _codec = FirestoreCodec();

  final Store _store;
  final _documents = <String, Fields>{};

  /// A write replaces this object, so its identity stands for a version.
  Fields? operator [](String path) => _documents[path];

  List<Document> run(Query query) => query
      .run(_documents.entries.map((it) => (path: it.key, fields: it.value)));

  /// Makes all of [writes] or, if one throws, none.
  void commit(Iterable<Write> writes, Timestamp now) {
    final changed = <String, Fields?>{};
    for (final write in writes) {
      final path = write.path;
      final old = changed.containsKey(path) ? changed[path] : _documents[path];
      changed[path] = write.applyTo(old, now);
    }
    _store.setAll(changed.map((path, fields) => MapEntry(
        path,
        fields == null
            ? null
            : Uint8List.sublistView(_codec.encodeMessage(fields)!))));
    changed.forEach((path, fields) =>
        fields == null ? _documents.remove(path) : _documents[path] = fields);
  }
}
