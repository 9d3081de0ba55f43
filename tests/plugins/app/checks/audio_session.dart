import 'package:audio_session/audio_session.dart';

import '../support.dart';

final Checks checks = {
  '': () async {
    final session = await AudioSession.instance;
    await session.configure(const AudioSessionConfiguration.speech());
    same(await session.setActive(true), true);
    same((await session.getDevices()).length, 0);
  },
};
