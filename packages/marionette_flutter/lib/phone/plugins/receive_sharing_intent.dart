import 'dart:convert';

import '../channels/plugin.dart';
import '../launch_cause.dart';

const _name = 'receive_sharing_intent';

/// Nothing is shared with the app but the text that `stub_plugin` sends.
Plugin receiveSharingIntent(PluginHost host) {
  final cause = LaunchCause(host, _name);
  return Plugin(
    _name,
    channels: ['$_name/'],
    streams: {
      for (final kind in ['media', 'text']) '$_name/events-$kind': () => null,
    },
    methods: {
      'getInitialMedia': (_) => cause.take(),
      ...answer(null, ['getInitialText', 'reset']),
    },
    events: {
      'share': (event) {
        event.requireFields({'text': String});
        final shared = {
          'path': event['text'] ?? (throw const BadEvent('it needs text')),
          'type': 'text',
          'mimeType': 'text/plain',
        };
        return cause.send('$_name/events-media', null, jsonEncode([shared]));
      },
    },
  );
}
