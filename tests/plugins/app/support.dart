import 'dart:async';
import 'dart:convert';
import 'dart:isolate';

import 'package:flutter/services.dart';
import 'package:flutter/widgets.dart';

/// A file's checks, by name. The one named `''` uses the package in the usual
/// way, and `start` runs in `main`. One that returns null has passed.
typedef Checks = Map<String, Future<Object?> Function()>;

/// What a listener last heard, and the widget of a check that has one.
final heard = ValueNotifier('');
final view = ValueNotifier<Widget?>(null);

void same(Object? actual, Object? expected) {
  String text(Object? it) => jsonEncode(it, toEncodable: (it) => '$it');
  if (text(actual) != text(expected)) throw '$actual is not $expected';
}

/// The `code` of what [call] throws.
Future<String> codeOf(Future<Object?> Function() call) async {
  try {
    return 'no error, but ${await call()}';
  } on Exception catch (error) {
    return '${(error as dynamic).code}';
  }
}

Future<void> until(bool Function() isSo) async {
  for (var tries = 0; !isSo(); tries++) {
    if (tries == 1000) throw 'it did not come to pass';
    await Future<void>.delayed(const Duration(milliseconds: 10));
  }
}

Future<T> inWorker<T>(Future<T> Function() work) {
  final token = RootIsolateToken.instance!;
  return Isolate.run(() {
    BackgroundIsolateBinaryMessenger.ensureInitialized(token);
    return work();
  });
}
