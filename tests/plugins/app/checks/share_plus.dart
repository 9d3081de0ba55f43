import 'package:share_plus/share_plus.dart';

import '../support.dart';

final Checks checks = {
  '': () async {
    same((await Share.share('A pear')).status, ShareResultStatus.success);
  },
};
