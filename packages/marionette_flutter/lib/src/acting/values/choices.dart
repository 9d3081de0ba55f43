/// Toggles and drop-downs.
library;

import 'dart:convert';

import 'package:flutter/widgets.dart';

import '../../finding/finder.dart';
import '../../finding/miss.dart';
import '../../finding/selector.dart';
import '../../frames/frames.dart';
import '../../protocol/call.dart';
import '../../protocol/json.dart';
import '../../protocol/refusal.dart';
import '../../rules/entry.dart';
import '../../rules/screen.dart';
import '../../tree/known_widgets.dart';
import '../search.dart';
import 'setter.dart';

const _flags = {
  'true': true,
  'on': true,
  'checked': true,
  'false': false,
  'off': false,
  'unchecked': false,
};

/// A switch, a check box, a radio button, or a chip or segment that is chosen.
class ToggleSetter extends Setter {
  ToggleSetter._(super.call, super.screen, Entry entry, this._wanted)
      : _control = Anchor(entry.core),
        _last = entry;

  static Setter? at(Call call, Screen screen, Entry entry, String value) {
    final wanted = _flags[value.toLowerCase()];
    final isChoice = entry.chain.any((node) => declaresSelected(node.widget));
    if (entry.checked == null && !(isChoice && wanted != null)) return null;
    if (wanted == null) throw badValue(entry, 'true or false');
    return ToggleSetter._(call, screen, entry, wanted);
  }

  final Anchor _control;
  final bool _wanted;

  /// A list may drop a row once it is ticked.
  Entry? _last;

  @override
  Future<void> look() async {
    await super.look();
    _last = _control.find(screen) == null ? null : _control.entry(screen);
  }

  @override
  String? get value => switch (_last) {
        null => null,
        Entry(mixed: true) => 'mixed',
        Entry(:final checked, :final selected) =>
          '${checked ?? selected == true}',
      };

  @override
  bool get isDone => _last == null || value == '$_wanted';

  @override
  Future<void> run() async {
    final first = value;
    await tap(_control.node(screen));
    // One with three states may have to pass through the third.
    if (!isDone && value != first) await tap(_control.node(screen));
  }
}

/// Opens a drop-down, finds the item and taps it.
class MenuSetter extends Setter {
  MenuSetter._(super.call, super.screen, Entry entry, this._wanted)
      : _control = Anchor(entry.head);

  static Setter? at(Call call, Screen screen, Entry entry, String value) {
    final near = entry.core.upwards.takeWhile(
      (node) =>
          !node.isBoundary && node.size.height <= entry.outermost.size.height,
    );
    return entry.takesPointers && near.any((node) => isDropdown(node.widget))
        ? MenuSetter._(call, screen, entry, value)
        : null;
  }

  final Anchor _control;
  final String _wanted;

  Entry? get _entry => switch (_control.find(screen)) {
        final node? => screen.entryFor(node),
        null => null,
      };

  bool _isWanted(String text) =>
      textMatchers(_wanted).any((test) => test(text));

  @override
  String? get value {
    final shown = [_entry?.value, ...?_entry?.captions].nonNulls;
    return shown.where(_isWanted).firstOrNull ?? shown.firstOrNull;
  }

  @override
  bool get isDone => value != null && _isWanted(value!);

  @override
  Future<void> run() async {
    final old = {for (final entry in screen.entries) entry.core.element};
    await tap(_control.node(screen));
    final selector = Selector(text: _wanted);
    bool isNew(Entry entry) => !old.contains(entry.core.element);
    Entry? item() =>
        Finder(screen).present(selector, Purpose.any).where(isNew).firstOrNull;
    if (item() == null) {
      final offered = {
        for (final entry in screen.entries.where(isNew))
          if (entry.takesPointers && entry.text != null) entry.text!,
      };
      try {
        await Search(call, selector, screen, waits: false).run();
      } on Refusal catch (refusal) {
        if (refusal.reason == Reason.withdrawn || offered.isEmpty) rethrow;
      }
      await look();
      if (item() == null && offered.isNotEmpty) {
        await _close(screen.entries.where(isNew).lastOrNull);
        final names = offered.take(12).map((it) => jsonEncode(cut(it, 40)));
        throw badValue(
            _control.entry(screen), 'a value such as ${names.join(', ')}');
      }
    }
    await tap((item() ?? (throw explainMiss(screen, selector))).core);
  }

  /// As the escape key would. A menu that is left open is in no saved flow.
  Future<void> _close(Entry? item) async {
    if (item == null) return;
    Frames.asPlatform(
      () => Actions.maybeInvoke(item.core.element, const DismissIntent()),
    );
    await look();
  }
}
