import 'package:firebase_analytics/firebase_analytics.dart';

import '../support.dart';

final Checks checks = {
  '': () async {
    await FirebaseAnalytics.instance.logEvent(
      name: 'pear',
      parameters: {'count': 1},
    );
    await FirebaseAnalytics.instance.setUserId(id: 'ann');
    same(await FirebaseAnalytics.instance.appInstanceId, null);
  },
};
