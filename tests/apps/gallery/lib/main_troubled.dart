/// An app that starts as one with plugins does where there are none, and
/// perhaps as slowly as on an emulator.
library;

import 'dart:io';

import 'package:flutter/services.dart';
import 'package:flutter/widgets.dart';

import 'plain/kit.dart';

void main() {
  sleep(const Duration(seconds: int.fromEnvironment('BLOCK')));
  WidgetsFlutterBinding.ensureInitialized();
  const MethodChannel('battery').invokeMethod<int>('level').then(print);
  const name = String.fromEnvironment('NAME');
  runApp(plainApp(const Text('Hello $name, $appFlavor')));
}
