import 'package:wakelock_plus/wakelock_plus.dart';

import '../support.dart';

final Checks checks = {
  '': () async {
    await WakelockPlus.enable();
    same(await WakelockPlus.enabled, true);
  },
};
