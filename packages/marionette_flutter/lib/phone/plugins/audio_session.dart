import '../channels/plugin.dart';

/// The app always gets the audio focus, and nothing else plays.
Plugin audioSession(PluginHost host) => Plugin(
      'audio_session',
      channels: [
        'com.ryanheise.audio_session',
        'com.ryanheise.android_audio_manager',
        'com.ryanheise.av_audio_session',
      ],
      methods: {
        ...answer(
            null, ['getConfiguration', 'setConfiguration', 'setCategory']),
        ...answer(
            true, ['requestAudioFocus', 'abandonAudioFocus', 'setActive']),
        ...answer(false, ['isMusicActive', 'isOtherAudioPlaying']),
        ...answer(const <Object>[], ['getDevices', 'getAvailableInputs']),
        'getCurrentRoute': (_) => {'inputs': <Object>[], 'outputs': <Object>[]},
      },
    );
