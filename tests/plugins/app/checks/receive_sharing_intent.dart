import 'package:receive_sharing_intent/receive_sharing_intent.dart';

import '../support.dart';

final Checks checks = {
  '': () async {
    ReceiveSharingIntent.instance.getMediaStream().listen((_) {});
    await ReceiveSharingIntent.instance.reset();
    same(await ReceiveSharingIntent.instance.getInitialMedia(), []);
  },
  'start': () async {
    return '${(await ReceiveSharingIntent.instance.getInitialMedia()).firstOrNull?.path}';
  },
};
