import 'package:purchases_flutter/purchases_flutter.dart';

import '../support.dart';

final Checks checks = {
  '': () async {
    await Purchases.configure(PurchasesConfiguration('key'));
    same(await Purchases.isAnonymous, true);
    same((await Purchases.logIn('ann')).customerInfo.originalAppUserId, 'ann');
    same((await Purchases.getCustomerInfo()).entitlements.active.length, 0);
    same((await Purchases.getOfferings()).current, null);
    await Purchases.logOut();
  },
};
