import 'package:package_info_plus/package_info_plus.dart';

import '../support.dart';

final Checks checks = {
  '': () async {
    final info = await PackageInfo.fromPlatform();
    same(
      [info.appName, info.version, info.buildNumber],
      ['checks', '1.2.3', '4'],
    );
  },
};
