/// The host's SQLite, for all that would use a phone's.
library;

import 'dart:ffi';
import 'dart:io';

import '../native_memory.dart';

final _usual = Platform.isWindows
    ? 'winsqlite3.dll'
    : Platform.isMacOS
        ? '/usr/lib/libsqlite3.dylib'
        : 'libsqlite3.so.0';

/// [fallback] is a library's path, for a host that has none.
DynamicLibrary hostSqlite([String? fallback]) {
  try {
    return DynamicLibrary.open(_usual);
  } on ArgumentError {
    final shared = DynamicLibrary.process();
    if (shared.providesSymbol('sqlite3_open_v2')) return shared;
    return DynamicLibrary.open(fallback ?? _usual);
  }
}

/// Makes SQLite's functions the process's own, in every isolate. That is where
/// the VM looks for those of a native asset that was not built.
void shareHostSqlite(String? fallback) {
  if (Platform.isWindows) {
    hostSqlite(fallback); // Windows searches all that has been loaded.
    return;
  }
  final open = DynamicLibrary.process().lookupFunction<
      Pointer<Void> Function(Pointer<Uint8>, Int),
      Pointer<Void> Function(Pointer<Uint8>, int)>('dlopen');
  final lazyAndGlobal = Platform.isMacOS ? 0x9 : 0x101;
  for (final path in [_usual, if (fallback != null) fallback]) {
    final name = nativeText(path), library = open(name, lazyAndGlobal);
    freeNative(name);
    if (library != nullptr) return;
  }
}
