import 'package:in_app_review/in_app_review.dart';

import '../support.dart';

final Checks checks = {
  '': () async {
    same(await InAppReview.instance.isAvailable(), true);
    await InAppReview.instance.requestReview();
  },
};
