import 'dart:io';

import 'package:flutter/foundation.dart';
import 'package:flutter/widgets.dart';
import 'package:flutter_test/flutter_test.dart';

import '../phone/channels/channels.dart';
import '../phone/channels/messages.dart';
import '../phone/channels/messenger.dart';
import '../phone/channels/plugin.dart';
import '../phone/conditions.dart';
import '../phone/hardware.dart';
import '../phone/network/exchange.dart';
import '../phone/network/guest.dart';
import '../phone/phone.dart';
import '../phone/plugins/plugins.dart';
import '../phone/setup/matching.dart';
import '../phone/setup/setup.dart';
import '../phone/sqlite/library.dart';
import '../phone/storage.dart';
import '../phone/time_zone.dart';
import '../src/protocol/call.dart';
import '../src/protocol/journal.dart';
import '../src/protocol/json.dart';
import 'flow_clock.dart';
import 'saved_state.dart';

/// What `export` knows of the app: its name and version, and our adapters for
/// the packages that it has.
typedef AppFacts = ({
  String name,
  String version,
  List<void Function()> adapters,
});

/// The phone on a test's own binding. On a device, the real plugins answer.
class TestPhone {
  TestPhone(this._tester, AppFacts? app, String? state)
      : _adapters = app?.adapters ?? [] {
    final messenger = _tester.binding.defaultBinaryMessenger;
    final overrides = HttpOverrides.current;
    final storage = Storage(Directory.systemTemp.createTempSync('marionette'));
    addTearDown(() => storage.root.deleteSync(recursive: true));
    if (state != null) unpackState(File(state), storage.root);
    setup = Setup();
    requestLog = RequestLog();
    channels = Channels()
      ..simulates = _tester.binding is AutomatedTestWidgetsFlutterBinding;
    Conditions.current = const Conditions();
    _host = PluginHost(
      storage: storage,
      appName: app?.name ?? 'app',
      appVersion: app?.version ?? '1.0.0',
      emit: channels.emit,
      isUnderTest: true,
    );
    if (channels.simulates) shareHostSqlite(null);
    channels.plugins = [for (final make in allPlugins) make(_host)];
    _installAdapters();
    messenger.allMessagesHandler = (channel, mock, bytes) {
      final real = mock ?? (bytes) => messenger.delegate.send(channel, bytes);
      if (channel == 'flutter/assets') return real(bytes);
      final message = PlatformMessage(channel, bytes);
      if (message.method == preferOrientations) {
        _lockedTo = onlyOrientationOf(message.arguments);
      }
      if (channels.fromStub(message) case final reply?) {
        return Future.value(reply);
      }
      // The test's own fakes come before our plugins.
      if (mock != null) return mock(bytes);
      if (channels.fromPlugin(message) case final reply?) return reply;
      return channels.simulates && !optionalChannels.hasMatch(channel)
          ? Future.value(channels.fromSource(message, '${StackTrace.current}'))
          : real(bytes);
    };
    recordsRequests = true;
    coverNewClients();
    addTearDown(() {
      messenger.allMessagesHandler = null;
      HttpOverrides.global = overrides;
      if (setup.clock.zone != null) setTimeZone(null);
      end();
      _resetDisplay();
    });
  }

  final WidgetTester _tester;
  final List<void Function()> _adapters;
  late final PluginHost _host;
  final _first = journal.last + 1;

  /// The requests that a step has counted.
  final _counted = <Exchange>{};
  Json _display = {};

  /// The only orientation that the app allows, and whether it is shown so
  /// against the way in which the phone is held.
  String? _lockedTo;
  bool _isTurned = false;

  bool get _mustTurn {
    final held = _display['orientation'] ??
        (_display['turned'] == null ? null : 'portrait');
    return held != null && (_lockedTo ?? held) != held;
  }

  void _installAdapters() {
    if (!channels.simulates) return;
    for (final install in _adapters) {
      install();
    }
  }

  R run<R>(R Function() main) {
    _host.hasStarted = true;
    return coverZone(main);
  }

  /// The test's own clock is advanced apart from this.
  void advance(Duration time) {
    Conditions.advance(time);
    channels.followClock();
  }

  /// A flow with recorded responses must have one for each request.
  void requireRecorded() {
    for (final entry in journal.since(_first)) {
      if (entry['blocked'] == 'unrecorded') {
        fail('No response was recorded for ${entry['target']}.');
      }
    }
  }

  /// A test must not end with the platform overridden.
  void end() {
    if (_display['model'] != null) debugDefaultTargetPlatformOverride = null;
  }

