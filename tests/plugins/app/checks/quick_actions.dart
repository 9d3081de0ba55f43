import 'package:quick_actions/quick_actions.dart';

import '../support.dart';

final Checks checks = {
  '': () async {
    await const QuickActions().setShortcutItems([
      const ShortcutItem(type: 'compose', localizedTitle: 'Compose'),
    ]);
  },
  'start': () async {
    String? tapped;
    await const QuickActions().initialize((type) => tapped = type);
    return '$tapped';
  },
};
