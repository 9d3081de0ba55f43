import 'package:shared_preferences/shared_preferences.dart';

import '../support.dart';

final Checks checks = {
  '': () async {
    await (await SharedPreferences.getInstance()).setInt('count', 3);
    same(
      await inWorker(
        () async => (await SharedPreferences.getInstance()).getInt('count'),
      ),
      3,
    );
    await SharedPreferencesAsync().setStringList('names', ['a']);
    same(await SharedPreferencesAsync().getStringList('names'), ['a']);
  },
};
