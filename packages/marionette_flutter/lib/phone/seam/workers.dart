/// Starts each isolate with the phone round it, and sees its messages come in.
library;

import 'dart:async';
import 'dart:io' show ProcessException;
import 'dart:isolate' as isolate;
import 'dart:math';

import '../exits.dart';
import '../isolate_setup.dart';
import '../isolates.dart';
import '../timers.dart';
import '../worker_activity.dart';

class _Start {
  final _main = mainPort,
      _exits = workerExits,
      _setup = isolateSetup,
      _seed = Random().nextInt(1 << 32);

  R run<R>(R Function() body) {
    becomeWorker(_main);
    reportExitTo(_exits);
    noteMessage();
    _setup.enter(_seed);
    return withPhoneTimers(body);
  }

  // A closure takes all of its scope along, so each is made in one of its own.
  FutureOr<R> Function() computing<R>(FutureOr<R> Function() computation) =>
      () => run(computation);

  void Function(T) entering<T>(void Function(T) entryPoint) =>
      (message) => run(() => entryPoint(message));
}

abstract final class Isolate {
  Isolate._();

  static Future<R> run<R>(FutureOr<R> Function() computation,
          {String? debugName}) =>
      asWork(isolate.Isolate.run(_Start().computing(computation),
          debugName: debugName));

  static Future<isolate.Isolate> spawn<T>(
          void Function(T message) entryPoint, T message,
          {bool paused = false,
          bool errorsAreFatal = true,
          isolate.SendPort? onExit,
          isolate.SendPort? onError,
          String? debugName}) =>
      asWork(isolate.Isolate.spawn(_Start().entering(entryPoint), message,
          paused: paused,
          errorsAreFatal: errorsAreFatal,
          onExit: onExit,
          onError: onError,
          debugName: debugName));

  /// Code from elsewhere has no seam, so it counts as another program.
  static Future<isolate.Isolate> spawnUri(
      Uri uri, List<String> args, Object? message,
      {bool paused = false,
      isolate.SendPort? onExit,
      isolate.SendPort? onError,
      bool errorsAreFatal = true,
      bool? checked,
      Map<String, String>? environment,
      Uri? packageRoot,
      Uri? packageConfig,
      bool automaticPackageResolution = false,
      String? debugName}) async {
    leave(Way.process, '$uri',
        (error) => ProcessException('$uri', args, error.message));
    return isolate.Isolate.spawnUri(uri, args, message,
        paused: paused,
        onExit: onExit,
        onError: onError,
        errorsAreFatal: errorsAreFatal,
        checked: checked,
        environment: environment,
        packageConfig: packageConfig,
        automaticPackageResolution: automaticPackageResolution,
        debugName: debugName);
  }
}

abstract final class ReceivePort {
  static isolate.ReceivePort construct([String debugName = '']) => isWorker
      ? isolate.ReceivePort.fromRawReceivePort(_WorkerPort(debugName))
      : isolate.ReceivePort(debugName);
}

abstract final class RawReceivePort {
  static isolate.RawReceivePort construct(
          [Function? handler, String debugName = '']) =>
      isWorker
          ? (_WorkerPort(debugName)..handler = handler)
          : isolate.RawReceivePort(handler, debugName);
}

class _WorkerPort implements isolate.RawReceivePort {
  _WorkerPort(String name) : _own = isolate.RawReceivePort(null, name);

  final isolate.RawReceivePort _own;

  @override
  set handler(Function? handler) => _own.handler = handler == null
      ? null
      : (Object? message) {
          noteMessage();
          Function.apply(handler, [message]);
        };

  @override
  isolate.SendPort get sendPort => _own.sendPort;

  @override
  bool get keepIsolateAlive => _own.keepIsolateAlive;

  @override
  set keepIsolateAlive(bool value) => _own.keepIsolateAlive = value;

  @override
  void close() => _own.close();
}
