import '../channels/plugin.dart';

Left _share(dynamic args) {
  final files = (args['paths'] as List? ?? [])
      .map((path) => '$path'.split(RegExp(r'[/\\]')).last);
  final parts = [args['subject'], args['text'], args['uri'], ...files];
  return Left(
      'shared',
      parts.where((part) => part != null && part != '').join(' · '),
      'simulated');
}

Plugin share(PluginHost host) => Plugin(
      'share_plus',
      channels: ['dev.fluttercommunity.plus/share'],
      methods: {
        for (final what in [
          '',
          'Uri',
          'Files',
          'WithResult',
          'FilesWithResult'
        ])
          'share$what': _share,
      },
    );
