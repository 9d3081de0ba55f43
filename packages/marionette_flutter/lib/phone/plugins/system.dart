import '../channels/plugin.dart';

/// The clipboard, and an app's wish to close.
Plugin system(PluginHost host) {
  late final clipboard = host.storage.store('clipboard');
  return Plugin(
    'clipboard',
    channels: ['flutter/platform'],
    quiet: {'Clipboard.hasStrings'},
    methods: {
      'Clipboard.setData': (args) =>
          Left('copied', (clipboard['text'] = args['text']) as String? ?? ''),
      'Clipboard.getData': (_) =>
          clipboard['text'] == null ? null : {'text': clipboard['text']},
      'Clipboard.hasStrings': (_) => {'value': (clipboard['text'] ?? '') != ''},
      'SystemNavigator.pop': (_) => const Left('closed', ''),
    },
  );
}
