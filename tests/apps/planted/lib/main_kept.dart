/// It stays signed in over a restart, and only then shows its fault.
library;

import 'package:flutter/material.dart';
import 'package:flutter/services.dart';

import 'backend.dart';

const _stored = MethodChannel('plugins.flutter.io/shared_preferences');

Future<void> main() async {
  WidgetsFlutterBinding.ensureInitialized();
  final stored = await _stored.invokeMapMethod<String, Object?>('getAll');
  final buttons = <String, VoidCallback>{
    if (stored!.isEmpty)
      'Sign in': () =>
          _stored.invokeMethod('setBool', {'key': 'flutter.in', 'value': true})
    else ...{
      'Break': () => throw StateError('signed in'),
      'Send': () => quotaStatus().then((_) => upload()).catchError((_) {}),
    },
  };
  runApp(
    MaterialApp(
      home: Column(
        children: [
          for (final MapEntry(:key, :value) in buttons.entries)
            TextButton(onPressed: value, child: Text(key)),
        ],
      ),
    ),
  );
}
