import 'package:sqflite_common_ffi/sqflite_ffi.dart';

import '../support.dart';

final Checks checks = {
  '': () async {
    final database = await databaseFactoryFfi.openDatabase('ffi.db');
    same(database.path.contains('storage'), true);
    same((await database.rawQuery('SELECT 6 * 7 AS n')).single['n'], 42);
    await database.close();
  },
};
