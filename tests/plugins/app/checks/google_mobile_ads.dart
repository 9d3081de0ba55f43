import 'package:google_mobile_ads/google_mobile_ads.dart';

import '../support.dart';

final Checks checks = {
  '': () async {
    same((await MobileAds.instance.initialize()).adapterStatuses.length, 0);
    same(
      await ConsentInformation.instance.getConsentStatus(),
      ConsentStatus.notRequired,
    );
    same(await ConsentInformation.instance.canRequestAds(), true);
  },
};
