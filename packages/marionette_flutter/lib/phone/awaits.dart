/// Where the app's asynchronous functions are waiting, while it starts.
library;

import 'dart:async';

import 'derived/frames.dart';

/// The callbacks by which functions that have awaited something go on. A future
/// that never completes is garbage, and so would its waiters be without this.
var _resumers = <void Function(Object?)>[];
const _mostResumers = 20000;

/// A start that nobody asks about must not hold the app's objects for good.
const _longestStart = Duration(minutes: 10);
Timer? _end;

bool get _isWatching => _end?.isActive ?? false;

/// Runs [main] in a zone whose functions [waitingStacks] knows.
R watchingAwaits<R>(R Function() main) {
  _end = Zone.root.createTimer(_longestStart, stopWatchingAwaits);
  return runZoned(
    main,
    zoneSpecification: ZoneSpecification(
      registerUnaryCallback: <Result, T>(_, parent, zone, callback) {
        if (_isWatching && _resumers.length < _mostResumers) {
          if (callback case final void Function(Object?) resumer) {
            _resumers.add(resumer);
          }
        }
        return parent.registerUnaryCallback(zone, callback);
      },
    ),
  );
}

void stopWatchingAwaits() {
  _end?.cancel();
  _resumers = [];
}

/// For each chain of functions that await one another, its frames from the
/// innermost outwards.
Future<List<List<Frame>>> waitingStacks() =>
    _looking ??= _look().whenComplete(() => _looking = null);

/// Two servers may ask at once.
Future<List<List<Frame>>>? _looking;

Future<List<List<Frame>>> _look() async {
  final resumers = _resumers;
  _resumers = [];
  final stacks = await Zone.root.run(() => Future.wait(resumers.map(_probe)));
  final chains = <String, List<Frame>>{};
  for (final (index, stack) in stacks.indexed) {
    final frames = Frame.allIn(stack).skip(1).toList();
    if (frames.isEmpty || !_isAtAwait(frames.first)) continue;
    if (_isWatching) _resumers.add(resumers[index]);
    chains[frames.join('\n')] = frames;
  }
  return [
    for (final MapEntry(key: text, value: frames) in chains.entries)
      if (!chains.keys.any((other) => other.endsWith('\n$text'))) frames,
  ];
}

/// A callback of `then` or of `listen` is in a stack too, at its own beginning.
bool _isAtAwait(Frame frame) {
  final code = readCode(frame.uri);
  final offset = code?.offsetOf(frame.line, frame.column);
  return offset != null && code!.text.startsWith('await', offset);
}

/// The VM ends a stack trace with the functions that wait for its result. So
/// this has [resumer] wait for a function that takes its trace, and never ends.
Future<String> _probe(void Function(Object?) resumer) {
  final stack = Completer<String>();
  Future<void> trace() async {
    await null;
    stack.complete('${StackTrace.current}');
    await Completer<void>().future;
  }

  trace().then(resumer);
  return stack.future;
}
