import '../channels/plugin.dart';

const _available = 2;

/// Tasks are accepted, and never run.
Plugin backgroundFetch(PluginHost host) => Plugin(
      'background_fetch',
      channels: ['com.transistorsoft/flutter_background_fetch/methods'],
      methods: {
        ...answer(_available, ['configure', 'start', 'stop', 'status']),
        ...answer(true, ['registerHeadlessTask', 'scheduleTask']),
      },
    );
