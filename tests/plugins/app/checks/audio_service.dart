import 'package:audio_service/audio_service.dart';

import '../support.dart';

final Checks checks = {
  '': () async {
    final handler = await AudioService.init(builder: _Handler.new);
    await handler.play();
    same(handler.playbackState.value.playing, true);
    await handler.stop();
  },
};

class _Handler extends BaseAudioHandler {
  @override
  Future<void> play() async {
    mediaItem.add(const MediaItem(id: 'a', title: 'A song'));
    playbackState.add(PlaybackState(playing: true));
  }
}
