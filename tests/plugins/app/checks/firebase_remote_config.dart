import 'package:firebase_remote_config/firebase_remote_config.dart';

import '../support.dart';

final Checks checks = {
  '': () async {
    final config = FirebaseRemoteConfig.instance;
    await config.setConfigSettings(
      RemoteConfigSettings(
        fetchTimeout: const Duration(seconds: 5),
        minimumFetchInterval: Duration.zero,
      ),
    );
    await config.setDefaults({'limit': 1, 'dark': true});
    same(config.getInt('limit'), 1);
    same(
      [await config.fetchAndActivate(), await config.fetchAndActivate()],
      [true, false],
    );
    same(
      [
        config.getInt('limit'),
        config.getBool('dark'),
        config.settings.fetchTimeout.inSeconds,
      ],
      [7, true, 5],
    );
  },
  'failing': () async {
    return codeOf(FirebaseRemoteConfig.instance.fetch);
  },
};
