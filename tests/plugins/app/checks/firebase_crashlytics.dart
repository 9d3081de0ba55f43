import 'package:firebase_crashlytics/firebase_crashlytics.dart';

import '../support.dart';

final Checks checks = {
  '': () async {
    final crashlytics = FirebaseCrashlytics.instance;
    await crashlytics.setCrashlyticsCollectionEnabled(true);
    await crashlytics.recordError(
      'A pear',
      StackTrace.current,
      printDetails: false,
    );
    same(
      [
        crashlytics.isCrashlyticsCollectionEnabled,
        await crashlytics.didCrashOnPreviousExecution(),
      ],
      [true, false],
    );
  },
};
