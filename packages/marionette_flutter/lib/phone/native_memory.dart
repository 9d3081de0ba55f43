/// Memory for calls of C functions. An app need not have package:ffi.
library;

import 'dart:convert';
import 'dart:ffi';
import 'dart:io';

final _libc = Platform.isWindows
    ? DynamicLibrary.open('msvcrt.dll')
    : DynamicLibrary.process();
final _malloc = _libc.lookupFunction<Pointer<Uint8> Function(Size),
    Pointer<Uint8> Function(int)>('malloc');
final freeNative = _libc.lookupFunction<Void Function(Pointer<Uint8>),
    void Function(Pointer<Uint8>)>('free');

/// A copy of [bytes] with a zero after it, for [freeNative].
Pointer<Uint8> nativeBytes(List<int> bytes) {
  final memory = _malloc(bytes.length + 1);
  memory.asTypedList(bytes.length + 1)
    ..setAll(0, bytes)
    ..last = 0;
  return memory;
}

Pointer<Uint8> nativeText(String text) => nativeBytes(utf8.encode(text));

/// The text at [memory], of [length] bytes or up to a zero.
String textAt(Pointer<Uint8> memory, [int? length]) {
  var end = length ?? 0;
  while (length == null && memory[end] != 0) {
    end++;
  }
  return end == 0
      ? ''
      : utf8.decode(memory.asTypedList(end), allowMalformed: true);
}
