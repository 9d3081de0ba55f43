import '../channels/plugin.dart';

/// It keeps the widgets' data. No widget is on the home screen.
Plugin homeWidget(PluginHost host) {
  late final data = host.storage.store('home_widget');
  return Plugin(
    'home_widget',
    channels: ['home_widget'],
    streams: {'home_widget/updates': () => null},
    methods: {
      'saveWidgetData': (args) {
        data.setAll({args['id'] as String: args['data']});
        return true;
      },
      'getWidgetData': (args) =>
          data[args['id'] as String] ?? args['defaultValue'],
      'getInstalledWidgets': (_) => const <Object>[],
      'isRequestPinWidgetSupported': (_) => false,
      ...answer(true,
          ['updateWidget', 'setAppGroupId', 'registerBackgroundCallback']),
      ...answer(null, [
        'initiallyLaunchedFromHomeWidget',
        'initiallyLaunchedFromHomeWidgetConfigure',
      ]),
    },
  );
}
