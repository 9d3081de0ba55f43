import 'package:firebase_core/firebase_core.dart';

import '../support.dart';

final Checks checks = {
  '': () async {
    same(Firebase.app().options.projectId, 'simulated');
    const options = FirebaseOptions(
      apiKey: 'a',
      appId: 'b',
      messagingSenderId: 'c',
      projectId: 'second',
    );
    final app = await Firebase.initializeApp(name: 'second', options: options);
    same(app.options.projectId, 'second');
    await app.delete();
  },
  'initialize': () async {
    return Firebase.initializeApp();
  },
};
