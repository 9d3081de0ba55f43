import 'package:sqflite_common_ffi/sqflite_ffi.dart';

import '../conditions.dart';

/// Left alone, it keeps its databases in the project.
void install() {
  if (phoneFolder == null) return;
  for (final factory in [databaseFactoryFfi, databaseFactoryFfiNoIsolate]) {
    factory.setDatabasesPath('$storageFolder/databases');
  }
}
