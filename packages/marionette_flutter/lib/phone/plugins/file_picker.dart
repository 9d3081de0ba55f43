import 'dart:io';

import '../channels/plugin.dart';
import '../picked_files.dart';

const _channel = 'miguelruivo.flutter.plugins.filepicker';

/// A call's method is the kind of file that is wanted.
const _extensions = {
  'any': 'txt',
  'custom': 'txt',
  'image': 'jpg',
  'media': 'jpg',
  'video': 'mp4'
};

/// A person always chooses a small file of ours.
Plugin filePicker(PluginHost host) => Plugin(
      'file_picker',
      channels: [_channel],
      streams: {'${_channel}event': () => null},
      methods: {
        for (final MapEntry(key: kind, value: usual) in _extensions.entries)
          kind: (args) {
            final allowed = (args['allowedExtensions'] as List?)?.firstOrNull;
            final file = pickedFile(host.storage, '${allowed ?? usual}');
            return [
              {
                'name': file.uri.pathSegments.last,
                'path': file.path,
                'size': file.lengthSync(),
                'bytes':
                    args['withData'] == true ? file.readAsBytesSync() : null,
              },
            ];
          },
        'dir': (_) => host.storage.folder('picked'),
        'save': (args) {
          final name =
              '${args['fileName'] ?? 'saved'}'.split(RegExp(r'[/\\]')).last;
          final file = File('${host.storage.folder('downloads')}/$name');
          return (file..writeAsBytesSync((args['bytes'] as List? ?? []).cast()))
              .path;
        },
        'clear': (_) => true,
      },
    );
