import 'dart:async';

import 'package:flutter/widgets.dart';
import 'package:plugin_platform_interface/plugin_platform_interface.dart';
import 'package:video_player_platform_interface/video_player_platform_interface.dart';

import '../placeholder.dart';

void install() => VideoPlayerPlatform.instance = _Videos();

const _length = Duration(minutes: 1);

/// Every video is a minute long, and stays where it was last sought to.
class _Videos with MockPlatformInterfaceMixin implements VideoPlayerPlatform {
  final _names = <String?>[];
  final _positions = <int, Duration>{};
  final _events = <int, StreamController<VideoEvent>>{};

  @override
  Stream<VideoEvent> videoEventsFor(int player) =>
      ((_events[player] = StreamController())
            ..add(
              VideoEvent(
                eventType: VideoEventType.initialized,
                duration: _length,
                size: const Size(1280, 720),
              ),
            ))
          .stream;

  /// Some apps show the picture only at the player's next change, which on a
  /// phone comes soon after it starts.
  @override
  Future<void> play(int player) async {
    WidgetsBinding.instance.endOfFrame.then(
      (_) => _events[player]?.add(
        VideoEvent(
          eventType: VideoEventType.bufferingUpdate,
          buffered: [DurationRange(Duration.zero, _length)],
        ),
      ),
    );
  }

  @override
  Future<void> seekTo(int player, Duration position) async =>
      _positions[player] = position;

  @override
  Future<Duration> getPosition(int player) async =>
      _positions[player] ?? Duration.zero;

  /// The rest differs between versions of the plugin, so it is taken by name.
  @override
  dynamic noSuchMethod(Invocation call) {
    final dynamic first = call.positionalArguments.firstOrNull;
    switch (call.memberName) {
      case #create || #createWithOptions:
        final DataSource source =
            first is DataSource ? first : first.dataSource;
        final name = source.asset ?? source.uri?.split('?').first;
        // A file's folder differs from one launch to the next.
        _names.add(
          source.sourceType == DataSourceType.file
              ? name?.split('/').last
              : name,
        );
        return Future<int?>.value(_names.length - 1);
      case #buildView || #buildViewWithOptions:
        return SimulatedView(
          'Video',
          detail: _names[first is int ? first : first.playerId],
        );
      case #isAudioTrackSupportAvailable || #isVideoTrackSupportAvailable:
        return false;
      case #init || #dispose || #pause:
        return Future<Null>.value();
    }
    return '${call.memberName}'.contains('"set')
        ? Future<Null>.value()
        : super.noSuchMethod(call);
  }
}
