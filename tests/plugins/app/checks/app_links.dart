import 'package:app_links/app_links.dart';

import '../support.dart';

final Checks checks = {
  '': () async {
    same(await AppLinks().getInitialLink(), null);
    AppLinks().uriLinkStream.listen((link) => heard.value = 'link $link');
  },
};
