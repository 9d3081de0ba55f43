import 'package:cronet_http/cronet_http.dart';

import '../support.dart';

final Checks checks = {
  '': () async {
    final client = CronetClient.fromCronetEngine(
      CronetEngine.build(userAgent: 'checks'),
    );
    same(await client.read(Uri.https('example.com', 'native')), 'stubbed');
  },
};
