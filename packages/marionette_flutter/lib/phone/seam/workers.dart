/// Starts each isolate with the phone round it.
library;

import 'dart:async';
import 'dart:io' show ProcessException;
import 'dart:isolate' as isolate;
import 'dart:math';

import '../exits.dart';
import '../isolate_setup.dart';
import '../isolates.dart';
import '../timers.dart';

class _Start {
  final _main = mainPort,
      _setup = isolateSetup,
      _seed = Random().nextInt(1 << 32);

  R run<R>(R Function() body) {
    becomeWorker(_main);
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
      isolate.Isolate.run(_Start().computing(computation),
          debugName: debugName);

  static Future<isolate.Isolate> spawn<T>(
          void Function(T message) entryPoint, T message,
          {bool paused = false,
          bool errorsAreFatal = true,
          isolate.SendPort? onExit,
          isolate.SendPort? onError,
          String? debugName}) =>
      isolate.Isolate.spawn(_Start().entering(entryPoint), message,
          paused: paused,
          errorsAreFatal: errorsAreFatal,
          onExit: onExit,
          onError: onError,
          debugName: debugName);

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
