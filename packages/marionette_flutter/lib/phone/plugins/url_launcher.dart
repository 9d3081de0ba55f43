import '../channels/plugin.dart';

Plugin urlLauncher(PluginHost host) => Plugin(
      'url_launcher',
      channels: ['plugins.flutter.io/url_launcher'],
      methods: {
        'launch': (args) => Left('opened', args['url'] as String, true),
        'canLaunch': (_) => true,
        'closeWebView': (_) => null,
      },
    );
