import 'package:flutter/material.dart';

import 'all_checks.dart'; // The tests write it.
import 'support.dart';

final _result = ValueNotifier('');
final _name = TextEditingController();

Future<String> _outcome(Future<Object?> Function() check) async {
  try {
    return '${await check() ?? 'passed'}';
  } catch (error, stack) {
    final place = RegExp(r'/checks/\w+\.dart:\d+').allMatches('$stack');
    return 'failed at ${place.map((it) => it[0]).lastOrNull}: $error';
  }
}

Future<void> _run() async {
  FocusManager.instance.primaryFocus?.unfocus();
  final [package, ...name] = _name.text.split(' ');
  _result.value = heard.value = '';
  view.value = null;
  _result.value =
      'Result: ${await _outcome(allChecks[package]![name.join()]!)}';
}

Future<void> main() async {
  WidgetsFlutterBinding.ensureInitialized();
  await allChecks['firebase_core']?['initialize']!();
  final began = [
    for (final MapEntry(key: package, value: checks) in allChecks.entries)
      if (checks['start'] case final start?)
        '$package began with ${await _outcome(start)}',
  ];
  const small = TextStyle(fontSize: 10);
  runApp(
    MaterialApp(
      home: Scaffold(
        body: SafeArea(
          child: ListenableBuilder(
            listenable: Listenable.merge([_result, heard, view]),
            builder: (context, _) => ListView(
              children: [
                TextField(key: const Key('check'), controller: _name),
                const TextButton(onPressed: _run, child: Text('Run')),
                for (final line in [_result.value, heard.value, ...began])
                  Text(line, style: small),
                SizedBox(height: 100, child: view.value),
              ],
            ),
          ),
        ),
      ),
    ),
  );
}
