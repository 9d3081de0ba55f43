/// What the app has done beside drawing, in the order in which it happened.
library;

import 'dart:developer';
import 'dart:math';

import 'json.dart';

final journal = Journal._();

/// An entry is a map, so that the phone can write to the journal of another
/// copy of this package. Its writer may change it while it is `pending`.
///
/// Its `kind` is `error`, `log`, `request`, `call`, `work`, `exit` or `match`.
/// One that is `notable` is told to a caller even if none of its actions caused it.
class Journal {
  Journal._();

  static const _mostOfAKind = 500;

  /// Each start of the app has another.
  final id = Random.secure().nextInt(1 << 30).toRadixString(36);

  /// Each kind has its own room, so that a flood of one loses none of another.
  final _entries = <Object?, Map<Object, Json>>{};
  dynamic _other;

  /// The sequence number of the newest entry.
  int last = 0;

  /// Set by the phone: whether it puts every request in here, and which of its
  /// stubs have matched nothing.
  bool hasRequests = false;
  List<Json> Function() unusedStubs = () => const [];

  /// An entry replaces the earlier one of its kind with the same [key].
  void add(Json entry, {Object? key}) {
    if (_other != null) {
      _other.add(entry, key: key);
      return;
    }
    entry['seq'] = ++last;
    final ofKind = _entries[entry['kind']] ??= {};
    ofKind.remove(key);
    ofKind[key ?? last] = entry;
    if (ofKind.length > _mostOfAKind) ofKind.remove(ofKind.keys.first);
  }

  /// Also sends [entry] at once, since the app may be about to hang or exit.
  void announce(Json entry) {
    add(entry..['time'] = DateTime.now().millisecondsSinceEpoch);
    postEvent('marionette.journal', {...entry, 'journal': id});
  }

  /// The entries from the number [first] on.
  List<Json> since(int first) => [
        if (first <= last)
          for (final ofKind in _entries.values)
            ...ofKind.values.where((entry) => _seq(entry) >= first),
      ]..sort((a, b) => _seq(a) - _seq(b));

  /// Whether any entry of this [kind] is `pending`, however old it is.
  bool hasPending(String kind) =>
      _entries[kind]?.values.any((entry) => entry['pending'] == true) ?? false;

  /// An action's part: all from [first] on, and what is notable after [told].
  Json part({required int first, required int told}) => {
        'id': id,
        'first': first,
        'last': last,
        'unused': unusedStubs(),
        'entries': [
          for (final entry in since(min(first, told + 1)))
            if (_seq(entry) >= first || entry['notable'] == true) entry,
        ],
      };

  /// Invoked by the server with the journal of the copy that serves it.
  @pragma('vm:entry-point')
  void forwardTo(Object other) {
    if (identical(other, this) || _other != null) return;
    _other = other;
    _other.unusedStubs = unusedStubs;
    since(0).forEach(add);
  }

  static int _seq(Json entry) => entry['seq']! as int;
}
