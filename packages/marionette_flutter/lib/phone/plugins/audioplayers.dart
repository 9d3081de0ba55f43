import '../channels/plugin.dart';
import '../playback.dart';

const _channel = 'xyz.luan/audioplayers';

/// Every source is a silent minute.
Plugin audioplayers(PluginHost host) {
  final players = <Object?, _Player>{};
  _Player of(dynamic args) =>
      players[args['playerId']] ??= _Player(host, '${args['playerId']}');
  Handler does(void Function(_Player player, dynamic args) act) => (args) {
        act(of(args), args);
        return null;
      };
  return Plugin(
    'audioplayers',
    channels: [_channel],
    quiet: {'getCurrentPosition', 'getDuration', 'listen', 'cancel'},
    methods: {
      for (final method in ['setSourceUrl', 'setSourceBytes'])
        method: does((it, _) => it
          ..playback.change(position: Duration.zero)
          ..send('onDuration', Playback.length.inMilliseconds)
          ..send('onPrepared', true)),
      'resume': does((it, _) => it.playback.change(plays: true)),
      'pause': does((it, _) => it.playback.change(plays: false)),
      for (final method in ['stop', 'release', 'dispose'])
        method: does((it, _) =>
            it.playback.change(plays: false, position: Duration.zero)),
      'seek': does((it, args) => it
        ..playback
            .change(position: Duration(milliseconds: args['position'] as int))
        ..send('onSeekComplete')),
      'setPlaybackRate': does((it, args) =>
          it.playback.change(speed: args['playbackRate'] as double)),
      'setReleaseMode': does(
          (it, args) => it.loops = args['releaseMode'] == 'ReleaseMode.loop'),
      'getDuration': (_) => Playback.length.inMilliseconds,
      'getCurrentPosition': (args) => of(args).playback.position.inMilliseconds,
      ...answer(null, [
        ...['init', 'create', 'listen', 'cancel', 'setAudioContext'],
        ...['setVolume', 'setBalance', 'setPlayerMode'],
      ]),
    },
  );
}

class _Player {
  _Player(this._host, this._id);

  final PluginHost _host;
  final String _id;
  bool loops = false;

  late final Playback playback = Playback(
    isUnderTest: _host.isUnderTest,
    onEnd: () {
      playback.change(plays: loops, position: Duration.zero);
      if (!loops) send('onComplete');
    },
  );

  void send(String event, [Object? value]) => _host.emit(
      '$_channel/events/$_id', null, {'event': 'audio.$event', 'value': value});
}
