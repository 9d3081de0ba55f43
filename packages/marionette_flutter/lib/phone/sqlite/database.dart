/// An SQLite database, on the host's own library.
library;

import 'dart:convert';
import 'dart:ffi';
import 'dart:typed_data';

import '../../src/finding/accents.dart';
import '../native_memory.dart';
import 'library.dart';

typedef _P = Pointer<Uint8>;

class SqliteError implements Exception {
  SqliteError(this.message, this.code);

  final String message;
  final int code;

  /// As Android words it, since sqflite looks for the code in there.
  @override
  String toString() => '$message (code $code)';
}

typedef Rows = ({List<String> columns, List<List<Object?>> rows});

class Sqlite {
  /// [fallback] is a library's path, for a host that has none.
  Sqlite(String? fallback) : _lib = hostSqlite(fallback);

  final DynamicLibrary _lib;

  late final _open = _lib.lookupFunction<
      Int32 Function(_P, Pointer<_P>, Int32, _P),
      int Function(_P, Pointer<_P>, int, _P)>('sqlite3_open_v2');
  late final _close = _lib
      .lookupFunction<Int32 Function(_P), int Function(_P)>('sqlite3_close_v2');
  late final _message =
      _lib.lookupFunction<_P Function(_P), _P Function(_P)>('sqlite3_errmsg');
  late final _code = _lib.lookupFunction<Int32 Function(_P), int Function(_P)>(
      'sqlite3_extended_errcode');
  late final _prepare = _lib.lookupFunction<
      Int32 Function(_P, _P, Int32, Pointer<_P>, _P),
      int Function(_P, _P, int, Pointer<_P>, _P)>('sqlite3_prepare_v2');
  late final _step =
      _lib.lookupFunction<Int32 Function(_P), int Function(_P)>('sqlite3_step');
  late final _finalize = _lib
      .lookupFunction<Int32 Function(_P), int Function(_P)>('sqlite3_finalize');
  late final _parameters =
      _lib.lookupFunction<Int32 Function(_P), int Function(_P)>(
          'sqlite3_bind_parameter_count');
  late final _bindInt = _lib.lookupFunction<Int32 Function(_P, Int32, Int64),
      int Function(_P, int, int)>('sqlite3_bind_int64');
  late final _bindDouble = _lib.lookupFunction<
      Int32 Function(_P, Int32, Double),
      int Function(_P, int, double)>('sqlite3_bind_double');
  late final _bindText = _lib.lookupFunction<
      Int32 Function(_P, Int32, _P, Int32, Pointer<NativeType>),
      int Function(_P, int, _P, int, Pointer<NativeType>)>('sqlite3_bind_text');
  late final _bindBlob = _lib.lookupFunction<
      Int32 Function(_P, Int32, _P, Int32, Pointer<NativeType>),
      int Function(_P, int, _P, int, Pointer<NativeType>)>('sqlite3_bind_blob');
  late final _columns =
      _lib.lookupFunction<Int32 Function(_P), int Function(_P)>(
          'sqlite3_column_count');
  late final _name =
      _lib.lookupFunction<_P Function(_P, Int32), _P Function(_P, int)>(
          'sqlite3_column_name');
  late final _type =
      _lib.lookupFunction<Int32 Function(_P, Int32), int Function(_P, int)>(
          'sqlite3_column_type');
  late final _int =
      _lib.lookupFunction<Int64 Function(_P, Int32), int Function(_P, int)>(
          'sqlite3_column_int64');
  late final _double =
      _lib.lookupFunction<Double Function(_P, Int32), double Function(_P, int)>(
          'sqlite3_column_double');
  late final _bytes =
      _lib.lookupFunction<_P Function(_P, Int32), _P Function(_P, int)>(
          'sqlite3_column_blob');
  late final _size =
      _lib.lookupFunction<Int32 Function(_P, Int32), int Function(_P, int)>(
          'sqlite3_column_bytes');
  late final _authorize = _lib.lookupFunction<
      Int32 Function(_P, Pointer<NativeType>, _P),
      int Function(_P, Pointer<NativeType>, _P)>('sqlite3_set_authorizer');
  late final _onProgress = _lib.lookupFunction<
      Void Function(_P, Int32, Pointer<NativeType>, _P),
      void Function(
          _P, int, Pointer<NativeType>, _P)>('sqlite3_progress_handler');
  late final _collate = _lib.lookupFunction<
      Int32 Function(_P, _P, Int32, _P, Pointer<NativeType>),
      int Function(
          _P, _P, int, _P, Pointer<NativeType>)>('sqlite3_create_collation');

  /// A restart ends the isolate, and must not leave its databases locked.
  late final _closer = NativeFinalizer(_lib.lookup('sqlite3_close_v2'));
}

