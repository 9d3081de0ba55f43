/// Runs Marionette's actions inside a Flutter test, with no server.
library;

import 'dart:async';
import 'dart:convert';
import 'dart:io';

import 'package:flutter/widgets.dart';
import 'package:flutter_test/flutter_test.dart';

import '../src/acting/actions.dart';
import '../src/acting/report.dart';
import '../src/acting/wait_for.dart';
import '../src/frames/frames.dart';
import '../src/protocol/call.dart';
import '../src/protocol/clock.dart';
import '../src/protocol/json.dart';
import '../src/protocol/refusal.dart';
import '../src/service/errors.dart';
import 'fonts.dart';
import 'phone.dart';

export 'flow_clock.dart' show onFlowClock;

/// The value of a flow's variable.
String variable(String name, String defined) => defined.isNotEmpty
    ? defined
    : Platform.environment[name] ?? fail('The variable $name is not set.');

/// A step that was not carried out. [code] is the one that a replay gives.
class Refused extends TestFailure {
  Refused(String step, Refusal refusal)
      : code = refusal.reason.code,
        facts = refusal.toJson(),
        super(
          '$step was refused as ${refusal.reason.code}:\n'
          '${const JsonEncoder.withIndent('  ').convert(refusal.toJson()
            ..remove('changes')
            ..remove('screen'))}',
        );

  final String code;
  final Json facts;
}

/// Drives the app as a person would, and fails where one could not go on.
///
/// It finds and acts by the very code that a replay of the flow does.
class User {
  /// Unless [allowErrors], an exception or an overflow fails the test.
  ///
  /// The app's storage is a copy of the file [state]. What the test [lacks] of
  /// the flow's conditions is printed if it fails.
  User(
    this.tester, {
    this.allowErrors = false,
    AppFacts? app,
    String? state,
    String? lacks,
  }) : _phone = TestPhone(tester, app, state) {
    if (lacks != null) printOnFailure(lacks);
  }

  static const _frame = Duration(milliseconds: 16);
  static const _names = {'key', 'identifier', 'text', 'type', 'within', 'to'};
  static var _calls = 0;

  final WidgetTester tester;
  final bool allowErrors;
  final _reader = 'test ${_calls++}';
  final _report = FlutterError.onError;
  final TestPhone _phone;
  bool _ignoresOverflows = false, _hasStarted = false, _isWatching = false;

  /// Puts stubs, a display or a clock in force, before [start] or after it.
  Future<void> setUp(Json change) async {
    await _pumpUntil(_phone.change(change));
    if (_hasStarted) await perform('settle', {});
  }

  /// Lets [ms] pass on the test's clock.
  Future<void> advance(int ms) async {
    await tester.pump(Duration(milliseconds: ms));
    _phone.advance(Duration(milliseconds: ms));
    await perform('settle', {});
  }

  /// Runs the app's [main], on a [screen] of that size if it has no real one.
  Future<void> start(FutureOr<void> Function() main, {Size? screen}) async {
    final binding = tester.binding;
    final realClock = clock;
    clock = () =>
        Duration(microseconds: binding.clock.now().microsecondsSinceEpoch);
    addTearDown(() => clock = realClock);
    if (binding is AutomatedTestWidgetsFlutterBinding) {
      // The test font is far wider than any real one.
      _ignoresOverflows = await tester.runAsync(loadRealFonts) != true;
      if (screen != null) _phone.resizeUnlessSet(screen);
    }
    // `runApp` draws at the last frame's time, which may be another test's.
    binding.scheduleFrame();
    await tester.pump();
    FlutterError.onError = _onError;
    final builder = ErrorWidget.builder;
    _isWatching = true;
    await _pumpUntil(Future.sync(() => _phone.run(main)));
    ErrorWidget.builder = builder;
    await _pumpUntil(Frames.learnAppZone(again: true));
    _hasStarted = true;
    await perform('settle', {});
  }

  /// Carries out one step. Returns the facts that the server would be sent.
  Future<Json> perform(String name, Json args) async {
    if (_names.where((name) => args[name] == '').firstOrNull case final name?) {
      fail('$name is empty, because its variable is.');
    }
    final call = Call({...args, 'id': '${_calls++}', 'reader': _reader});
    final operation = {
      ...actions,
      'wait_for': args['request'] == null ? waitFor : _phone.waitForRequest,
      'settle': settleAgain,
    }[name]!;
    // A live binding drops the pointer events that its test did not send.
    tester.binding.shouldPropagateDevicePointerEvents = true;
    try {
      final result = await _pumpUntil(operation(call));
      // The `key` of `press_key` names no target.
      final hasTarget =
          name != 'press_key' && _names.any((name) => args[name] != null);
      if (result case {'done': {'untaken': true}}
          when name != 'hover' && hasTarget) {
        throw Refusal.atOnce(Reason.intercepted, {
          'obstacle': {'kind': 'nobody'},
        });
      }
      return result;
    } on Refusal catch (refusal) {
      final shown = {...args, 'input': null}..removeWhere((_, v) => v == null);
      FlutterError.onError = _report;
      throw Refused('$name $shown', refusal);
    } finally {
      tester.binding.shouldPropagateDevicePointerEvents = false;
    }
  }

  /// Watches the app for a second more, as a replay does, and takes it down.
  Future<void> finish() async {
    await _pumpUntil(Future<void>.delayed(const Duration(seconds: 1)));
    _isWatching = false;
    await tester.pumpWidget(const SizedBox());
    if (tester.binding is AutomatedTestWidgetsFlutterBinding) {
      // What the app's timers do once it is gone is no part of the flow.
      FlutterError.onError = (_) {};
      await tester.pump(const Duration(minutes: 1));
    }
    FlutterError.onError = _report;
    _phone
      ..end()
      ..requireRecorded();
  }

  void _onError(FlutterErrorDetails details) {
    // The test's own failure comes this way too.
    final isOurs = details.library == 'Flutter test framework';
    if (isOurs ||
        !(allowErrors || (isOverflow(details) && _ignoresOverflows))) {
      _report!(details);
    }
  }

  /// Lets the test's time pass, frame by frame, while [work] waits for it.
  Future<T> _pumpUntil<T>(Future<T> work) async {
    var isDone = false;
    work.whenComplete(() => isDone = true).ignore();
    await tester.idle();
    for (var frames = 1; !isDone; frames++) {
      if (frames > 40000) fail('The app has not answered for ten minutes.');
      _watch();
      _phone.follow();
      await tester.pump(_frame);
      // Files and images are read in real time.
      if (frames % 8 == 0) await tester.runAsync(() => Future(() {}));
    }
    _watch();
    return work;
  }

  /// The app may set a handler at any time, which would swallow its errors.
  void _watch() {
    if (_isWatching) FlutterError.onError = _onError;
  }
}
