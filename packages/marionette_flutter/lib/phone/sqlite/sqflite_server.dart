/// The native side of sqflite's channel.
library;

import 'dart:io';
import 'dart:typed_data';

import 'package:flutter/services.dart' show PlatformException;

import '../storage.dart';
import 'database.dart';

const _error = 'sqlite_error';

class SqfliteServer {
  SqfliteServer(this._storage, this._library);

  static const methods = [
    ...['execute', 'insert', 'update', 'query', 'batch'],
    ...['openDatabase', 'closeDatabase', 'databaseExists', 'deleteDatabase'],
    ...['readDatabaseBytes', 'writeDatabaseBytes'],
  ];

  final Storage _storage;
  final String? _library;
  late final _sqlite = Sqlite(_library);
  final _open = <int, (Object?, Database)>{};
  var _lastId = 0;

  Object? call(String method, Map<Object?, Object?> args) {
    switch (method) {
      case 'openDatabase':
        return {'id': _openDatabase(args)};
      case 'closeDatabase':
        _database(args).close();
        _open.remove(args['id']);
      case 'databaseExists':
        return _file(args).existsSync();
      case 'deleteDatabase':
        _delete(args);
      case 'readDatabaseBytes':
        return {'bytes': _file(args).readAsBytesSync()};
      case 'writeDatabaseBytes':
        _file(args).writeAsBytesSync(args['bytes']! as Uint8List);
      case 'batch':
        return _batch(args);
      default:
        return _run(_database(args), method, args);
    }
    return null;
  }

  int _openDatabase(Map<Object?, Object?> args) {
    final path = args['path'] ?? ':memory:';
    final file = path == ':memory:'
        ? null
        : (_file(args)..parent.createSync(recursive: true));
    try {
      final database = Database(
        _sqlite,
        file?.path ?? ':memory:',
        isReadOnly: args['readOnly'] == true,
        mayAttach: (path) =>
            path.isEmpty || path == ':memory:' || _storage.holds(path),
      );
      _open[++_lastId] = (path, database);
      return _lastId;
    } on SqliteError catch (error) {
      throw PlatformException(
          code: _error, message: 'open_failed $path: $error');
    }
  }

  void _delete(Map<Object?, Object?> args) {
    for (final MapEntry(key: id, value: (path, _)) in _open.entries.toList()) {
      if (path == args['path']) call('closeDatabase', {'id': id});
    }
    for (final ending in ['', '-wal', '-shm', '-journal']) {
      final file = File('${_file(args).path}$ending');
      if (file.existsSync()) file.deleteSync();
    }
  }

  List<Object?>? _batch(Map<Object?, Object?> args) {
    final (database, results) = (_database(args), <Object?>[]);
    for (final step
        in (args['operations']! as List).cast<Map<Object?, Object?>>()) {
      try {
        results.add({'result': _run(database, '${step['method']}', step)});
      } on PlatformException catch (error) {
        if (args['continueOnError'] != true) rethrow;
        results.add({
          'error': {
            'code': error.code,
            'message': error.message,
            'data': error.details
          },
        });
      }
    }
    return args['noResult'] == true ? null : results;
  }

  Object? _run(Database database, String method, Map<Object?, Object?> args) {
    final (sql, arguments) =
        (args['sql']! as String, args['arguments'] as List?);
    try {
      final (:columns, :rows) = database.run(sql, arguments ?? const []);
      if (method == 'query') {
        return {
          if (rows.isNotEmpty) ...{'columns': columns, 'rows': rows}
        };
      }
      if (method == 'execute') return null;
      final [changes, last] = database
          .run('SELECT changes(), last_insert_rowid()', const [])
          .rows
          .single;
      return method == 'update' ? changes : (changes == 0 ? null : last);
    } on SqliteError catch (error) {
      throw PlatformException(
          code: _error,
          message: '$error',
          details: {'sql': sql, 'arguments': arguments});
    }
  }

  Database _database(Map<Object?, Object?> args) =>
      _open[args['id']]?.$2 ??
      (throw PlatformException(
          code: _error, message: 'database_closed ${args['id']}'));

  File _file(Map<Object?, Object?> args) {
    final given = File('${args['path']}');
    final file = given.isAbsolute
        ? given
        : File('${_storage.folder('databases')}/${given.path}');
    if (_storage.holds(file.path)) return file;
    throw PlatformException(
      code: _error,
      message:
          "open_failed ${given.path}: it lies outside the simulated phone's folders",
    );
  }
}
