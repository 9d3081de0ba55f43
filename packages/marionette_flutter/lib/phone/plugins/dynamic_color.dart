import '../channels/plugin.dart';

/// A phone that takes no colours from its wallpaper, so the app has its own.
Plugin dynamicColor(PluginHost host) => Plugin(
      'dynamic_color',
      channels: ['io.material.plugins/dynamic_color'],
      methods: answer(null, ['getCorePalette', 'getAccentColor']),
    );
