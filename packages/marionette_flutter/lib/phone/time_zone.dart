/// The time zone, which the VM takes from the C library.
library;

import 'dart:ffi';
import 'dart:io';

import 'conditions.dart';
import 'native_memory.dart';

final _libc = DynamicLibrary.process();

/// Puts the IANA [zone], or else the host's, in force for the whole process.
/// Windows has no such names, and the server refuses them there.
void setTimeZone(String? zone) {
  if (Platform.isWindows) return;
  // The process outlasts a restart, so only the server knows what it began with.
  // A test has no server, and its environment is as it was first read.
  final wanted = zone ??
      Platform.environment[phoneFolder == null ? 'TZ' : 'MARIONETTE_HOST_TZ'];
  final name = nativeText('TZ'), value = nativeText(wanted ?? '');
  if (wanted == null) {
    _libc.lookupFunction<Int32 Function(Pointer<Uint8>),
        int Function(Pointer<Uint8>)>('unsetenv')(name);
  } else {
    _libc.lookupFunction<
        Int32 Function(Pointer<Uint8>, Pointer<Uint8>, Int32),
        int Function(
            Pointer<Uint8>, Pointer<Uint8>, int)>('setenv')(name, value, 1);
  }
  _libc.lookupFunction<Void Function(), void Function()>('tzset')();
  [name, value].forEach(freeNative);
}
