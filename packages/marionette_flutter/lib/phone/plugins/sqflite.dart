import 'dart:async';
import 'dart:isolate';

import '../channels/plugin.dart';
import '../sqlite/sqflite_server.dart';

/// Statements run in an isolate of their own, as they do on a phone's thread,
/// so that a slow one keeps neither the app nor us waiting.
Plugin sqflite(PluginHost host) {
  late final server = SqfliteServer(host.storage, host.sqliteLibrary);
  late final inbox = _start(server);
  return Plugin(
    'sqflite',
    channels: ['com.tekartik.sqflite'],
    methods: {
      for (final method in SqfliteServer.methods)
        method: (args) async => host.isUnderTest
            ? server.call(method, args as Map)
            : _ask(await inbox, method, args as Map),
      'getDatabasesPath': (_) => host.storage.folder('databases'),
      'getPlatformVersion': (_) => 'Simulated',
      'debug': (_) => const <String, Object>{},
      ...answer(null, ['options', 'debugMode']),
    },
  );
}

Future<SendPort> _start(SqfliteServer server) async {
  final greeting = ReceivePort();
  await Isolate.spawn(_serve, (server, greeting.sendPort),
      debugName: 'marionette sqflite');
  return await greeting.first as SendPort;
}

Future<Object?> _ask(
    SendPort inbox, String method, Map<Object?, Object?> args) async {
  final replies = ReceivePort();
  inbox.send((method, args, replies.sendPort));
  final (result, error) = await replies.first as (Object?, Object?);
  return error == null ? result : throw error;
}

void _serve((SqfliteServer, SendPort) start) {
  final (server, greeting) = start;
  final inbox =
      RawReceivePort(((String, Map<Object?, Object?>, SendPort) call) {
    final (method, args, replyTo) = call;
    try {
      replyTo.send((server.call(method, args), null));
    } on Object catch (error) {
      replyTo.send((null, error));
    }
  });
  greeting.send(inbox.sendPort);
}
