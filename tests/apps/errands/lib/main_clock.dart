/// Shows the time and the dice, locks itself after a while, and chats.
library;

import 'dart:async';
import 'dart:convert';
import 'dart:io';
import 'dart:math';

import 'package:flutter/foundation.dart';
import 'package:flutter/material.dart';

import 'errands.dart';

String _minute([Object? _]) => '${DateTime.now()}'.substring(0, 16);

String _dice([Object? _]) =>
    '${Random().nextInt(1 << 30)} ${([1, 2, 3, 4, 5, 6, 7]..shuffle()).join()}';

/// The seam cannot give it the phone's time.
class Stamp extends DateTime {
  Stamp() : super.now();
}

final _atStart = '${_minute()} ${_dice()}';
final _fired = <String>[];
WebSocket? _chat;

final _buttons = <String, Future<Object?> Function()>{
  'Now': () async => '${_minute()}, worker ${await compute(_minute, null)}',
  'Stamp': () async => Stamp().year,
  'Dice': () async => '${_dice()}, worker ${await compute(_dice, null)}',
  'Lock later': () async {
    void fire(String name) {
      _fired.add('$name ${_minute().substring(11)}');
      shown.value = _fired.join(', ');
    }

    Timer(const Duration(minutes: 15), () => fire('locked'));
    Future.delayed(const Duration(minutes: 5), () => fire('warned'));
    return 'armed';
  },
  'Visit': errands['Visit']!,
  'Tea': () => fetch('POST', '/graphql', {'query': '{tea}'}),
  'Jam': () => fetch('POST', '/graphql', {'query': '{jam}'}),
  'Load': errands['Load']!,
  'Join': () async {
    _chat =
        await WebSocket.connect('${backend.replaceFirst('http', 'ws')}/chat')
          ..listen((message) => shown.value = 'Heard $message');
    return 'joined';
  },
  'Say': () async {
    _chat!.add('hello');
    return 'said';
  },
  'Flood': () async {
    for (var number = 1; number <= 1050; number++) {
      _chat!.add('$number');
    }
    return 'flooded';
  },
  'Follow': () async {
    final request = await client.getUrl(Uri.parse('$backend/events'));
    utf8.decoder
        .bind(await request.close())
        .listen(
          (event) => shown.value = 'Event ${event.trim()}',
          onDone: () => shown.value += ', ended',
        );
    return 'following';
  },
};

void main() {
  shown.value = 'Began $_atStart';
  runApp(
    MaterialApp(
      home: Wrap(
        children: [
          for (final MapEntry(key: name, value: run) in _buttons.entries)
            TextButton(
              onPressed: () async {
                final before = shown.value;
                final result = await run()
                    .then<Object?>((it) => it)
                    .onError<Exception>((error, _) => 'Failed: $error');
                if (shown.value == before) shown.value = '$name: $result';
              },
              child: Text(name),
            ),
          ValueListenableBuilder(
            valueListenable: shown,
            builder: (_, text, _) => Text(text, key: const Key('result')),
          ),
        ],
      ),
    ),
  );
}
