import 'package:sentry_flutter/sentry_flutter.dart';

import '../support.dart';

final Checks checks = {
  '': () async {
    var hasRun = false;
    await SentryFlutter.init(
      (options) => options
        ..dsn = 'https://key@sentry.invalid/1'
        ..reportPackages = false,
      appRunner: () => hasRun = true,
    );
    await Sentry.addBreadcrumb(Breadcrumb(message: 'A step'));
    await Sentry.configureScope(
      (scope) => scope.setUser(SentryUser(id: 'ann')),
    );
    same(
      [hasRun, await Sentry.captureMessage('A pear') == const SentryId.empty()],
      [true, false],
    );
    await Sentry.close();
  },
};
