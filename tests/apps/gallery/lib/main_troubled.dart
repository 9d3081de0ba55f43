/// An app that starts as one with plugins does where there are none.
library;

import 'package:flutter/services.dart';
import 'package:flutter/widgets.dart';

import 'plain/kit.dart';

void main() {
  WidgetsFlutterBinding.ensureInitialized();
  const MethodChannel('battery').invokeMethod<void>('level');
  const name = String.fromEnvironment('NAME');
  runApp(plainApp(const Text('Hello $name, $appFlavor')));
}
