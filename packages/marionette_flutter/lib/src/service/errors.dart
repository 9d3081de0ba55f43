/// Puts the app's errors in the journal, each with the facts that tell it from
/// others. They still go where they went before.
library;

import 'dart:ui';

import 'package:flutter/foundation.dart';
import 'package:flutter/rendering.dart';
import 'package:flutter/services.dart';
import 'package:flutter/widgets.dart';

import '../protocol/injected.dart';
import '../protocol/journal.dart';
import '../protocol/json.dart';
import '../tree/source.dart';

const _longestLine = 16000;
final _flutters = RegExp('package:(flutter|material_ui|cupertino_ui)/');

FlutterExceptionHandler? _flutterHook;
ErrorCallback? _asyncHook;
WeakReference<FlutterErrorDetails>? _lastDetails;

/// Set while a handler of the app's has an error that is in the journal. It may
/// pass that on to another.
bool _isHandling = false;

/// For the lines of the app's `LogCollector`.
void recordLine(String line) =>
    journal.announce({'kind': 'log', 'text': cut(line, _longestLine)});

/// Repeated for each call, since the app may have set a handler since.
void watchFlutterErrors() {
  if (FlutterError.onError == _flutterHook) return;
  final next = FlutterError.onError;
  FlutterError.onError = _flutterHook = (details) {
    recordFlutterError(details);
    next?.call(details);
  };
}

/// As [watchFlutterErrors], for errors that no zone caught.
void watchAsyncErrors() {
  final dispatcher = PlatformDispatcher.instance;
  if (_asyncHook != null && dispatcher.onError == _asyncHook) return;
  final next = dispatcher.onError;
  dispatcher.onError = _asyncHook = (error, stack) =>
      recordUncaught(error, stack, () => next?.call(error, stack) ?? false);
}

/// Records an error that nothing caught, and then runs the app's [handler].
T recordUncaught<T>(Object error, StackTrace stack, T Function() handler) {
  _record(() => describeError(error, '$error', stack));
  final wasHandling = _isHandling;
  _isHandling = true;
  try {
    return handler();
  } finally {
    _isHandling = wasHandling;
  }
}

void recordFlutterError(FlutterErrorDetails details) {
  // The app's handler may call the hook that it replaced.
  if (identical(details, _lastDetails?.target)) return;
  _lastDetails = WeakReference(details);
  _record(() {
    final nodes = [...?details.informationCollector?.call()];
    return compact({
      ...describeError(
        details.exception,
        details.exceptionAsString(),
        details.stack,
      ),
      'widget': _creatorIn(nodes)?.toString(),
      'library': isOverflow(details) && _holdsFailedImage(_elementIn(nodes))
          ? 'image resource service'
          : details.library,
      'overflow': isOverflow(details),
    });
  });
}

/// Flutter has no type for one, and its report alone lacks a stack.
bool isOverflow(FlutterErrorDetails details) =>
    details.library == 'rendering library' &&
    details.stack == null &&
    details.exception is FlutterError;

Json describeError(Object error, String text, StackTrace? stack) => compact({
      'kind': 'error',
      'notable': true,
      'text': cut(text, _longestLine),
      'type': '${error.runtimeType}',
      'injected': _isOfAMissingPlugin(error) ? 'plugin' : injectedIn(error),
      'thrown_at': _flutterFrameOnTop('${stack ?? ''}'),
      'stack': '${stack ?? ''}'
          .split('\n')
          .where((frame) => !frame.contains(_flutters))
          .take(40)
          .join('\n'),
    });

/// Flutter's assertions share their types, so only this tells them apart.
String? _flutterFrameOnTop(String stack) {
  final top =
      RegExp(r'(package:|file:)[^\s()]+\.dart[: ]\d+').stringMatch(stack);
  return top != null && top.startsWith(_flutters) ? top : null;
}

/// Pigeon's code has an error code of its own for a call that got no answer.
bool _isOfAMissingPlugin(Object error) =>
    error is MissingPluginException ||
    (error is PlatformException && error.code == 'channel-error');

void _record(Json Function() describe) {
  if (_isHandling) return;
  try {
    journal.announce(describe());
  } on Object {
    // An error that cannot be described must still reach the app's handler.
  }
}

Element? _elementIn(List<DiagnosticsNode> nodes) =>
    (nodes.whereType<DiagnosticsDebugCreator>().firstOrNull?.value
            as DebugCreator?)
        ?.element;

/// Only a debug build draws the error of an image in its place, at any size.
bool _holdsFailedImage(Element? element, {bool isInImage = false}) {
  if (isInImage && element?.widget is Placeholder) return true;
  isInImage |= switch (element?.widget) {
    Image(errorBuilder: null) => true,
    _ => false,
  };
  var holds = false;
  element?.visitChildren(
    (child) => holds = holds || _holdsFailedImage(child, isInImage: isInImage),
  );
  return holds;
}

Source? _creatorIn(List<DiagnosticsNode> nodes) {
  final element = _elementIn(nodes);
  final own = element == null ? null : Source.nearestAuthored(element);
  return own == null ? null : Source.of(own);
}
