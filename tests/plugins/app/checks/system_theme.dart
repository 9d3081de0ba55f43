import 'package:system_theme/system_theme.dart';

import '../support.dart';

final Checks checks = {
  '': () async {
    await SystemTheme.accentColor.load();
    same(SystemTheme.accentColor.accent, SystemTheme.fallbackColor);
  },
};