  Future<void> change(Json change) async {
    if (change['link'] case final String link) {
      _tester.platformDispatcher.defaultRouteNameTestValue = link;
    }
    if (change['display'] case final Json display) {
      _show(display);
      if (!_host.hasStarted) _installAdapters(); // Some choose by the platform.
    }
    final outcome = await changeSetup(change);
    if (change['clock'] case {'time': _} || {'reset': true}) {
      Conditions.current = Conditions(clockOffset: setup.clock.offset);
      setFlowClock(Conditions.current.now);
      channels.followClock();
    }
    if (Platform.isWindows && setup.clock.zone != null) {
      printOnFailure("On Windows the test cannot have the flow's time zone.");
    }
    if (outcome['badEvent'] case final String why) fail('Not sent: $why.');
    if (outcome['heard'] == false && change['plugins'] == null) {
      fail(
        'The app has no listener on ${(change['emit']! as Json)['channel']}.',
      );
    }
  }

  void resizeUnlessSet(Size size) {
    if ((_display['size'] ?? _display['orientation']) != null) return;
    _tester.view.physicalSize = size * _tester.view.devicePixelRatio;
  }

  /// Before each frame. The app may have set `HttpOverrides` of its own.
  void follow() {
    coverNewClients();
    if (_mustTurn != _isTurned) _show(_display);
    final model = _display['model'] as Json?;
    if (model?[_isTurned ? 'turned' : 'keyboard'] case final int height) {
      final (view, input) = (_tester.view, _tester.testTextInput);
      final inset = input.isRegistered && input.isVisible
          ? height * view.devicePixelRatio
          : 0.0;
      if (view.viewInsets.bottom != inset) _setEdges(inset);
    }
  }

  Future<Json> waitForRequest(Call call) async {
    final pattern = plainUrl(call.string('request')!);
    Iterable<Exchange> made() =>
        requestLog.exchanges.where((it) => !_counted.contains(it));
    bool fits(Exchange it) =>
        (call.string('method') ?? it.method) == it.method &&
        matchesUrl(pattern, plainUrl('${it.url}')) &&
        (call.args['body'] == null ||
            matchesBody(call.args['body'], it.sent.text));
    while (!made().any(fits)) {
      if (call.isOverdue) {
        final others = [for (final it in made()) '${it.method} ${it.url}'];
        fail('No request to $pattern fits. The app made $others.');
      }
      await call.sleep(const Duration(milliseconds: 50));
    }
    _counted.add(made().firstWhere(fits));
    return {};
  }

  void _resetDisplay() {
    _tester.view.reset();
    _tester.platformDispatcher.clearAllTestValues();
  }

  void _setEdges(double keyboard) {
    final view = _tester.view;
    final padding = _display[_isTurned ? 'turned' : 'padding'] as List?;
    final [left, top, right, bottom] = [
      for (final edge in padding ?? [0, 0, 0, 0])
        (edge as int) * view.devicePixelRatio,
    ];
    FakeViewPadding edges(double bottom) =>
        FakeViewPadding(left: left, top: top, right: right, bottom: bottom);
    view
      ..viewPadding = edges(bottom)
      ..padding = edges((bottom - keyboard).clamp(0, bottom))
      ..viewInsets = FakeViewPadding(bottom: keyboard);
  }

  /// [wanted] is all that is in force, and not only what changes.
  void _show(Json wanted) {
    final (view, platform) = (_tester.view, _tester.platformDispatcher);
    var size = view.physicalSize / view.devicePixelRatio;
    final isReset =
        wanted.isEmpty || (_display['size'] != null && wanted['size'] == null);
    end();
    _display = wanted;
    _resetDisplay();
    if (setup.link case final link?) platform.defaultRouteNameTestValue = link;
    if (isReset) size = view.physicalSize / view.devicePixelRatio;
    if (wanted['size'] case [final int width, final int height]) {
      size = Size(width / 1, height / 1);
    }
    final now = size.width > size.height ? 'landscape' : 'portrait';
    _isTurned = _mustTurn;
    final isHeldAcross = (wanted['orientation'] ?? now) != now;
    if (isHeldAcross != _isTurned) size = size.flipped;
    if (wanted['ratio'] case final num ratio) view.devicePixelRatio = ratio / 1;
    view.physicalSize = size * view.devicePixelRatio;
    _setEdges(0);
    if (wanted case {'model': {'platform': final name}}) {
      debugDefaultTargetPlatformOverride = TargetPlatform.values.firstWhere(
        (p) => p.name.toLowerCase() == name,
      );
    }
    if (wanted['text_scale'] case final num scale) {
      platform.textScaleFactorTestValue = scale.toDouble();
    }
    if (wanted['brightness'] case final String name) {
      platform.platformBrightnessTestValue = Brightness.values.byName(name);
    }
    if (wanted['locale']
        case [
          final String language,
          final String country,
          final String script,
        ]) {
      final locale = Locale.fromSubtags(
        languageCode: language,
        countryCode: country.isEmpty ? null : country,
        scriptCode: script.isEmpty ? null : script,
      );
      platform
        ..localeTestValue = locale
        ..localesTestValue = [locale];
    }
  }
}
