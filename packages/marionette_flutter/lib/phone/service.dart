/// The server's way to the phone: one service extension, whatever else the app
/// holds of ours.
library;

import 'dart:async';
import 'dart:convert';
import 'dart:developer';
import 'dart:io';

import '../src/protocol/journal.dart';
import '../src/protocol/json.dart';
import '../src/service/operations.dart';
import '../src/service/service.dart';
import 'binding.dart';
import 'conditions.dart';
import 'hardware.dart';
import 'network/exchange.dart';
import 'network/guest.dart';
import 'network/latency.dart';
import 'phone.dart';
import 'setup/setup.dart';

typedef PhoneOperation = FutureOr<Json> Function(Json args);

/// How the start of an app that we launched has gone.
final launchFacts = <String, Object?>{};

/// Whether the app has called `runApp`.
bool isRunning = false;

/// Where the server keeps the real display's settings.
final _realDisplay = <String, Object?>{};
bool _isServing = false, _isOpen = false;

/// `launch` adds its own.
final phoneOperations = <String, PhoneOperation>{
  'hello': _hello,
  'open': (args) async {
    final wasOpen = _isOpen;
    openSetup(args['name']! as String);
    return {..._hello(args), 'wasOpen': wasOpen};
  },
  'change': changePhone,
  'become': (model) async {
    if (isRunning) hardware.watch(seesTextInput: false);
    await hardware.become(model, isRunning: isRunning);
    return {};
  },
  'requests': (_) => {
        'entries': [...requestLog.entries],
        'dropped': requestLog.dropped
      },
  'request': (args) =>
      requestLog.details(args['id']! as String, args['most']! as int) ?? {},
  'journal': (_) => journal.part(first: 0, told: 0),
  'serve': (_) {
    isRunning = true;
    startService(null);
    return {};
  },
};

void servePhone() {
  if (_isServing) return;
  _isServing = true;
  journal.unusedStubs = unusedStubs;
  Zone.root.run(() => registerExtension('$extensionPrefix.phone', _handle));
}

Future<ServiceExtensionResponse> _handle(
    String _, Map<String, String> params) async {
  final args = jsonDecode(params['json']!) as Json;
  // A service call can arrive in the middle of a frame.
  await Future<void>.delayed(Duration.zero);
  final reply = await phoneOperations[args.remove('op')]!(args);
  // The app may have replaced our overrides since.
  if (!hasSeam && setup.requests.isNotEmpty) coverNewClients();
  return ServiceExtensionResponse.result(jsonEncode(reply));
}

/// Where the phone keeps what must last over a restart. [name] is that of this
/// run of the app, for one that has no folder of ours.
String keptFolder(String name) =>
    phoneFolder ?? (_ownFolder ??= _privateFolder(name).path);

String? _ownFolder;

/// Stubs may hold secrets, and only `createTemp` makes a folder that others
/// cannot read. Nothing runs when an app ends, so older ones are removed here.
Directory _privateFolder(String name) {
  const prefix = 'marionette-setup-';
  final stale = DateTime.now().subtract(const Duration(days: 2));
  for (final folder in Directory.systemTemp
      .listSync(followLinks: false)
      .whereType<Directory>()) {
    if (!folder.path.contains('${Platform.pathSeparator}$prefix')) continue;
    if (folder.path.contains('$prefix$name-')) return folder;
    try {
      if (folder.statSync().modified.isBefore(stale)) {
        folder.deleteSync(recursive: true);
      }
    } on FileSystemException {
      continue; // It is another user's.
    }
  }
  return Directory.systemTemp.createTempSync('$prefix$name-');
}

/// Takes up the set-up that was in force before the last restart.
void openSetup(String name) {
  if (_isOpen) return;
  _isOpen = true;
  setup = Setup.keptIn(File('${keptFolder(name)}/setup.jsonl'));
  followSetup();
}

Future<Json> changePhone(Json change) async {
  try {
    return await changeSetup(change);
  } on OverLimit catch (limit) {
    return {'over': limit.name};
  }
}

Json _hello(Json _) {
  final now = Conditions.current.now;
  return {
    ...launchFacts,
    'store': Service.getObjectId(_realDisplay),
    'hooks': Service.getObjectId(hardware.hooks),
    'journal': Service.getObjectId(journal),
    'journalId': journal.id,
    'folder': phoneFolder,
    'seam': hasSeam,
    'binding': PhoneBinding.exists,
    'display': setup.display,
    'hasRequestStubs': setup.requests.isNotEmpty,
    'hasDelayedRequests': hasDelayedRequests,
    'unused': unusedStubs(),
    'seed': setup.seed,
    'link': setup.link,
    'time': now.millisecondsSinceEpoch,
    'zone': setup.clock.zone,
    'zoneOffset': now.timeZoneOffset.inMinutes,
  };
}

/// The stubs that have matched nothing, but for those of HAR files, and those
/// for every URL, which are guards rather than mistakes.
List<Json> unusedStubs() => [
      for (final stub in setup.stubs)
        if (stub.used == 0 &&
            !stub.has({'recorded': true}) &&
            !stub.has({'url': '*'}))
          stub.describe(),
    ];
