// The calls in this file are the source that is read, by their real stacks.
// ignore_for_file: inference_failure_on_function_invocation

import 'dart:async';

import 'package:flutter/services.dart';
import 'package:flutter_test/flutter_test.dart';
import 'package:marionette_flutter/phone/awaits.dart';
import 'package:marionette_flutter/phone/channels/messages.dart';
import 'package:marionette_flutter/phone/derived/code.dart';
import 'package:marionette_flutter/phone/derived/derive.dart';
import 'package:marionette_flutter/phone/derived/examples.dart';

const _channel = MethodChannel('acme');
const _name = 'named elsewhere';

/// What is derived for the first message of [calls], and what they then give.
Future<String> _derived(FutureOr<Object?> Function() calls) async {
  Derived? derived;
  final messenger =
      TestDefaultBinaryMessengerBinding.instance.defaultBinaryMessenger;
  messenger.allMessagesHandler = (channel, _, bytes) {
    derived ??= derive('${StackTrace.current}', isPigeon: isPigeon(channel));
    final result = switch (derived) {
      Succeeds(:final result) => result,
      Expects(:final example) => fromJson(example),
      _ => null,
    };
    return Future.value(PlatformMessage(channel, bytes).reply(result: result));
  };
  // The answer must not make the calls throw.
  final results = [await calls()];
  messenger.allMessagesHandler = null;
  return switch (derived) {
    Succeeds(:final result) => 'succeeds with $result',
    Expects(:final type) => 'expects $type',
    Listens() => 'listens',
    null => 'unread, and gave $results',
  };
}

Future<T?> _wrapped<T>(String method) => _channel.invokeMethod<T>(method);

Future<void> _returnsNothing() => _channel.invokeMethod(_name);

Future<bool?> _passesOn() async {
  await null;
  return await _channel.invokeMethod('a', {
    'text': "}; ${{'a': ';'}} // ("
  });
}

Future<bool> _worked() async {
  final bool? result = await _channel.invokeMethod('a');
  return result ?? false;
}

Future<String> _text() async => (await _channel.invokeMethod<String>('a'))!;

Future<Object?> _send(String method) => BasicMessageChannel<Object?>(
        'dev.flutter.pigeon.acme.Api.$method', const StandardMessageCodec())
    .send(null);

class _Api {
  Future<void> start() async {
    const channel = BasicMessageChannel<Object?>(
        'dev.flutter.pigeon.acme.Api.start', StandardMessageCodec());
    final reply = await channel.send(null) as List<Object?>?;
    if (reply == null) throw PlatformException(code: 'channel-error');
  }

  Future<double> level() async {
    try {
      const channel = BasicMessageChannel<Object?>(
          'dev.flutter.pigeon.acme.Api.level', StandardMessageCodec());
      final Future<Object?> sent = channel.send(null);
      return (await sent as List<Object?>).single! as double;
    } finally {}
  }
}

void main() {
  TestWidgetsFlutterBinding.ensureInitialized();

  void check(String expected, Map<String, FutureOr<Object?> Function()> cases) {
    for (final MapEntry(key: name, value: calls) in cases.entries) {
      test('$name: $expected', () async {
        expect(await _derived(calls), expected);
      });
    }
  }

  check('succeeds with null', {
    'a void type argument': () => _channel.invokeMethod<void>('a'),
    'a void wrapper': () => _wrapped<void>('a'),
    'a void function': _returnsNothing,
    'a void Pigeon method': _Api().start,
    'a statement': () async {
      if (_name.isNotEmpty) await _channel.invokeMethod<int>('a', [1, 2]);
      return 1;
    },
    'a call that is not awaited': () {
      unawaited(_channel.invokeMapMethod<String, int>('a'));
      return 1;
    },
    'a then that takes nothing': () => _wrapped<int>('a').then((_) => 1),
    'a result that a caller drops after a pause': () async {
      await _passesOn();
      return 1;
    },
  });
  check('succeeds with true', {
    'a verdict that the caller drops': () async {
      await _worked();
      return 1;
    },
  });
  check('expects bool?', {
    'a verdict that is used': () async => await _worked() ? 1 : 2,
    'a result that is passed on and used': () async => [await _passesOn()],
  });
  check('expects String', {
    'a result that must not be null': () async {
      await _text();
      return 1;
    },
    'a typed wrapper': () async => [await _wrapped<String>('a')],
    'a cast': () async => (await _channel.invokeMethod('a') as String).length,
    'a then that takes it': () =>
        _wrapped<String>('a').then((it) => it!.length),
  });
  check('expects List<int>', {
    'a list': () async => (await _channel.invokeListMethod<int>('a'))!.length,
  });
  check('expects double', {
    'a Pigeon method': () async => await _Api().level() + 1,
  });
  check('expects null', {
    'a result of no stated type': () async => [await _send('any')],
  });
  check('listens', {
    'a stream': () =>
        const EventChannel('acme/events').receiveBroadcastStream().listen(null),
  });

  test("a Pigeon class's example has its tag and its fields", () {
    final code = Code('''
enum Kind { small, large }

class Parcel {
  Parcel({required this.id, this.note, required this.kind});

  /// int decoy;
  String id;

  String? note;

  Kind kind;

  List<Parcel> parts;

  Object encode() {
    return <Object?>[id, note, kind, parts];
  }
}

void writeValue(WriteBuffer buffer, Object? value) {
  if (value is Kind) {
    buffer.putUint8(129);
  } else if (value is Parcel) {
    buffer.putUint8(130);
  }
}
''');
    expect(exampleOf('Parcel?', code), {
      r'$type': 130,
      'value': [
        '',
        null,
        {r'$type': 129, 'value': 0},
        <Object>[]
      ],
    });
  });

  test('the functions that wait are found, and not those that have ended',
      () async {
    final gate = Completer<void>();
    Future<void> ended() async => await null;
    Future<void> inner() async => await gate.future;
    Future<void> outer() async {
      await ended();
      unawaited(gate.future.then((_) {}));
      await inner();
    }

    Future<List<String>> waiting() async => [
          for (final frames in await waitingStacks())
            frames.map((frame) => frame.function.split('.').last).join(' '),
        ];
    addTearDown(stopWatchingAwaits);
    unawaited(watchingAwaits(outer));
    await pumpEventQueue();
    expect(await waiting(), ['inner outer']);
    expect(await waiting(), ['inner outer']);
    gate.complete();
    await pumpEventQueue();
    expect(await waiting(), isEmpty);
  });
}
