import 'dart:developer';

import 'package:flutter/foundation.dart';

import '../acting/actions.dart';
import '../acting/report.dart';
import '../acting/wait_for.dart';
import '../explain/audit.dart';
import '../explain/inspect.dart';
import '../explain/listing.dart';
import '../explain/profile.dart';
import '../explain/screenshot.dart';
import '../explain/survey.dart';
import '../finding/selector.dart';
import '../frames/frames.dart';
import '../protocol/call.dart';
import '../protocol/journal.dart';
import '../protocol/json.dart';
import '../rules/screen.dart';
import 'recorded_requests.dart';
import 'reloads.dart';

/// The number changes when the shape of replies does, so that today's code can
/// serve beside an older copy.
const extensionPrefix = 'ext.marionette.v3';

typedef Operation = Future<Json> Function(Call call);

/// Everything that the server can ask for.
final Map<String, Operation> operations = {
  ...actions,
  'mark': mark,
  'settle': settleAgain,
  'hello': _hello,
  'glance': _readSecrets,
  'list': listScreen,
  'wait_for': waitFor,
  'screenshot': screenshot,
  'inspect': inspect,
  'state': stateOf,
  'display': displayOf,
  'audit': audit,
  'profile': profile,
  'survey': survey,
  'requests': recordedRequests,
};

/// Whether it acts on the screen, or reports on what did.
bool isAction(String operation) =>
    actions.containsKey(operation) || operation == 'settle';

/// A screenshot of a target may have to scroll to it.
bool takesTurns(String operation, Call call) =>
    isAction(operation) ||
    operation == 'mark' ||
    (operation == 'screenshot' && Selector.from(call.args).names);

Future<Json> _hello(Call call) async {
  await Frames.learnAppZone();
  return {
    'journalId': journal.id,
    'hasRequests': journal.hasRequests,
    if (kIsWeb) 'reloadStamp': reloadStamp(),
    if (!kIsWeb) 'journalObject': Service.getObjectId(journal)
  };
}

/// For what every reply carries, such as the passwords on screen.
Future<Json> _readSecrets(Call call) async {
  await Screen.current();
  return {};
}
