import 'dart:convert';
import 'dart:io';

import '../channels/plugin.dart';

Plugin openFilex(PluginHost host) => Plugin(
      'open_filex',
      channels: ['open_file'],
      methods: {
        'open_file': (args) {
          final file = File('${args['file_path']}');
          return file.existsSync()
              ? Left('opened', file.uri.pathSegments.last,
                  jsonEncode({'type': 0, 'message': 'done'}))
              : jsonEncode({'type': -2, 'message': 'The file does not exist.'});
        },
      },
    );
