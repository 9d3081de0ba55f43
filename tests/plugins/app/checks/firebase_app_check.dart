import 'package:firebase_app_check/firebase_app_check.dart';

import '../support.dart';

final Checks checks = {
  '': () async {
    await FirebaseAppCheck.instance.activate();
    same(await FirebaseAppCheck.instance.getToken(), 'simulated');
  },
};
