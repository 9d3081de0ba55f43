import '../channels/plugin.dart';

/// With no accent colour of the system's, the app keeps its own.
Plugin systemTheme(PluginHost host) => Plugin(
      'system_theme',
      channels: ['system_theme'],
      methods: answer(null, ['SystemTheme.accentColor']),
    );
