/// Files, folders and links that check where they write.
library;

import 'dart:convert';
import 'dart:io' as io;
import 'dart:typed_data';

import 'conditions.dart';
import 'exits.dart';
import 'open_exits.dart';
import 'storage.dart';

/// What [entity] leads to is guarded too: its parent, its copies, its listing.
T guarded<T extends io.FileSystemEntity>(T entity) => switch (entity) {
      _Entity() => entity,
      io.File() => _File(entity),
      io.Directory() => _Directory(entity),
      _ => _Link(entity as io.Link),
    } as T;

bool _isOwn(String path) =>
    path == '/dev/null' || isInside(path, storageFolder);

void _write(String path) {
  if (_isOwn(path)) return;
  leave(
    Way.file,
    io.File(path).absolute.path,
    (error) => io.PathAccessException(path, error, 'Cannot write'),
  );
}

io.RandomAccessFile _tracked(io.RandomAccessFile file, io.FileMode mode) {
  if (mode != io.FileMode.read && !_isOwn(file.path)) {
    final weak = WeakReference(file);
    keepTrackOf(io.File(file.path).absolute.path, () => _isOpen(weak.target));
  }
  return file;
}

/// A file tells that it is closed only by its error. One that is busy with
/// another operation throws too.
bool _isOpen(io.RandomAccessFile? file) {
  try {
    return file?.positionSync() != null;
  } on io.FileSystemException catch (error) {
    return error.message != 'File closed';
  }
}

abstract class _Entity<T extends io.FileSystemEntity>
    implements io.FileSystemEntity {
  _Entity(this._own);

  final T _own;

  @override
  String get path => _own.path;

  @override
  Uri get uri => _own.uri;

  @override
  bool get isAbsolute => _own.isAbsolute;

  @override
  T get absolute => guarded(_own.absolute as T);

  @override
  io.Directory get parent => guarded(_own.parent);

  @override
  Type get runtimeType => _own.runtimeType;

  @override
  String toString() => '$_own';

  @override
  Future<bool> exists() => _own.exists();

  @override
  bool existsSync() => _own.existsSync();

  @override
  Future<io.FileStat> stat() => _own.stat();

  @override
  io.FileStat statSync() => _own.statSync();

  @override
  Future<String> resolveSymbolicLinks() => _own.resolveSymbolicLinks();

  @override
  String resolveSymbolicLinksSync() => _own.resolveSymbolicLinksSync();

  @override
  Future<io.FileSystemEntity> delete({bool recursive = false}) async {
    _write(path);
    return guarded(await _own.delete(recursive: recursive));
  }

  @override
  void deleteSync({bool recursive = false}) {
    _write(path);
    _own.deleteSync(recursive: recursive);
  }

  @override
  Future<T> rename(String newPath) async {
    _write(path);
    _write(newPath);
    return guarded(await _own.rename(newPath) as T);
  }

  @override
  T renameSync(String newPath) {
    _write(path);
    _write(newPath);
    return guarded(_own.renameSync(newPath) as T);
  }

  @override
  Stream<io.FileSystemEvent> watch(
          {int events = io.FileSystemEvent.all, bool recursive = false}) =>
      _own.watch(events: events, recursive: recursive);
}

class _File extends _Entity<io.File> implements io.File {
  _File(super._own);

  @override
  Future<io.File> create(
      {bool recursive = false, bool exclusive = false}) async {
    _write(path);
    return guarded(
        await _own.create(recursive: recursive, exclusive: exclusive));
  }

  @override
  void createSync({bool recursive = false, bool exclusive = false}) {
    _write(path);
    _own.createSync(recursive: recursive, exclusive: exclusive);
  }

  @override
  Future<io.File> copy(String newPath) async {
    _write(newPath);
    return guarded(await _own.copy(newPath));
  }

  @override
  io.File copySync(String newPath) {
    _write(newPath);
    return guarded(_own.copySync(newPath));
  }

  @override
  Future<io.RandomAccessFile> open(
      {io.FileMode mode = io.FileMode.read}) async {
    if (mode != io.FileMode.read) _write(path);
    return _tracked(await _own.open(mode: mode), mode);
  }

  @override
  io.RandomAccessFile openSync({io.FileMode mode = io.FileMode.read}) {
    if (mode != io.FileMode.read) _write(path);
    return _tracked(_own.openSync(mode: mode), mode);
  }

  @override
  io.IOSink openWrite(
      {io.FileMode mode = io.FileMode.write, Encoding encoding = utf8}) {
    _write(path);
    final sink = _own.openWrite(mode: mode, encoding: encoding);
    if (!_isOwn(path)) keepTrackUntil(_own.absolute.path, sink.done);
    return sink;
  }

