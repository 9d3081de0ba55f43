/// The files that a person chooses in a simulated picker.
library;

import 'dart:convert';
import 'dart:io';

import 'storage.dart';

/// A picture if [extension] is a picture's, a video with no frames for mp4, and
/// otherwise a line of text.
File pickedFile(Storage storage, String extension) {
  final plain = extension.replaceAll(RegExp(r'\W'), '');
  return File('${storage.folder('picked')}/picked.$plain')
    ..writeAsBytesSync(switch (plain.toLowerCase()) {
      'jpg' || 'jpeg' => base64Decode(_jpeg),
      'png' || 'gif' || 'webp' || 'bmp' => base64Decode(_png),
      'mp4' => latin1.encode('\x00\x00\x00\x14ftypisom\x00\x00\x00\x00mp41'),
      _ => utf8.encode('A file that the simulated phone picked.\n'),
    });
}

/// A gradient of 160 by 120 pixels.
const _jpeg =
    '/9j/4AAQSkZJRgABAQAAAQABAAD/2wBDABQODxIPDRQSEBIXFRQYHjIhHhwcHj0sLiQySUBM'
    'S0dARkVQWnNiUFVtVkVGZIhlbXd7gYKBTmCNl4x9lnN+gXz/2wBDARUXFx4aHjshITt8U0ZT'
    'fHx8fHx8fHx8fHx8fHx8fHx8fHx8fHx8fHx8fHx8fHx8fHx8fHx8fHx8fHx8fHx8fHz/wAAR'
    'CAB4AKADASIAAhEBAxEB/8QAFwABAQEBAAAAAAAAAAAAAAAAAAECA//EABUQAQEAAAAAAAAA'
    'AAAAAAAAAAAR/8QAFwEBAQEBAAAAAAAAAAAAAAAAAAMEAv/EABYRAQEBAAAAAAAAAAAAAAAA'
    'AAAREv/aAAwDAQACEQMRAD8A7CwjfWCILCFIgsIUiCwhSILCFIgsIUiCwhSILCFIgsIUiCwh'
    'SNCiOlIgoaIgoaIgoaIgoaIgoaIgoaIgoaIgoaIgoaI1CLCI1SJCLCFIkIsIUiQiwhSJCLCF'
    'IkIsIUiQiwhSJCLCFIkIsIUiQiwhSLCNQiWlIzCNQhojMI1CGiMwjUIaIzCNQhojMI1CGiMw'
    'jUIaIzCNQhojMI1CGiMwjUIaIsI1CI6UjMI1CGiMwjUIaIzCNQhojMI1CGiMwjUIaIzCNQho'
    'jMI1CGiMwjUIaIzCNQhoiwiwiOlIkIsIaIkIsIaIkIsIaIkIsIaIkIsIaIkIsIaIkIsIaIkI'
    'sIaIkIsIaI1CLCI1SJCLCFIkIsIUiQiwhSJCLCFIkIsIUiQiwhSJCLCFIkIsIUiQiwhSNQgJ'
    '12QgFCEAoQgFCEAoQgFCEAoQgFCEAoQgFH//2Q==';
const _png =
    'iVBORw0KGgoAAAANSUhEUgAAAKAAAAB4BAMAAACHjORcAAAAJFBMVEXsv1PhvVzXu2XMuG7B'
    'tni2tIGosI6YrZyOqqZ/p7Jso8RYn9Xe6UQJAAAAVUlEQVR42u3UQQ0AIAwDwI1gAP9SEIWF'
    'mSBAwlXAPUpHztibFkAgEHgC7EuHQCDQbwMEAt0y0LB1CAS6FCDQ6QGBhg20Qx0CDdujfAfm'
    '0CHwPijyQgpzCQokf/kMlAAAAABJRU5ErkJggg==';
