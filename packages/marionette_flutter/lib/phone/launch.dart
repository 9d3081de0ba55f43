/// What the entry point that `launch` generates does before the app's `main`.
library;

import 'dart:async';
import 'dart:convert';
import 'dart:io';
import 'dart:ui';

import 'package:flutter/foundation.dart' show kReleaseMode;

import '../src/protocol/journal.dart';
import '../src/protocol/json.dart';
import '../src/service/errors.dart';
import '../src/service/service.dart';
import 'awaits.dart';
import 'binding.dart';
import 'channels/channels.dart';
import 'channels/plugin.dart';
import 'conditions.dart';
import 'fonts.dart';
import 'hardware.dart';
import 'initial_route.dart';
import 'isolate_setup.dart';
import 'network/client.dart';
import 'network/exchange.dart';
import 'network/guest.dart';
import 'phone.dart';
import 'plugins/plugins.dart';
import 'service.dart';
import 'setup/setup.dart';
import 'sqlite/library.dart';
import 'storage.dart';
import 'timers.dart';

/// A build that is started again without us, as from Xcode, runs as it is.
const _patience = Duration(seconds: 45);

/// Waits for the server's word, sets the phone up, and runs [main].
///
/// [client] is made by the entry point, and so shows whether that was relinked.
Future<void> launch(
  Function main,
  List<String> args, {
  required Map<String, void Function()> adapters,
  required Object Function() client,
}) async {
  // Xcode keeps the entry point of the last `flutter run`, also for an archive.
  if (kReleaseMode) return _call(main, args);
  final word = Completer<Json?>();
  hasSeam = journal.hasRequests = recordsRequests = client() is PhoneClient;
  launchFacts['waiting'] = true;
  phoneOperations
    ..['prepare'] = _prepare
    ..['waits'] = _waits
    ..['started'] = (_) {
      stopWatchingAwaits();
      return {};
    }
    ..['next'] = _keepForNextStart
    ..['start'] = (options) async {
      launchFacts['waiting'] = false;
      await _start(options, adapters);
      if (!word.isCompleted) word.complete(options);
      return {};
    };
  servePhone();
  // A headless app never starts without its guards.
  final options = await (phoneFolder == null
      ? word.future.timeout(_patience, onTimeout: () => null)
      : word.future);
  launchFacts['waiting'] = false;
  if (options == null) return _call(main, args);
  try {
    Future<void> run() => _call(main, args);
    await (hasSeam
        ? withPhoneTimers
        : coverZone)(phoneFolder == null ? run : () => watchingAwaits(run));
  } catch (error, stack) {
    if (!isRunning) {
      launchFacts['failure'] = describeError(error, '$error', stack);
    }
    rethrow;
  } finally {
    _keepAlive();
  }
}

Future<void> _call(Function main, List<String> args) async {
  final Object? result = Function.apply(main, [
    if (main is Object? Function(List<String>)) args,
  ]);
  if (result is Future<void>) await result;
}

/// The stacks of what the app is waiting for, and whether each is `main`'s.
Future<Json> _waits(Json _) async => {
      'waits': [
        for (final frames in await waitingStacks())
          {
            'stack': frames.where((frame) => !frame.isOurs).take(40).join('\n'),
            'isMain': frames.any(
                (it) => it.function.split('.').first == 'main' && !it.isOurs),
          },
      ],
    };

File _nextStart(Json args) =>
    File('${keptFolder(args['name']! as String)}/next.json');

/// For a server that did not launch the app, and is about to restart it.
Json _keepForNextStart(Json args) {
  _nextStart(args)
    ..createSync(recursive: true)
    ..writeAsStringSync(jsonEncode(args['afresh']));
  return {};
}

