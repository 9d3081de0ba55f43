/// What the phone stores for the app. It is all files in one folder, so it
/// lasts over a restart, and a copy of the folder is a saved state.
library;

import 'dart:io';

import 'package:flutter/services.dart';

class Storage {
  Storage(this.root);

  final Directory root;
  final _stores = <String, Store>{};

  /// The path of a folder that the app may use, which is made if need be.
  String folder(String name) =>
      (Directory('${root.path}${Platform.pathSeparator}$name')
            ..createSync(recursive: true))
          .path;

  Store store(String name) =>
      _stores[name] ??= Store._(File('${folder('plugins')}/$name'));

  bool holds(String path) => isInside(path, root.path);

  /// Empties it, and then fills it with a copy of the folder [state].
  void wipe({String? state}) {
    _stores.clear();
    if (root.existsSync()) root.deleteSync(recursive: true);
    root.createSync(recursive: true);
    if (state == null) return;
    for (final entity in Directory(state).listSync(recursive: true)) {
      final copy = root.path + entity.path.substring(state.length);
      entity is File ? entity.copySync(copy) : Directory(copy).createSync();
    }
  }
}

/// A plugin's values, of any type that a platform message can hold.
class Store {
  Store._(this._file) {
    if (!_file.existsSync()) return;
    final bytes = ByteData.sublistView(_file.readAsBytesSync());
    _values.addAll((_codec.decodeMessage(bytes)! as Map).cast());
  }

  static const _codec = StandardMessageCodec();

  final File _file;
  final _values = <String, Object?>{};

  Iterable<String> get keys => _values.keys;

  Object? operator [](String key) => _values[key];

  void operator []=(String key, Object? value) {
    _values[key] = value;
    _write();
  }

  /// Stores [values] at once. A null removes its key.
  void setAll(Map<String, Object?> values) {
    _values.addAll(values);
    removeAll(values.keys.where((key) => values[key] == null));
  }

  void removeAll(Iterable<String> keys) {
    keys.toList().forEach(_values.remove);
    _write();
  }

  void _write() => File('${_file.path}.draft')
    ..createSync(recursive: true)
    ..writeAsBytesSync(Uint8List.sublistView(_codec.encodeMessage(_values)!))
    ..renameSync(_file.path);
}

/// Whether [path] leads into [folder], once all links have been followed.
bool isInside(String path, String folder) {
  final root = Directory(folder).resolveSymbolicLinksSync();
  var existing = File(path).absolute.path;
  while (FileSystemEntity.typeSync(existing, followLinks: false) ==
      FileSystemEntityType.notFound) {
    final parent = FileSystemEntity.parentOf(existing);
    // Where `..` leads is not known while the folder before it is missing.
    if (parent == existing || existing.contains(RegExp(r'\.\.[/\\]*$'))) {
      return false;
    }
    existing = parent;
  }
  try {
    final real = File(existing).resolveSymbolicLinksSync();
    return real == root || real.startsWith('$root${Platform.pathSeparator}');
  } on FileSystemException {
    return false; // A link to something that a write would create.
  }
}
