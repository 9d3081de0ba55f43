import 'dart:async';

import 'package:flutter/scheduler.dart';
import 'package:flutter/widgets.dart';

import '../protocol/call.dart';
import '../protocol/clock.dart';

/// Gets frames out of the app, also when its window is hidden.
abstract final class Frames {
  static const _interval = Duration(milliseconds: 16);
  static const _patience = Duration(milliseconds: 300);

  /// How many frames have had to be forced out of a hidden app.
  static int forced = 0;

  /// How many animations were running when our last frame had been painted.
  static int animations = 0;

  static Zone? _appZone;
  static Elapsed? _sinceLast;
  static Future<void>? _next;

  /// Set while the engine sends no frames, so that we run them ourselves.
  static bool _stalled = false;
  static bool _driving = false;

  static WidgetsBinding get _binding => WidgetsBinding.instance;

  /// Whether the screen may be about to change. A hidden app asks for no
  /// frames, whatever it has to show.
  static bool get pending =>
      _binding.hasScheduledFrame || !_binding.framesEnabled;

  /// Runs [body] in the zone that the app's real input runs in.
  static T inApp<T>(T Function() body) => (_appZone ?? Zone.current).run(body);

  /// As [inApp], for what the platform would ask of the app. What that throws
  /// is the app's error, as it is when the request comes by a channel.
  static void asPlatform(void Function() request) => inApp(() {
        try {
          request();
        } catch (error, stack) {
          FlutterError.reportError(
            FlutterErrorDetails(
              exception: error,
              stack: stack,
              library: 'services library',
            ),
          );
        }
      });

  /// Learns the app's zone from its next frame. Each widget test has another.
  static Future<void> learnAppZone({bool again = false}) async {
    if (again) _appZone = _sinceLast = _next = null;
    if (_appZone == null) await next();
  }

  /// Waits for a frame that is due, so that what is read next is current.
  static Future<void> catchUp() async {
    final justDrawn = (_sinceLast?.time ?? _interval) < _interval;
    if (pending && !justDrawn) await next();
  }

  /// Waits until there may be something new to see.
  static Future<void> pause(Call call) async {
    if (!pending) await call.sleep(_interval * 2);
    if (pending) await next();
    call.checkLease();
  }

  /// Lets short animations run out, even those that alter no listing: colours
  /// fade, and the app hears of a drop or a dismissal only at the end.
  static Future<void> runOut(Call call) async {
    final until = call.elapsed + const Duration(milliseconds: 700);
    while (pending && call.elapsed < until) {
      await call.sleep(_interval);
    }
  }

  /// Completes once a frame has been built, laid out and painted.
  static Future<void> next() => _next ??= _frame().whenComplete(() {
        _next = null;
      });

  static Future<void> _frame() async {
    if (_binding.rootElement == null) return Future.delayed(_interval);
    final done = Completer<void>();
    final asked = Elapsed();
    _binding
      ..addPostFrameCallback((_) {
        if (!_driving) {
          _appZone = Zone.current;
          _stalled = false;
        }
        animations = _binding.transientCallbackCount;
        done.complete();
      })
      ..scheduleForcedFrame();
    final watchdog = Timer.periodic(_stalled ? _interval : _patience, (_) {
      if (!done.isCompleted) _drive(asked.time);
    });
    await done.future;
    watchdog.cancel();
    _sinceLast = Elapsed();
    if (!_binding.framesEnabled) forced++;
  }

  /// The frame's time runs behind the real clock, as the engine's would.
  static void _drive(Duration waited) {
    if (_binding.schedulerPhase != SchedulerPhase.idle) return;
    _stalled = _driving = true;
    try {
      inApp(() {
        final time = _binding.currentSystemFrameTimeStamp + waited * 0.9;
        _keepTimeFrom(time);
        _binding
          ..handleBeginFrame(time)
          ..handleDrawFrame();
      });
    } finally {
      _driving = false;
    }
  }

  static Duration? _floor;

  /// An engine that was only busy may yet deliver a frame from before ours, and
  /// animations fail if time runs backwards.
  static void _keepTimeFrom(Duration time) {
    final isGuarded = _floor != null;
    _floor = time;
    final dispatcher = _binding.platformDispatcher;
    final begin = dispatcher.onBeginFrame;
    if (isGuarded || begin == null) return;
    dispatcher.onBeginFrame = (stamp) {
      final floor = _floor ?? stamp;
      if (stamp >= floor) {
        _floor = null;
        dispatcher.onBeginFrame = begin;
      }
      begin(stamp > floor ? stamp : floor);
    };
  }
}
