import 'package:background_fetch/background_fetch.dart';

import '../support.dart';

final Checks checks = {
  '': () async {
    final config = BackgroundFetchConfig(minimumFetchInterval: 15);
    same(
      await BackgroundFetch.configure(config, (String id) {}),
      BackgroundFetch.STATUS_AVAILABLE,
    );
  },
};
