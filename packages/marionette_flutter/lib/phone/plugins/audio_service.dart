import '../channels/plugin.dart';

const _updates = [
  ...['setState', 'setQueue', 'setMediaItem', 'setAndroidPlaybackInfo'],
  ...['notifyChildrenChanged', 'androidForceEnableMediaButtons'],
];

/// The app's handler runs as it does on a phone. There is no lock screen.
Plugin audioService(PluginHost host) => Plugin(
      'audio_service',
      channels: ['com.ryanheise.audio_service.'],
      quiet: {..._updates},
      methods: {
        'configure': (_) => const <String, Object>{},
        ...answer(null, [..._updates, 'stopService']),
      },
    );
