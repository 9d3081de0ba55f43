import 'package:sqflite/sqflite.dart';

import '../support.dart';

final Checks checks = {
  '': () async {
    final db = await openDatabase(
      'fruit.db',
      version: 1,
      onCreate: (db, _) => db.execute('CREATE TABLE fruit (name TEXT)'),
    );
    await db.transaction((it) async {
      for (final name in ['Zucchini', 'éclair', 'apple']) {
        await it.insert('fruit', {'name': name});
      }
    });
    final rows = await db.query('fruit', orderBy: 'name COLLATE LOCALIZED');
    same(
      [for (final row in rows) row['name']],
      ['apple', 'éclair', 'Zucchini'],
    );
    same('${await db.rawQuery('SELECT 9e999 AS most')}', '[{most: Infinity}]');
    await db.close();
  },
};
