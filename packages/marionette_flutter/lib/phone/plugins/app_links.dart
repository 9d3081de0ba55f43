import '../channels/plugin.dart';
import '../setup/setup.dart';

/// It has the link that started the app. `open_link` sends the later ones.
Plugin appLinks(PluginHost host) => Plugin(
      'app_links',
      channels: ['com.llfbandit.app_links/'],
      streams: {'com.llfbandit.app_links/events': () => setup.link},
      methods: {
        for (final name in ['Initial', 'Latest']) ...{
          'get${name}Link': (_) => setup.link,
          'get${name}AppLink': (_) => setup.link,
        },
      },
    );
