/// Gathers detectors and semantics into controls, each once.
library;

import 'package:flutter/widgets.dart';

import 'chain.dart';
import 'entry.dart';
import 'place.dart';
import 'source.dart';
import 'spot.dart';
import 'traits.dart';
import 'walk.dart';

/// The controls of a [walk], outer ones before those that they hold.
List<Entry> findControls(Walk walk) {
  final drafts = <_Draft>[];
  _Draft? open;
  for (final spot in walk.described) {
    if (!spot.traits!.isCore || spot.place == null) continue;
    while (open != null && !open.top.contains(spot)) {
      open = open.parent;
    }
    if (open == null || !open.absorb(spot)) {
      drafts.add(open = _Draft(spot, open));
    }
  }

  final controls = <Entry>[];
  for (final draft in drafts.reversed) {
    if (draft.isOnlyDeclared && draft.parent != null) {
      // Its states are read later, as those of any semantics in a control.
      continue;
    }
    if (draft.finish() case final entry?) controls.add(entry);
  }
  return controls.reversed.toList();
}

/// The cores that have so far turned out to be one control.
class _Draft {
  _Draft(this.top, this.parent) : primary = top {
    _add(top);
  }

  final Spot top;
  final _Draft? parent;

  /// The innermost core that takes the pointer.
  Spot primary;
  final cores = <Spot>[];
  final gestures = <Gesture>{};
  bool hasDetector = false;
  Spot? input, face;

  bool _any(bool Function(Traits traits) test) =>
      cores.any((core) => test(core.traits!));

  bool get isOnlyDeclared =>
      !hasDetector && input == null && !_any((t) => t.acts || t.configured);

  void _add(Spot spot, {bool passive = false}) {
    final traits = spot.traits!;
    cores.add(spot);
    if (traits.takesText) input ??= spot;
    if (traits.gestures case final own? when !passive) {
      gestures.addAll(own);
      hasDetector = true;
      primary = spot;
    }
  }

  /// Takes in a core further down, if that is a part of the same control.
  bool absorb(Spot spot) {
    final traits = spot.traits!;
    final taps = gestures.contains(Gesture.tap);
    if (spot.scroller != top.scroller && input == null) return false;
    final ignored = taps && _isOnlyItsFace(spot);
    // The toggle that a tile of the design system is made of.
    final merged =
        hasDetector &&
        spot.mergedBy != null &&
        spot.mergedBy == primary.mergedBy &&
        !_authoredBelowPrimary(spot);
    if (ignored || merged) {
      _add(spot, passive: true);
      return true;
    }

    final bool same;
    if (traits.takesText) {
      same =
          input == null &&
          (_any((t) => t.selectsText) ||
              top.size.height <= spot.size.height + margin);
    } else if (traits.configured) {
      same = false;
    } else if (!hasDetector && (input != null || _any((t) => t.configured))) {
      same = spot.contents == top.contents || wraps(top, spot);
    } else if (taps && (traits.isControl || traits.gestures != null)) {
      // Two things that take taps are one only if neither has room of its own.
      same =
          wraps(primary, spot) &&
          (spot.rect.encloses(primary.rect) || !_authoredBelowPrimary(spot));
    } else {
      same =
          wraps(primary, spot) ||
          (!hasDetector && spot.rect.inflate(8).encloses(top.rect));
    }
    if (same) _add(spot);
    return same;
  }

  /// Whether a core that gets no pointers is shown for its looks alone, while
  /// this control takes the tap: the field of a date picker, or a row's check
  /// box. Any other is a control of its own, and blocked.
  bool _isOnlyItsFace(Spot spot) {
    if (spot.ignoredBy == primary.ignoredBy) return false;
    if (face?.contains(spot) ?? false) return true;
    final isRowsToggle =
        spot.traits!.checked != null && primary.size.height <= margin * 3;
    if (face != null || !(isRowsToggle || wraps(primary, spot))) return false;
    face = isRowsToggle ? spot : primary;
    return true;
  }

  bool _authoredBelowPrimary(Spot spot) => spot.upwards
      .takeWhile((above) => above != primary)
      .any((above) => above.authored);

  /// The control, or null when it proves to be inert or the framework's own.
  Entry? finish() {
    final editable = input?.traits!.editable?.widget;
    // Selectable text is built as a field that does not fill its line.
    final isText = editable != null && editable.readOnly && !editable.forceLine;
    final configured = cores.where((c) => c.traits!.configured).firstOrNull;
    final entry =
        Entry(isText ? Role.text : Role.control, primary)
          ..gestures.addAll(isText ? const [] : gestures)
          ..input = input;
    claimChain(entry, top);
    entry.head = configured ?? headOf(entry.chain);

    final live =
        gestures.isNotEmpty ||
        input != null ||
        _any((t) => t.acts) ||
        (configured != null && !hasDetector);
    final switchedOff = cores.any(
      (core) => core.traits!.enabled == false && core.order <= _ownEnd,
    );
    entry.disabled = !isText && (switchedOff || !live);
    final declared = _any((t) => t.isControl) || configured != null;
    final byAuthor = entry.chain.any((spot) => spot.authored);
    final bool keep;
    if (live) {
      final onlyMoves = !gestures.contains(Gesture.tap) && !_any((t) => t.acts);
      final isDraggable = entry.chain.any(
        (spot) => spot.widget is Dismissible || spot.widget is Draggable,
      );
      keep = !onlyMoves || declared || input != null || byAuthor || isDraggable;
    } else {
      keep = declared || (hasDetector && (switchedOff || _isLeftEmpty(entry)));
    }
    if (!keep) {
      for (final spot in entry.chain) {
        spot.entry = null;
      }
      return null;
    }
    if (Source.tracked && !byAuthor) entry.head = _frameworkHead(entry);
    return entry;
  }

  /// Whether it is the author's detector, with its callback null for now.
  bool _isLeftEmpty(Entry entry) {
    if (Source.tracked) {
      final written = entry.chain.where((spot) => spot.authored).firstOrNull;
      return written != null && isPrimitive(written);
    }
    // Flutter's own detectors lie deeper in the widgets that build them.
    final detector = primary.parent!;
    return detector.widget is GestureDetector &&
        detector.parent == entry.head &&
        !entry.head.type.startsWith('_');
  }

  /// What follows is shown passively, and may well be disabled.
  int get _ownEnd => gestures.isEmpty ? top.end : _lastWrapped.order;

  Spot get _lastWrapped => cores.lastWhere(
    (core) => core.order <= primary.order || wraps(primary, core),
  );

  /// A part of a composite widget, such as a tab, is best known by the widget
  /// that the author put into it.
  Spot _frameworkHead(Entry entry) {
    if (!isPrimitive(entry.head)) return entry.head;
    for (var spot = primary.firstChild; spot != null; spot = spot.firstChild) {
      if (!spot.authored) continue;
      final widget = spot.widget;
      final plain = widget is Text || spot.contents == 0;
      return plain || widget is RenderObjectWidget ? entry.head : spot;
    }
    return entry.head;
  }
}
