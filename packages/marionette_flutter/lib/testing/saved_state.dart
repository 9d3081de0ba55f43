/// Reads a file of `save_state` as the test runs, so that no test holds what
/// the app had stored.
library;

import 'dart:convert';
import 'dart:io';
import 'dart:typed_data';

import 'package:flutter_test/flutter_test.dart';

const _entryMark = 0x04034b50, _directoryMark = 0x02014b50, _deflated = 8;
const _headerSize = 30, _storage = 'storage/';

/// Fills [folder] with the storage in [state], which is a ZIP archive whose
/// entries each have their size in front.
void unpackState(File state, Directory folder) {
  if (!state.existsSync()) {
    fail('The flow starts from ${state.absolute.path}, which does not exist.');
  }
  Never refuse() =>
      fail('${state.path} is no state file from save_state, or is cut short.');
  final bytes = state.readAsBytesSync(), data = ByteData.sublistView(bytes);
  int short(int at) => data.getUint16(at, Endian.little);
  int long(int at) => data.getUint32(at, Endian.little);
  try {
    var at = 0;
    while (long(at) == _entryMark) {
      final nameEnd = at + _headerSize + short(at + 26);
      final start = nameEnd + short(at + 28), end = start + long(at + 18);
      final name = utf8.decode(bytes.sublist(at + _headerSize, nameEnd));
      if (name.split(RegExp(r'[/\\]')).contains('..')) refuse();
      final content = Uint8List.sublistView(bytes, start, end);
      final path = '${folder.path}/${name.replaceFirst(_storage, '')}';
      if (name.endsWith('/')) {
        Directory(path).createSync(recursive: true);
      } else if (name.startsWith(_storage)) {
        File(path)
          ..createSync(recursive: true)
          ..writeAsBytesSync(short(at + 8) == _deflated
              ? ZLibDecoder(raw: true).convert(content)
              : content);
      }
      at = end;
    }
    if (long(at) != _directoryMark) refuse();
  } on RangeError {
    refuse();
  } on FormatException {
    refuse();
  }
}
