import 'package:audioplayers/audioplayers.dart';

import '../support.dart';

final Checks checks = {
  '': () async {
    final player = AudioPlayer();
    await player.play(UrlSource('https://example.com/a.mp3'));
    same(player.state, PlayerState.playing);
    await player.pause();
    await player.seek(const Duration(seconds: 5));
    same(await player.getCurrentPosition(), const Duration(seconds: 5));
    same(await player.getDuration(), const Duration(minutes: 1));
    await player.dispose();
  },
  'play': () async {
    final player = AudioPlayer()..positionUpdater = null;
    player.onPlayerComplete.listen((_) => heard.value = 'audioplayers ended');
    await player.play(UrlSource('https://example.com/a.mp3'));
  },
};
