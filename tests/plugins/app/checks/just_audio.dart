import 'package:just_audio/just_audio.dart';

import '../support.dart';

final Checks checks = {
  '': () async {
    final player = AudioPlayer();
    same(await player.setAudioSource(_twoSongs()), const Duration(minutes: 1));
    player.play();
    await player.seekToNext();
    await until(() => player.currentIndex == 1 && player.playing);
    await player.pause();
    await player.seek(const Duration(seconds: 5));
    same(
      [player.position, player.processingState],
      [const Duration(seconds: 5), ProcessingState.ready],
    );
    await player.dispose();
  },
  'play': () async {
    final player = AudioPlayer();
    await player.setAudioSource(_twoSongs(), initialIndex: 1);
    player.processingStateStream
        .firstWhere((it) => it == ProcessingState.completed)
        .then((_) {
          heard.value = 'just_audio ended';
          player.pause();
        });
    await player.play();
  },
};

AudioSource _twoSongs() => ConcatenatingAudioSource(
  children: [
    for (final name in ['a', 'b'])
      AudioSource.uri(Uri.parse('https://example.com/$name.mp3')),
  ],
);
