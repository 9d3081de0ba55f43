import 'package:flutter_displaymode/flutter_displaymode.dart';

import '../support.dart';

final Checks checks = {
  '': () async {
    await FlutterDisplayMode.setHighRefreshRate();
    same((await FlutterDisplayMode.active).refreshRate, 60.0);
  },
};
