/// Native libraries. A phone has SQLite under several names, and the host has
/// it under one.
library;

import 'dart:ffi' as ffi;

import '../sqlite/library.dart';

abstract final class DynamicLibrary {
  static ffi.DynamicLibrary constructOpen(String path) {
    try {
      return ffi.DynamicLibrary.open(path);
    } on ArgumentError {
      if (path.contains(
          RegExp(r'(sqlite3?|csqlite)(\.\w+)?$', caseSensitive: false))) {
        return hostSqlite();
      }
      rethrow;
    }
  }
}
