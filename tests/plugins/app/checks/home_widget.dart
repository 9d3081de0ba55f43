import 'package:home_widget/home_widget.dart';

import '../support.dart';

final Checks checks = {
  '': () async {
    await HomeWidget.setAppGroupId('group');
    await HomeWidget.saveWidgetData('count', 3);
    same(
      [
        await HomeWidget.getWidgetData<int>('count'),
        await HomeWidget.updateWidget(name: 'Counter'),
      ],
      [3, true],
    );
    same(await HomeWidget.initiallyLaunchedFromHomeWidget(), null);
  },
};
