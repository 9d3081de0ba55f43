import '../channels/plugin.dart';

/// Nothing has been downloaded. A download is left for a stub to answer.
Plugin downloader(PluginHost host) => Plugin(
      'flutter_downloader',
      channels: ['vn.hunghd/downloader'],
      methods: answer(const <Object>[], ['loadTasks', 'loadTasksWithRawQuery']),
    );
