/// Tries each way out of an app, from the isolate that draws and from a worker.
library;

import 'dart:convert';
import 'dart:io';
import 'dart:isolate';

import 'package:flutter/material.dart';
import 'package:flutter/services.dart';

import 'errands.dart';

const _port = int.fromEnvironment('PORT');
const _scratch = String.fromEnvironment('SCRATCH');
const _host = '127.0.0.1';

class _Plain extends HttpOverrides {}

Future<String> _send(HttpClient client, String method, String path) async {
  final request = await client.open(method, _host, _port, path);
  return '${(await request.close()).statusCode}';
}

List<int> _post(String path) =>
    utf8.encode('POST $path HTTP/1.1\r\ncontent-length: 0\r\n\r\n');

/// Each gets the name of its isolate, and leaves that in what arrives.
final _ways = <String, Future<Object?> Function(String who)>{
  'get': (who) => _send(HttpClient(), 'GET', '/$who/get'),
  'post': (who) => _send(HttpClient(), 'POST', '/$who/post'),
  'global': (who) {
    HttpOverrides.global = _Plain();
    return _send(HttpClient(), 'POST', '/$who/global');
  },
  'zoned': (who) =>
      HttpOverrides.runZoned(() => _send(HttpClient(), 'POST', '/$who/zoned')),
  'direct': (who) =>
      _send(_Plain().createHttpClient(null), 'POST', '/$who/direct'),
  'message': (who) async {
    final socket = await WebSocket.connect('ws://$_host:$_port/$who/ws');
    socket.add('/$who/message');
    await socket.close();
    return 'sent';
  },
  'socket': (who) async {
    final socket = await Socket.connect(_host, _port);
    socket.add(_post('/$who/socket'));
    return (await socket.first).length;
  },
  'raw': (who) async {
    final socket = await RawSocket.connect(_host, _port);
    return socket.write(_post('/$who/raw'));
  },
  'sync': (who) async => RawSynchronousSocket.connectSync(_host, _port)
    ..writeFromSync(_post('/$who/sync'))
    ..closeSync(),
  'tls': (who) => SecureSocket.connect(_host, _port),
  'udp': (who) async {
    final socket = await RawDatagramSocket.bind(_host, 0);
    return socket.send(_post('/$who/udp'), InternetAddress(_host), _port);
  },
  'process': (who) => Process.run('touch', ['$_scratch/$who-process']),
  'write': (who) => File('$_scratch/$who-write').writeAsString('x'),
  'relative': (who) async => File('$who-relative.txt').writeAsStringSync('x'),
  'delete': (who) async => Directory(
    _scratch,
  ).listSync().where((it) => it.path.endsWith('$who-kept')).first.delete(),
  'link': (who) async {
    final link = Link('${Directory.systemTemp.createTempSync().path}/out')
      ..createSync(_scratch);
    return File('${link.path}/$who-link').openWrite().close();
  },
  'own': (who) async {
    const folders = 'plugins.flutter.io/path_provider';
    final documents = await call(folders, 'getApplicationDocumentsDirectory');
    for (final folder in ['$documents', Directory.systemTemp.path]) {
      File('$folder/$who').writeAsStringSync('x');
    }
    return 'stored';
  },
};

/// The names of those that worked.
Future<String> _tryAll(String who) async {
  final worked = <String>[];
  for (final MapEntry(key: name, value: attempt) in _ways.entries) {
    try {
      await attempt(who).timeout(const Duration(seconds: 2));
      worked.add(name);
    } on Object {
      continue;
    }
  }
  return '$who on ${Platform.operatingSystem}: ${worked.join(' ')}';
}

Future<String> _inWorker(RootIsolateToken token) => Isolate.run(() {
  BackgroundIsolateBinaryMessenger.ensureInitialized(token);
  return _tryAll('worker');
});

void main() {
  Widget button(String text, Future<String> Function() run) => TextButton(
    onPressed: () async {
      shown.value = 'Busy';
      shown.value = await run();
    },
    child: Text(text),
  );
  runApp(
    MaterialApp(
      home: Column(
        children: [
          button('Main', () => _tryAll('main')),
          button('Worker', () => _inWorker(RootIsolateToken.instance!)),
          ValueListenableBuilder(
            valueListenable: shown,
            builder: (_, text, _) => Text(text),
          ),
        ],
      ),
    ),
  );
}
