/// The app's end of the wire: two service extensions, one JSON string each way.
library;

import 'dart:async';
import 'dart:convert';
import 'dart:developer';
import 'dart:math';

import '../acting/reader.dart';
import '../configuration.dart';
import '../explain/profile.dart';
import '../finding/durable.dart';
import '../frames/frames.dart';
import '../protocol/call.dart';
import '../protocol/journal.dart';
import '../protocol/json.dart';
import '../protocol/refusal.dart';
import '../rules/refs.dart';
import '../rules/screen.dart';
import 'answers.dart';
import 'errors.dart';
import 'operations.dart';
import 'passing.dart';
import 'recorded_requests.dart';

const _mostSecrets = 64;

bool? _serves;
final _secrets = <String>{};
final _running = <String, Call>{};
final _awaited = <String, Future<ServiceExtensionResponse>>{};

/// The last of the calls that take turns, so that gestures never interleave.
Future<void>? _queue;

/// Returns whether this copy of the package is the one that serves.
bool startService(MarionetteConfiguration? configuration) {
  if (configuration != null) {
    final (before, now) = (
      Screen.configuration.logCollector,
      configuration.logCollector,
    );
    Screen.configuration = configuration;
    if (before != now) {
      before?.dispose();
      now?.start(recordLine);
    }
  }
  return _serves ??= _register();
}

bool _register() {
  try {
    // In the root zone, a failure of ours cannot reach the app's reporter.
    Zone.root.run(() {
      registerExtension('$extensionPrefix.lease', _renew);
      registerExtension('$extensionPrefix.call', _serve);
    });
  } on ArgumentError {
    return false; // Another copy, the app's or the server's, came first.
  }
  watchAsyncErrors();
  return true;
}

Future<ServiceExtensionResponse> _renew(
  String _,
  Map<String, String> params,
) async {
  final call = _running[params['id']];
  // A lease that has run out stays so.
  if (call != null && nowMs <= (call.lease ?? nowMs)) {
    call.lease = int.parse(params['until']!);
  }
  return ServiceExtensionResponse.result('{"now":$nowMs}');
}

Future<ServiceExtensionResponse> _serve(
  String _,
  Map<String, String> params,
) async {
  final call = Call(jsonDecode(params['json']!) as Json);
  if (call.args['answerWithin'] == null) return _answer(call);
  // The web's debug service ends long calls, so the server asks again.
  final answer = _awaited[call.id] ??= _answer(call);
  return answer.timeout(call.milliseconds('answerWithin')).then(
    (response) {
      _awaited.remove(call.id);
      return response;
    },
    onError: (Object _) => ServiceExtensionResponse.result('{"pending":true}'),
  );
}

Future<ServiceExtensionResponse> _answer(Call call) async {
  final name = call.string('op') ?? '';
  final operation = operations[name];
  if (operation == null) {
    return ServiceExtensionResponse.error(
      ServiceExtensionResponse.extensionError,
      'there is no operation $name.',
    );
  }
  _running[call.id] = call;
  Refs.last = max(Refs.last, call.number('lastRef')?.toInt() ?? 0);
  final forced = Frames.forced;
  final turn = Completer<void>();
  var (first, wallClock) = (journal.last + 1, DateTime.now());
  var passed = const <Json>[];
  Json reply;
  try {
    if (takesTurns(name, call)) {
      final previous = _queue;
      _queue = turn.future;
      await previous;
    }
    // A service call can arrive in the middle of a frame.
    await call.sleep();
    first = _firstOf(call);
    wallClock = DateTime.now();
    watchFlutterErrors();
    watchAsyncErrors();
    if (isAction(name) || name == 'list' || name == 'wait_for') {
      passed = Passing.take(Reader.of(call));
    }
    if (isAction(name) || name == 'profile') Passing.stop();
    reply = await operation(call..begin());
    turn.complete();
    if (isAction(name) || name == 'wait_for') {
      reply = await withAnswers(call, reply, first);
    }
  } on Refusal catch (refusal) {
    reply = {'refusal': refusal.toJson()};
  } catch (error, stack) {
    reply = {'crashed': cut('$error\n$stack', 2000)};
  } finally {
    _running.remove(call.id);
    if (!turn.isCompleted) turn.complete();
  }
  if (isAction(name) && !isProfiling) Passing.watch(Reader.of(call));
  final envelope = compact({
    ...reply,
    if (reply['selector'] case final Json saved) 'fleeting': isFleeting(saved),
    'committed': call.committed,
    'wallClock': wallClock.millisecondsSinceEpoch,
    'newestRequest': newestRequest,
    'now': nowMs,
    'lastRef': Refs.last,
    'journal': journal.part(first: first, told: _toldIn(call)),
    'secrets': _knownSecrets(),
    'notes': [
      ...passed,
      ...?reply['notes'] as List<Json>?,
      for (final (:name, :message) in Screen.failures)
        {'kind': 'callback_threw', 'name': name, 'message': message},
      if (Frames.forced > forced) {'kind': 'frames_forced'},
    ],
  });
  return ServiceExtensionResponse.result(jsonEncode(envelope));
}

/// Where the call's part of the journal begins. One that reports on something
/// earlier says where that began, which may be before a restart.
int _firstOf(Call call) => switch (call.args['since']) {
      [final String id, final int first] => id == journal.id ? first : 0,
      _ => journal.last + 1,
    };

/// The last entry of the journal that the caller has been told of.
int _toldIn(Call call) =>
    call.string('journal') == journal.id ? call.number('told')!.toInt() : 0;

/// The app remembers passwords, since each command of a shell starts afresh.
List<String> _knownSecrets() {
  _secrets
    ..removeAll(Screen.secrets)
    ..addAll(Screen.secrets);
  while (_secrets.length > _mostSecrets) {
    _secrets.remove(_secrets.first);
  }
  return _secrets.toList();
}
