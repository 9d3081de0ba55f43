import 'package:dynamic_color/dynamic_color.dart';

import '../support.dart';

final Checks checks = {
  '': () async {
    same(await DynamicColorPlugin.getCorePalette(), null);
    same(await DynamicColorPlugin.getAccentColor(), null);
  },
};