/// Takes up the set-up or, if the start is to be `afresh`, begins anew.
Future<Json> _prepare(Json args) async {
  final (name, next) = (args['name']! as String, _nextStart(args));
  var afresh = args['afresh'] as Json?;
  if (next.existsSync()) {
    afresh ??= jsonDecode(next.readAsStringSync()) as Json?;
    next.deleteSync();
  }
  final kept = File('${keptFolder(name)}/setup.jsonl');
  if (afresh?['keepsSetup'] == false && kept.existsSync()) kept.deleteSync();
  openSetup(name);
  if (afresh != null) {
    if (phoneFolder != null) {
      final storage = Storage(Directory(storageFolder))
        ..wipe(state: afresh['state'] as String?);
      final store = storage.store('phone');
      store['generation'] = (store['generation'] as int? ?? 0) + 1;
    }
    // These take the events that seed the storage. `_start` makes the app's own.
    _makePlugins(PluginHost(
      storage: Storage(Directory(storageFolder)),
      appName: '',
      appVersion: '',
      emit: (_, __, ___) async => false,
    ));
    for (final change in (afresh['changes']! as List).cast<Json>()) {
      if ((await changeSetup(change))['badEvent'] case final String why) {
        return {...await phoneOperations['hello']!(args), 'badEvent': why};
      }
    }
  } else {
    // The same seed again would make ids that the storage has already.
    setup.change({'seed': (setup.seed + 1) % (1 << 31)});
  }
  return phoneOperations['hello']!(args);
}

void _makePlugins(PluginHost host) => channels
  ..plugins = [for (final make in allPlugins) make(host)]
  ..simulates = phoneFolder != null;

Future<void> _start(Json options, Map<String, void Function()> adapters) async {
  final storage = Storage(Directory(storageFolder));
  final host = PluginHost(
    storage: storage,
    appName: options['appName']! as String,
    appVersion: options['appVersion']! as String,
    sqliteLibrary: options['sqlite'] as String?,
    emit: channels.emit,
  );
  PhoneBinding.isHeadless = phoneFolder != null;
  PhoneBinding.onRunApp = () {
    launchFacts['ranApp'] = isRunning = true;
    _keepAlive();
    // An app that has its own copy of the package may yet start that.
    if (options['serve'] == true && startService(null)) watchFlutterErrors();
  };
  _makePlugins(host..hasStarted = true);
  channels.followClock();
  _keepAlive();
  if (!hasSeam) {
    HttpClient.enableTimelineLogging = true;
    coverNewClients();
    if (options['binding'] == true) PhoneBinding();
  }
  await hardware.become(setup.display['model'] as Json? ?? {},
      isRunning: false);
  if (options['fonts'] case final String folder) {
    launchFacts['fonts'] =
        await loadSystemFonts(folder, except: options['ownFonts']! as List);
  }
  if (phoneFolder == null) return;
  if (options['sharesSqlite'] == true) shareHostSqlite(host.sqliteLibrary);
  if ((setup.link, hardware.hooks['dispatcher'])
      case (final link?, final Map<Symbol, Function> members)) {
    linkedDispatcher = LinkedDispatcher(link, members);
  }
  final seedRandom = hardware.hooks['seedRandom'] as void Function(int)?;
  final inIsolate = IsolateSetup(adapters, seedRandom);
  // A state has the ids that its own seed made, which may be this one.
  final generation = storage.store('phone')['generation'] as int? ?? 0;
  if (hasSeam) inIsolate.enter(setup.seed * 1000003 + generation);
  launchFacts['failedAdapters'] = inIsolate.registerPlugins();
  launchFacts['plugins'] = [for (final plugin in channels.plugins) plugin.name];
}

ErrorCallback? _guard;

/// The headless engine exits on an uncaught error, where a phone logs it and
/// goes on. Repeated, since the app may have set a handler since.
void _keepAlive() {
  final dispatcher = PlatformDispatcher.instance;
  final next = dispatcher.onError;
  if (phoneFolder == null || (next != null && next == _guard)) return;
  dispatcher.onError = _guard = (error, stack) {
    recordUncaught(error, stack, () => next?.call(error, stack));
    return true;
  };
}
