import 'package:cupertino_http/cupertino_http.dart';

import '../support.dart';

final Checks checks = {
  '': () async {
    final client = CupertinoClient.fromSessionConfiguration(
      URLSessionConfiguration.ephemeralSessionConfiguration()
        ..httpAdditionalHeaders = {'user-agent': 'checks'},
    );
    same(await client.read(Uri.https('example.com', 'native')), 'stubbed');
  },
};
