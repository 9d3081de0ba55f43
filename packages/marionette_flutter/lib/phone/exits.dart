/// What leaves the app other than by HTTP, and what was kept from leaving.
library;

import 'dart:io';

import '../src/protocol/injected.dart';
import '../src/protocol/journal.dart';
import '../src/protocol/json.dart';
import 'conditions.dart';
import 'isolates.dart';

enum Way { request, message, socket, process, file }

/// [blocked] is the [Injected.reason], if it did not leave.
void recordExit(Way way, String target, {String? blocked}) => tellMain(
      _record,
      compact({
        'kind': 'exit',
        'notable': true,
        'way': way.name,
        'target': cut(target, 500),
        'blocked': blocked,
      }),
    );

void _record(Json entry) => journal.add(entry, key: '$entry');

/// Records that the app does something to the host. Under the seal, it throws
/// the error that [refusal] makes of a denied permission instead.
void leave(Way way, String target, Exception Function(OSError) refusal) {
  final isSealed = Conditions.current.isSealed;
  recordExit(way, target, blocked: isSealed ? 'held' : null);
  if (isSealed) {
    throw refusal(const InjectedError('held', 'Write held back', 13));
  }
}

/// Wrappers such as those of package:http keep this, whatever else they copy.
class InjectedError extends OSError implements Injected {
  const InjectedError(this.reason, super.message, super.errorCode);

  @override
  final String reason;
}
