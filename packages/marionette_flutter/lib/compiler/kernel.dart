/// The table of names in a kernel file, as `pkg/kernel/binary.md` lays it out.
///
/// Compiled code refers to each class and member through this table, so that
/// changing an entry changes what all of that code calls. Nothing else in the
/// file is read.
library;

import 'dart:convert';
import 'dart:math';
import 'dart:typed_data';

/// A kernel file is a run of components, usually one for each package.
List<Component> componentsOf(Uint8List file) {
  final components = <Component>[];
  for (var end = file.length; end > 0;) {
    final start = end - ByteData.sublistView(file).getUint32(end - 4);
    components.add(Component._(Uint8List.sublistView(file, start, end)));
    end = start;
  }
  return components.reversed.toList();
}

/// A name is a text under a parent: `dart:io`, `File`, `@methods`, `delete`.
class Component {
  Component._(this._bytes) : _data = ByteData.sublistView(_bytes) {
    if (_data.getUint32(0) != 0x90ABCDEF) {
      throw const FormatException('The compiler wrote no kernel file.');
    }
    _libraryCount = _data.getUint32(_bytes.length - 8);
    _libraryOffsets = _bytes.length - 8 - 4 * (_libraryCount + 1);
    // Before Dart 3.8 the index had a tenth field.
    _index = [9, 10].map((fields) => _libraryOffsets - 4 * fields).firstWhere(
          (start) =>
              (start - _data.getUint32(start + 4 * _indexStart)) >>> 3 == 0,
          orElse: () => throw FormatException(
            'Version ${_data.getUint32(4)} of the kernel format is unknown.',
          ),
        );
    _readNames();
    _readTexts();
  }

  /// The places in the index of the sections' offsets.
  static const _names = 3, _payloads = 4, _strings = 6, _indexStart = 7;

  /// The parent of a library's name.
  static const root = -1;

  final Uint8List _bytes;
  final ByteData _data;
  late final int _libraryCount, _libraryOffsets, _index, _textsStart;
  final _parents = <int>[], _textOfName = <int>[], _textEnds = <int>[];
  final _addedTexts = <String>[];
  final _added = <(int, String), int>{};
  var _at = 0, _isChanged = false;

  int get length => _parents.length;

  /// The URIs of the libraries that this component defines.
  Iterable<String> get libraries => Iterable.generate(_libraryCount, (number) {
        _at = _data.getUint32(_libraryOffsets + 4 * number) + 1; // Its flags.
        _readUInt(); // The two parts of its language version.
        _readUInt();
        return textOf(_readUInt() - 1);
      });

  int parentOf(int name) => _parents[name];

  String textOf(int name) {
    final number = _textOfName[name];
    if (number >= _textEnds.length) {
      return _addedTexts[number - _textEnds.length];
    }
    final start = _textsStart + (number == 0 ? 0 : _textEnds[number - 1]);
    return utf8.decoder.convert(_bytes, start, _textsStart + _textEnds[number]);
  }

  /// Makes [name] stand for [path], which begins with a library's URI.
  void point(int name, List<String> path) {
    final target = _add(path);
    _parents[name] = _parents[target];
    _textOfName[name] = _textOfName[target];
  }

  int _add(List<String> path) => path.fold(root, (parent, text) {
        return _added[(parent, text)] ??= _append(parent, text);
      });

  int _append(int parent, String text) {
    _isChanged = true;
    _parents.add(parent);
    _textOfName.add(_textEnds.length + _addedTexts.length);
    _addedTexts.add(text);
    return _parents.length - 1;
  }

  /// The component with its changes, in pieces. Code keeps its offsets, since
  /// both tables come after it.
  List<Uint8List> toBytes() {
    if (!_isChanged) return [_bytes];
    final names = _uInts([
      length,
      for (var name = 0; name < length; name++) ...[
        _parents[name] + 1,
        _textOfName[name],
      ],
    ]);
    final added = _addedTexts.map(utf8.encode).toList();
    var end = _textEnds.last;
    final ends = [..._textEnds, for (final text in added) end += text.length];
    final shift = _aligned(_offset(_names) + names.length - _offset(_payloads));
    final pieces = [
      Uint8List.sublistView(_bytes, 0, _offset(_names)),
      names,
      Uint8List(_offset(_payloads) + shift - _offset(_names) - names.length),
      Uint8List.sublistView(_bytes, _offset(_payloads), _offset(_strings)),
      _uInts([ends.length, ...ends]),
      Uint8List.sublistView(_bytes, _textsStart, _textsStart + _textEnds.last),
      ...added,
    ];
    final indexStart = pieces.fold(0, (sum, piece) => sum + piece.length);
    final index = _bytes.sublist(_index);
    final size = _aligned(indexStart + index.length);
    final fields = ByteData.sublistView(index)
      ..setUint32(4 * _indexStart, indexStart)
      ..setUint32(index.length - 4, size);
    for (var section = _payloads; section <= _strings; section++) {
      fields.setUint32(4 * section, _offset(section) + shift);
    }
    return [...pieces, Uint8List(size - indexStart - index.length), index];
  }

  static int _aligned(int size) => (max(0, size) + 7) & ~7;

  int _offset(int section) => _data.getUint32(_index + 4 * section);

  void _readNames() {
    _at = _offset(_names);
    for (var left = _readUInt(); left > 0; left--) {
      _parents.add(_readUInt() - 1);
      _textOfName.add(_readUInt());
    }
  }

  void _readTexts() {
    _at = _offset(_strings);
    for (var left = _readUInt(); left > 0; left--) {
      _textEnds.add(_readUInt());
    }
    _textsStart = _at;
  }

  /// The first two bits say whether a number has one, two or four bytes.
  int _readUInt() {
    final first = _bytes[_at++];
    if (first < 0x80) return first;
    if (first < 0xC0) return (first & 0x3F) << 8 | _bytes[_at++];
    _at += 3;
    return _data.getUint32(_at - 4) & 0x3FFFFFFF;
  }

  static Uint8List _uInts(List<int> numbers) {
    final data = ByteData(4 * numbers.length);
    var at = 0;
    for (final number in numbers) {
      if (number < 0x80) {
        data.setUint8(at++, number);
      } else if (number < 0x4000) {
        data.setUint16(at, number | 0x8000);
        at += 2;
      } else {
        data.setUint32(at, number | 0xC0000000);
        at += 4;
      }
    }
    return Uint8List.sublistView(data, 0, at);
  }
}
