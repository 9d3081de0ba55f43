import '../channels/plugin.dart';
import '../conditions.dart';
import '../playback.dart';

const _prefix = 'com.ryanheise.just_audio.';
const _done = <String, Object>{};
const _settings =
    'setVolume setPitch setSkipSilence setShuffleMode setShuffleOrder '
    'setAutomaticallyWaitsToMinimizeStalling setPreferredPeakBitRate '
    'setCanUseNetworkResourcesForLiveStreamingWhilePaused '
    'setAllowsExternalPlayback setAndroidAudioAttributes audioEffectSetEnabled '
    'androidLoudnessEnhancerSetTargetGain androidEqualizerBandSetGain '
    'concatenatingMove';

/// Every source is a silent minute. A playlist plays in order.
Plugin justAudio(PluginHost host) {
  final players = <String, _Player>{};
  Object dispose(Iterable<Object?> ids) {
    for (final id in [...ids]) {
      players.remove(id)?.playback.change(plays: false);
    }
    return _done;
  }

  return Plugin(
    'just_audio',
    channels: [_prefix],
    quiet: {'listen', 'cancel', ..._settings.split(' ')},
    methodsOn: (channel) =>
        players[channel.split('${_prefix}methods.').last]?.methods ?? {},
    methods: {
      'init': (args) {
        players[args['id'] as String] = _Player(host, args['id'] as String);
        return null;
      },
      'disposePlayer': (args) => dispose([args['id']]),
      'disposeAllPlayers': (_) => dispose(players.keys),
      ...answer(null, ['listen', 'cancel']),
      ...answer(_done, [..._settings.split(' '), 'dispose', 'pause']),
      'androidEqualizerGetParameters': (_) => {
            'parameters': {
              'minDecibels': -15.0,
              'maxDecibels': 15.0,
              'bands': [
                for (final (index, hertz)
                    in [60, 230, 910, 3600, 14000].indexed)
                  {
                    'index': index,
                    'lowerFrequency': hertz / 2,
                    'centerFrequency': hertz / 1,
                    'upperFrequency': hertz * 1.5,
                    'gain': 0.0,
                  },
              ],
            },
          },
    },
  );
}

/// In the order of the package's `LoopModeMessage`.
enum _Loop { off, one, all }

class _Player {
  _Player(this._host, this._id);

  /// Of the package's `ProcessingStateMessage`.
  static const _idle = 0, _ready = 3, _completed = 4;

  final PluginHost _host;
  final String _id;
  late final playback = Playback(onEnd: _next, isUnderTest: _host.isUnderTest);
  var _loop = _Loop.off, _index = 0, _tracks = 0, _state = _idle;

  late final methods = <String, Handler>{
    'load': (args) {
      _tracks = _count([args['audioSource']]);
      _seek(args['initialIndex'] ?? 0, args['initialPosition']);
      return {'duration': Playback.length.inMicroseconds};
    },
    'seek': (args) => _seek(args['index'] ?? _index, args['position']),
    'play': (_) => _report(() => playback.change(plays: true)),
    'pause': (_) => _report(() => playback.change(plays: false)),
    'setSpeed': (args) =>
        _report(() => playback.change(speed: args['speed'] as double)),
    'setLoopMode': (args) =>
        _report(() => _loop = _Loop.values[args['loopMode'] as int]),
    'concatenatingInsertAll': (args) => _report(() {
          final added = _count(args['children']);
          if (_tracks > 0 && (args['index'] as int) <= _index) _index += added;
          _tracks += added;
        }),
    'concatenatingRemoveRange': (args) => _report(() {
          final (start, end) =
              (args['startIndex'] as int, args['endIndex'] as int);
          _tracks -= end - start;
          if (_index >= start) {
            _index = _index < end ? start : _index - (end - start);
          }
          if (_index >= _tracks) _index = 0;
        }),
  };

  static int _count(dynamic sources) => (sources as List).fold(0,
      (sum, it) => sum + (it['children'] == null ? 1 : _count(it['children'])));

  Object _seek(Object? index, Object? microseconds) => _report(() {
        _index = index! as int;
        _state = _ready;
        playback.change(
            position: Duration(microseconds: microseconds as int? ?? 0));
      });

  void _next() {
    if (_loop == _Loop.one) {
      _seek(_index, 0);
    } else if (_index + 1 < _tracks || (_loop == _Loop.all && _tracks > 0)) {
      _seek((_index + 1) % _tracks, 0);
    } else {
      _report(() => _state = _completed);
    }
  }

  /// Makes a [change], and tells the app how things then stand.
  Object _report(void Function() change) {
    change();
    if (_state == _idle) return _done;
    _host.emit('${_prefix}events.$_id', null, {
      'processingState': _state,
      'updateTime': Conditions.current.now.millisecondsSinceEpoch,
      'updatePosition': playback.position.inMicroseconds,
      'bufferedPosition': Playback.length.inMicroseconds,
      'duration': Playback.length.inMicroseconds,
      'currentIndex': _index,
    });
    return Future(() => _done); // The event must have gone through by then.
  }
}