class Database implements Finalizable {
  /// [mayAttach] is asked about each further file that a statement would open.
  Database(this._c, String path,
      {required bool isReadOnly,
      required bool Function(String path) mayAttach}) {
    final code = _withText(
        path,
        (name) =>
            _out((out) => _c._open(name, out, isReadOnly ? 1 : 6, nullptr)));
    _db = _lastOut;
    if (code != 0) throw _error();
    _c._closer.attach(this, _db.cast(), detach: this);

    const attach = 24, deny = 1, utf8Text = 1;
    final authorizer =
        NativeCallable<Int32 Function(_P, Int32, _P, _P, _P, _P)>.isolateLocal(
      (_P _, int action, _P file, _P __, _P ___, _P ____) =>
          action == attach && (file == nullptr || !mayAttach(textAt(file)))
              ? deny
              : 0,
      exceptionalReturn: deny,
    );
    final watchdog = NativeCallable<Int32 Function(_P)>.isolateLocal(
      (_P _) => _running.elapsed > _longestStatement ? 1 : 0,
      exceptionalReturn: 1,
    );
    final collation =
        NativeCallable<Int32 Function(_P, Int32, _P, Int32, _P)>.isolateLocal(
      (_P _, int size, _P one, int otherSize, _P other) =>
          _inDictionary(textAt(one, size), textAt(other, otherSize)),
      exceptionalReturn: 0,
    );
    _callbacks = [authorizer, watchdog, collation];
    _c._authorize(_db, authorizer.nativeFunction, nullptr);
    _c._onProgress(_db, 100000, watchdog.nativeFunction, nullptr);
    for (final androids in ['LOCALIZED', 'UNICODE']) {
      _withText(
          androids,
          (name) => _c._collate(
              _db, name, utf8Text, nullptr, collation.nativeFunction));
    }
    run('PRAGMA synchronous = OFF', const []);
  }

  static const _longestStatement = Duration(seconds: 20);
  static const _row = 100, _done = 101;

  final Sqlite _c;
  final _running = Stopwatch()..start();
  late final _P _db;
  late final List<NativeCallable<Function>> _callbacks;
  _P _lastOut = nullptr;

  /// Runs the first statement of [sql], as a phone runs no more than that.
  Rows run(String sql, List<Object?> arguments) {
    _running.reset();
    final code = _withText(
        sql, (text) => _out((out) => _c._prepare(_db, text, -1, out, nullptr)));
    if (code != 0) throw _error();
    final statement = _lastOut;
    if (statement == nullptr) return (columns: [], rows: []);
    try {
      if (arguments.length > _c._parameters(statement)) {
        throw SqliteError('Too many bind arguments', 25);
      }
      for (final (index, value) in arguments.indexed) {
        _bind(statement, index + 1, value);
      }
      final (rows, count) = (<List<Object?>>[], _c._columns(statement));
      var status = _c._step(statement);
      for (; status == _row; status = _c._step(statement)) {
        rows.add(List.generate(count, (column) => _read(statement, column)));
      }
      if (status != _done) throw _error();
      return (
        columns: List.generate(count, (n) => textAt(_c._name(statement, n))),
        rows: rows
      );
    } finally {
      _c._finalize(statement);
    }
  }

  void close() {
    _c._closer.detach(this);
    _c._close(_db);
    for (final callback in _callbacks) {
      callback.close();
    }
  }

  void _bind(_P statement, int index, Object? value) {
    if (value == null) return;
    if (value is int || value is bool) {
      _c._bindInt(
          statement, index, value is int ? value : (value == true ? 1 : 0));
    } else if (value is double) {
      _c._bindDouble(statement, index, value);
    } else {
      final bytes = value is List ? value.cast<int>() : utf8.encode('$value');
      final memory = nativeBytes(bytes), copyIt = Pointer<Void>.fromAddress(-1);
      (value is List ? _c._bindBlob : _c._bindText)(
          statement, index, memory, bytes.length, copyIt);
      freeNative(memory);
    }
  }

  Object? _read(_P statement, int column) {
    final type = _c._type(statement, column);
    if (type == 1) return _c._int(statement, column);
    if (type == 2) return _c._double(statement, column);
    if (type == 5) return null;
    final (bytes, size) =
        (_c._bytes(statement, column), _c._size(statement, column));
    if (type == 3) return textAt(bytes, size);
    return size == 0
        ? Uint8List(0)
        : Uint8List.fromList(bytes.asTypedList(size));
  }

  SqliteError _error() => SqliteError(textAt(_c._message(_db)), _c._code(_db));

  /// Calls a function that leaves a handle in [_lastOut].
  int _out(int Function(Pointer<_P> out) call) {
    final out = nativeBytes(Uint8List(8)).cast<_P>();
    final code = call(out);
    _lastOut = out.value;
    freeNative(out.cast());
    return code;
  }

  static int _withText(String text, int Function(_P memory) call) {
    final memory = nativeText(text);
    try {
      return call(memory);
    } finally {
      freeNative(memory);
    }
  }

  /// Android's collations heed neither case nor accents.
  static int _inDictionary(String one, String other) =>
      _letters(one).compareTo(_letters(other));

  static String _letters(String text) =>
      decomposed(text.toLowerCase()).replaceAll(RegExp(r'[\u0300-\u036f]'), '');
}
