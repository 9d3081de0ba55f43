import '../finding/durable.dart';
import '../finding/finder.dart';
import '../finding/obstacles.dart';
import '../finding/selector.dart';
import '../protocol/call.dart';
import '../protocol/json.dart';
import '../protocol/refusal.dart';
import '../rules/entry.dart';
import '../rules/entry_facts.dart';
import '../rules/screen.dart';
import 'aim.dart';
import 'report.dart';

Future<Json> waitFor(Call call) async {
  final selector = Selector.from(call.args);
  final state = call.string('state')!;
  final value = call.string('value');
  final start = await Screen.current();
  final before = Before(call, start);
  final wasThere = _present(start, selector).firstOrNull;
  final hadScope = _hasScope(start, selector);
  (Json, Selector) found(Screen screen, Entry entry) => (
        about(entry),
        durableSelector(Finder(screen), entry, selector, Purpose.any),
      );

  final (target, saved) = await retry(call, (screen) {
    if (state == 'gone') {
      if (_present(screen, selector).firstOrNull case final entry?) {
        throw Refusal(Reason.stillThere, about(entry));
      }
      _checkGone(screen, selector, hadScope: hadScope);
      return wasThere == null
          ? (<String, Object?>{}, selector)
          : found(start, wasThere);
    }
    final anyWillDo = state == 'present' && value == null;
    final entry = anyWillDo
        ? _present(screen, selector).firstOrNull ?? (throw Miss(selector))
        : Finder(screen).one(selector, Purpose.press);
    if (value != null && entry.secret) throw Refusal.atOnce(Reason.secretValue);
    final holds = value == null ||
        (entry.value == null
            ? value == entry.text
            : entry.values.contains(value));
    if (!holds || !_isIn(entry, state)) {
      throw Refusal(holds ? Reason.wrongState : Reason.wrongValue, {
        ...about(entry),
        'name': state,
        'candidates': [screen.describe(entry)],
      });
    }
    return found(screen, entry);
  });
  return {
    'done': compact({...target, 'state': state, 'value': value}),
    'selector': saved.toJson(),
    ...await before.report(call, grace: Duration.zero),
  };
}

/// No match is not enough: the target may be covered, or its scope misspelt.
void _checkGone(Screen screen, Selector selector, {required bool hadScope}) {
  if (!hadScope && !_hasScope(screen, selector)) {
    final scope = Selector(within: selector.within);
    throw Refusal(Reason.noScope, {'selector': scope.toJson()});
  }
  final List<Entry> matches;
  try {
    matches = Finder(screen).all(selector).skip(selector.index ?? 0).toList();
  } on Miss {
    final within = selector.within?.meanings ?? const [];
    // A scope that is only covered still holds what it held.
    for (final scope in within.expand(Finder(screen).all)) {
      _checkNotCovered(screen, scope);
    }
    return;
  }
  for (final entry in matches) {
    _checkNotCovered(screen, entry);
  }
}

/// What another page has replaced is gone. What a dialog lies over is not.
void _checkNotCovered(Screen screen, Entry entry) {
  if (entry.visibility != EntryVisibility.covered) return;
  final obstacle = whyUnseen(screen, entry).toJson();
  if (obstacle['kind'] == 'page') return;
  throw Refusal(Reason.onlyCovered, {...about(entry), 'obstacle': obstacle});
}

bool _hasScope(Screen screen, Selector selector) {
  try {
    return selector.within?.meanings.any(
          (scope) => Finder(screen).all(scope).isNotEmpty,
        ) ??
        true;
  } on Miss {
    return false;
  }
}

List<Entry> _present(Screen screen, Selector selector) {
  try {
    final found = Finder(screen).present(selector, Purpose.any);
    return found.skip(selector.index ?? 0).toList();
  } on Miss {
    return const [];
  }
}

bool _isIn(Entry entry, String state) => switch (state) {
      'present' => true,
      'enabled' => entry.takesPointers && !entry.disabled && !entry.blocked,
      'selected' => entry.selected == true || entry.checked == true,
      _ => entry.states.contains(state),
    };
