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

typedef _Name = ({int parent, int text});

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
  late final int _libraryCount, _libraryOffsets, _index;
  late final int _textEndsStart, _textsStart;

  /// Where each name begins in the file, and then where the last one ends.
  late final Uint32List _nameStarts;
  late final Uint32List _textEnds;
  final _addedTexts = <String>[];
  final _added = <(int, String), int>{};
  final _addedNames = <_Name>[];
  final _changed = <int, _Name>{};
  var _at = 0;

  /// How many names the compiler wrote. Those are all that can be read.
  int get length => _nameStarts.length - 1;

  /// The URIs of the libraries that this component defines.
  Iterable<String> get libraries => Iterable.generate(_libraryCount, (number) {
        _at = _data.getUint32(_libraryOffsets + 4 * number) + 1; // Its flags.
        _readUInt(); // The two parts of its language version.
        _readUInt();
        return textOf(_readUInt() - 1);
      });

  int parentOf(int name) {
    _at = _nameStarts[name];
    return _readUInt() - 1;
  }

  String textOf(int name) {
    _at = _nameStarts[name];
    _readUInt(); // Its parent.
    final number = _readUInt();
    final start = _textsStart + (number == 0 ? 0 : _textEnds[number - 1]);
    return utf8.decoder.convert(_bytes, start, _textsStart + _textEnds[number]);
  }

  /// Makes [name] stand for [path], which begins with a library's URI.
  void point(int name, List<String> path) =>
      _changed[name] = _addedNames[_add(path) - length];

  int _add(List<String> path) => path.fold(root, (parent, text) {
        return _added[(parent, text)] ??= _append(parent, text);
      });

  int _append(int parent, String text) {
    _addedNames.add(
      (parent: parent, text: _textEnds.length + _addedTexts.length),
    );
    _addedTexts.add(text);
    return length + _addedNames.length - 1;
  }

  /// The component with its changes, in pieces. Code keeps its offsets, since
  /// both tables come after it.
  List<Uint8List> toBytes() {
    if (_changed.isEmpty) return [_bytes];
    final names = _tableOfNames();
    final added = _addedTexts.map(utf8.encode).toList();
    var end = _textEnds.last;
    final shift = _aligned(_offset(_names) + names.length - _offset(_payloads));
    final pieces = [
      _part(0, _offset(_names)),
      names,
      Uint8List(_offset(_payloads) + shift - _offset(_names) - names.length),
      _part(_offset(_payloads), _offset(_strings)),
      _uInts([_textEnds.length + added.length]),
      _part(_textEndsStart, _textsStart),
      _uInts([for (final text in added) end += text.length]),
      _part(_textsStart, _textsStart + _textEnds.last),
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

  Uint8List _part(int start, int end) =>
      Uint8List.sublistView(_bytes, start, end);

  /// Flutter has over 100,000 names, so those that stay are copied in runs.
  Uint8List _tableOfNames() {
    final table = BytesBuilder(copy: false)
      ..add(_uInts([length + _addedNames.length]));
    void write(_Name name) => table.add(_uInts([name.parent + 1, name.text]));
    var copied = _nameStarts.first;
    for (final name in _changed.keys.toList()..sort()) {
      table.add(_part(copied, _nameStarts[name]));
      write(_changed[name]!);
      copied = _nameStarts[name + 1];
    }
    table.add(_part(copied, _nameStarts.last));
    _addedNames.forEach(write);
    return table.takeBytes();
  }

  void _readNames() {
    _at = _offset(_names);
    final starts = _nameStarts = Uint32List(_readUInt() + 1)..first = _at;
    for (var name = 1; name < starts.length; name++) {
      _readUInt();
      _readUInt();
      starts[name] = _at;
    }
  }

  void _readTexts() {
    _at = _offset(_strings);
    final ends = _textEnds = Uint32List(_readUInt());
    _textEndsStart = _at;
    for (var text = 0; text < ends.length; text++) {
      ends[text] = _readUInt();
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
