import 'package:flutter_secure_storage/flutter_secure_storage.dart';

import '../support.dart';

final Checks checks = {
  '': () async {
    const storage = FlutterSecureStorage();
    const other = FlutterSecureStorage(
      iOptions: IOSOptions(accountName: 'other'),
      aOptions: AndroidOptions(sharedPreferencesName: 'other'),
    );
    await storage.write(key: 'token', value: 'a');
    await other.write(key: 'token', value: 'b');
    same(
      [await storage.readAll(), await other.read(key: 'token')],
      [
        {'token': 'a'},
        'b',
      ],
    );
    await other.deleteAll();
    same(await storage.containsKey(key: 'token'), true);
  },
};
