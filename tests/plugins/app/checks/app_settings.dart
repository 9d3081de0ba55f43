import 'package:app_settings/app_settings.dart';

import '../support.dart';

final Checks checks = {
  '': () async {
    await AppSettings.openAppSettings(type: AppSettingsType.wifi);
  },
};
