import 'dart:async';
import 'dart:io';

import 'package:flutter/services.dart';
import 'package:flutter_test/flutter_test.dart';
import 'package:marionette_flutter/phone/channels/channels.dart';
import 'package:marionette_flutter/phone/channels/messages.dart';
import 'package:marionette_flutter/phone/channels/plugin.dart';
import 'package:marionette_flutter/phone/network/routing.dart';
import 'package:marionette_flutter/phone/setup/setup.dart';
import 'package:marionette_flutter/phone/sqlite/sqflite_server.dart';
import 'package:marionette_flutter/phone/storage.dart';
import 'package:marionette_flutter/phone/timers.dart';
import 'package:marionette_flutter/src/protocol/journal.dart';

/// Each stub's id is its place in [stubs].
void stub(List<Map<String, Object?>> stubs) => setup = Setup()
  ..change({
    'requests': [
      for (final (id, stub) in stubs.indexed) {'id': id, ...stub},
    ],
  });

Future<Object?> route(String url,
        {String method = 'GET', String? body}) async =>
    switch (await routeRequest(method, Uri.parse(url), body: body)) {
      Answer(:final stub) => stub.id,
      Fail(:final reason) => reason,
      NeedsBody() => 'needs its body',
      PassOn() => 'real',
    };

Directory scratch() {
  final folder = Directory.systemTemp.createTempSync();
  addTearDown(() => folder.deleteSync(recursive: true));
  return folder;
}

void main() {
  group('routing', () {
    test('a URL matches however it is escaped', () async {
      for (final (pattern, url) in [
        ('*/search?q=green tea', 'https://a.test/search?q=green+tea'),
        ('*/search?q=green tea', 'https://a.test/search?q=green%20tea'),
        ('https://a.test/?ids[]=1|2', 'https://a.test/?ids%5B%5D=1%7C2'),
        ('https://a.test/a%2fb/%7Eada', 'https://a.test/a%2Fb/~ada'),
      ]) {
        stub([
          {'url': pattern},
        ]);
        expect(await route(url), 0, reason: url);
        expect(await route('https://a.test/other'), 'real');
      }
    });

    test('the stub that fits the whole path wins', () async {
      stub([
        {'url': '*/admin/users'},
        {'url': '*/users'},
      ]);
      expect(await route('https://a.test/admin/users'), 0);
      expect(await route('https://a.test/users'), 1);
      expect(await route('https://a.test/v2/users'), 1);
    });

    test('a body is waited for, and its fields decide', () async {
      stub([
        {'url': '*/q'},
        {
          'url': '*/q',
          'request_body': {'name': 'T*'},
        },
      ]);
      expect(await route('https://a.test/q'), 'needs its body');
      expect(await route('https://a.test/q', body: '{"name":"Tea","n":1}'), 1);
      expect(await route('https://a.test/q', body: '{"name":"Jam"}'), 0);
    });

    test('a recorded request stands for no other', () async {
      stub([
        for (final query in ['select=*', 'key=[hidden]'])
          {'url': 'https://a.test/?$query', 'recorded': true},
        {
          'url': 'https://a.test/q',
          'recorded': true,
          'request_body': '{"a":{}}'
        },
      ]);
      expect(await route('https://a.test/?select=%2A'), 0);
      expect(await route('https://a.test/?select=name'), 'real');
      expect(await route('https://a.test/?key=K'), 1);
      expect(await route('https://a.test/?key=K&page=2'), 'real');
      expect(await route('https://a.test/q', body: '{"a": {}}'), 2);
      expect(await route('https://a.test/q', body: '{"a":{"b":1}}'), 'real');
    });

    test('a stub that is used up cuts no connection', () {
      stub([
        {'url': '*', 'method': 'WRITES', 'fail': 'offline', 'times': 1}
      ]);
      expect(socketFailure('tcp://a.test:1', counts: false), isNull);
    });

    test('a strict recording lets out only what passes through', () async {
      stub([
        {'url': 'https://a.test/a', 'recorded': true, 'strict': true},
        {'url': '*/b', 'pass_through': true},
      ]);
      expect(await route('https://a.test/a'), 0);
      expect(await route('https://a.test/a?page=2'), 'unrecorded');
      expect(await route('https://a.test/b'), 'real');
      expect(socketFailure('tcp://a.test:1')?.reason, 'unrecorded');
    });
  });

  test('a set-up lasts over a restart, with what is spent', () async {
    final file = File('${scratch().path}/setup.jsonl');
    setup = Setup.keptIn(file)
      ..change({
        'requests': [
          {'id': 'twice', 'url': '*', 'times': 2},
        ],
      });
    expect(await route('https://a.test'), 'twice');
    setup = Setup.keptIn(file);
    expect(await route('https://a.test'), 'twice');
    expect(await route('https://a.test'), 'real');
  });

  test('advancing fires timers in order, new ones too', () async {
    final fired = <String>[];
    const hour = Duration(hours: 1);
    withPhoneTimers(() {
      Timer(hour * 9, () => fired.add('cancelled')).cancel();
      Timer(hour * 5, () => Timer(hour * 2, () => fired.add('nested')));
      Timer.periodic(hour * 4, (timer) {
        fired.add('tick ${timer.tick}');
        if (timer.tick == 2) timer.cancel();
      });
    });
    expect(await advanceTimers(hour * 24), (4, Duration.zero));
    expect(fired, ['tick 1', 'nested', 'tick 2']);
  });

  test('a plugin that throws fails the call at once, and says so', () async {
    const codec = StandardMethodCodec();
    PlatformMessage message(String method) =>
        PlatformMessage('acme', codec.encodeMethodCall(MethodCall(method)));
    final channels = Channels()
      ..simulates = true
      ..plugins = [
        Plugin('acme',
            channels: ['acme'], methods: {'scan': (_) => throw 'broken'}),
      ];
    expect(channels.fromPlugin(message('teleport')), isNull);
    final reply = await channels.fromPlugin(message('scan'));
    expect(
        () => codec.decodeEnvelope(reply!), throwsA(isA<PlatformException>()));
    expect(journal.since(journal.last).single, containsPair('text', 'broken'));
  });

  test("a database cannot reach the developer's files", () {
    final (server, mine) = (
      SqfliteServer(Storage(scratch()), null),
      '${scratch().path}/mine.db',
    );
    final isRefused = throwsA(isA<PlatformException>());
    expect(() => server.call('openDatabase', {'path': mine}), isRefused);
    final opened = server.call('openDatabase', {'path': 'own.db'})! as Map;
    for (final sql in ["ATTACH '$mine' AS mine", "VACUUM INTO '$mine'"]) {
      expect(() => server.call('execute', {...opened, 'sql': sql}), isRefused);
    }
    expect(File(mine).existsSync(), isFalse);
    const sorted = "SELECT 9e999, column1 FROM (VALUES ('b'), ('C'), ('a')) "
        'ORDER BY column1 COLLATE LOCALIZED';
    expect((server.call('query', {...opened, 'sql': sorted})! as Map)['rows'], [
      for (final letter in ['a', 'b', 'C']) [double.infinity, letter],
    ]);
  });
}
