import 'package:url_launcher/url_launcher.dart';

import '../support.dart';

final Checks checks = {
  '': () async {
    same(await launchUrl(Uri.parse('https://example.com/help')), true);
  },
};
