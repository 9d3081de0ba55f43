import 'package:video_player/video_player.dart';

import '../support.dart';

final Checks checks = {
  '': () async {
    final controller = VideoPlayerController.networkUrl(
      Uri.parse('https://example.com/film.mp4'),
    );
    await controller.initialize();
    same(controller.value.duration, const Duration(minutes: 1));
    view.value = VideoPlayer(controller);
  },
};
