import '../channels/plugin.dart';

/// `open_link` sends its events.
Plugin appLinks(PluginHost host) => Plugin(
      'app_links',
      channels: ['com.llfbandit.app_links/'],
      streams: {'com.llfbandit.app_links/events': () => null},
      methods: answer(null, [
        'getInitialLink',
        'getLatestLink',
        'getInitialAppLink',
        'getLatestAppLink'
      ]),
    );
