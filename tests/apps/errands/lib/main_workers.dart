/// Keeps its data in a worker that blocks while it writes, as drift does, and
/// holds files and a process open.
library;

import 'dart:io';
import 'dart:isolate';

import 'package:flutter/material.dart';

import 'errands.dart';

const _write = Duration(milliseconds: 400);
const _gate = String.fromEnvironment('GATE');

var _handles = <Object>[];

void _serve(SendPort ready) {
  final requests = ReceivePort();
  ready.send(requests.sendPort);
  var rows = 0;
  requests.cast<(String, SendPort)>().listen((request) {
    if (request.$1 == 'exit') Isolate.exit();
    while (request.$1 == 'block' && !File(_gate).existsSync()) {
      sleep(_write);
    }
    sleep(_write);
    request.$2.send(++rows);
  });
}

int _compute() {
  sleep(_write);
  return 42;
}

Future<void> main() async {
  final ready = ReceivePort();
  await Isolate.spawn(_serve, ready.sendPort);
  final database = await ready.first as SendPort;
  Future<Object?> ask(String what) {
    final answer = ReceivePort();
    database.send((what, answer.sendPort));
    return answer.first;
  }

  final buttons = <String, Future<Object?> Function()>{
    'Save': () => ask('insert').then((_) => ask('select')),
    'Compute': () => Isolate.run(_compute),
    'Block': () => ask('block'),
    'Open': () async {
      _handles = [
        File('$_gate-sink').openWrite(),
        File('$_gate-random').openSync(mode: FileMode.write),
        File('$_gate-closed').openSync(mode: FileMode.write)..closeSync(),
        await Process.start('cat', ['-u']),
        await Process.run('echo', ['ended']),
      ];
      return _handles.length;
    },
    'Exit': () => ask('exit'),
  };
  runApp(
    MaterialApp(
      home: Column(
        children: [
          for (final MapEntry(key: name, value: run) in buttons.entries)
            TextButton(
              onPressed: () async => shown.value = '$name: ${await run()}',
              child: Text(name),
            ),
          ValueListenableBuilder(
            valueListenable: shown,
            builder: (_, text, _) => Text(text),
          ),
        ],
      ),
    ),
  );
}