  @override
  Future<io.File> writeAsBytes(List<int> bytes,
      {io.FileMode mode = io.FileMode.write, bool flush = false}) async {
    _write(path);
    return guarded(await _own.writeAsBytes(bytes, mode: mode, flush: flush));
  }

  @override
  void writeAsBytesSync(List<int> bytes,
      {io.FileMode mode = io.FileMode.write, bool flush = false}) {
    _write(path);
    _own.writeAsBytesSync(bytes, mode: mode, flush: flush);
  }

  @override
  Future<io.File> writeAsString(String text,
      {io.FileMode mode = io.FileMode.write,
      Encoding encoding = utf8,
      bool flush = false}) async {
    _write(path);
    return guarded(await _own.writeAsString(text,
        mode: mode, encoding: encoding, flush: flush));
  }

  @override
  void writeAsStringSync(String text,
      {io.FileMode mode = io.FileMode.write,
      Encoding encoding = utf8,
      bool flush = false}) {
    _write(path);
    _own.writeAsStringSync(text, mode: mode, encoding: encoding, flush: flush);
  }

  @override
  Future<void> setLastAccessed(DateTime time) async {
    _write(path);
    return _own.setLastAccessed(time);
  }

  @override
  void setLastAccessedSync(DateTime time) {
    _write(path);
    _own.setLastAccessedSync(time);
  }

  @override
  Future<void> setLastModified(DateTime time) async {
    _write(path);
    return _own.setLastModified(time);
  }

  @override
  void setLastModifiedSync(DateTime time) {
    _write(path);
    _own.setLastModifiedSync(time);
  }

  @override
  Future<int> length() => _own.length();

  @override
  int lengthSync() => _own.lengthSync();

  @override
  Future<DateTime> lastAccessed() => _own.lastAccessed();

  @override
  DateTime lastAccessedSync() => _own.lastAccessedSync();

  @override
  Future<DateTime> lastModified() => _own.lastModified();

  @override
  DateTime lastModifiedSync() => _own.lastModifiedSync();

  @override
  Stream<List<int>> openRead([int? start, int? end]) =>
      _own.openRead(start, end);

  @override
  Future<Uint8List> readAsBytes() => _own.readAsBytes();

  @override
  Uint8List readAsBytesSync() => _own.readAsBytesSync();

  @override
  Future<String> readAsString({Encoding encoding = utf8}) =>
      _own.readAsString(encoding: encoding);

  @override
  String readAsStringSync({Encoding encoding = utf8}) =>
      _own.readAsStringSync(encoding: encoding);

  @override
  Future<List<String>> readAsLines({Encoding encoding = utf8}) =>
      _own.readAsLines(encoding: encoding);

  @override
  List<String> readAsLinesSync({Encoding encoding = utf8}) =>
      _own.readAsLinesSync(encoding: encoding);
}

class _Directory extends _Entity<io.Directory> implements io.Directory {
  _Directory(super._own);

  @override
  Future<io.Directory> create({bool recursive = false}) async {
    if (!existsSync()) _write(path);
    return guarded(await _own.create(recursive: recursive));
  }

  @override
  void createSync({bool recursive = false}) {
    if (!existsSync()) _write(path);
    _own.createSync(recursive: recursive);
  }

  @override
  Future<io.Directory> createTemp([String? prefix]) async {
    _write('$path/${prefix ?? ''}');
    return guarded(await _own.createTemp(prefix));
  }

  @override
  io.Directory createTempSync([String? prefix]) {
    _write('$path/${prefix ?? ''}');
    return guarded(_own.createTempSync(prefix));
  }

  @override
  Stream<io.FileSystemEntity> list(
          {bool recursive = false, bool followLinks = true}) =>
      _own.list(recursive: recursive, followLinks: followLinks).map(guarded);

  @override
  List<io.FileSystemEntity> listSync(
          {bool recursive = false, bool followLinks = true}) =>
      _own
          .listSync(recursive: recursive, followLinks: followLinks)
          .map(guarded)
          .toList();
}

class _Link extends _Entity<io.Link> implements io.Link {
  _Link(super._own);

  @override
  Future<io.Link> create(String target, {bool recursive = false}) async {
    _write(path);
    return guarded(await _own.create(target, recursive: recursive));
  }

  @override
  void createSync(String target, {bool recursive = false}) {
    _write(path);
    _own.createSync(target, recursive: recursive);
  }

  @override
  Future<io.Link> update(String target) async {
    _write(path);
    return guarded(await _own.update(target));
  }

  @override
  void updateSync(String target) {
    _write(path);
    _own.updateSync(target);
  }

  @override
  Future<String> target() => _own.target();

  @override
  String targetSync() => _own.targetSync();
}
