/// Gathers detectors and semantics into controls, each once.
library;

import 'package:flutter/widgets.dart';

import '../tree/geometry.dart';
import '../tree/known_widgets.dart';
import '../tree/source.dart';
import '../tree/traits.dart';
import '../tree/tree.dart';
import 'chain.dart';
import 'entry.dart';
import 'reading.dart';

/// A control is whatever has a gesture recogniser, takes text or declares
/// itself to be one. It bears the type of the widget that the author wrote.
void findControls(Reading reading) {
  final drafts = <_Draft>[];
  _Draft? open;
  for (final node in reading.tree.described) {
    if (!node.traits!.isCore || node.geometry == null) continue;
    while (open != null && !open.top.contains(node)) {
      open = open.parent;
    }
    if (open == null || !open.absorb(node)) {
      drafts.add(open = _Draft(node, open));
    }
  }

  final controls = <Entry>[];
  for (final draft in drafts.reversed) {
    final isServed = draft.parent?.servesOthers ?? true;
    if (draft.isOnlyDeclared && !isServed) {
      // Its states are read later, as those of any semantics in a control.
      continue;
    }
    if (draft.finish(reading) case final entry?) controls.add(entry);
  }
  reading.controls.addAll(controls.reversed);
  reading.entries.addAll(reading.controls);
}

/// The cores that have so far turned out to be one control.
class _Draft {
  _Draft(this.top, this.parent) : primary = top {
    _add(top);
  }

  final Node top;
  final _Draft? parent;

  /// The innermost core that takes the pointer.
  Node primary;
  final cores = <Node>[];
  final gestures = <Gesture>{};
  bool hasDetector = false;
  Node? input, face;

  bool _any(bool Function(Traits traits) test) =>
      cores.any((core) => test(core.traits!));

  bool get isOnlyDeclared =>
      !hasDetector && input == null && !_any((t) => t.acts || t.configured);

  bool get servesOthers =>
      _any((t) => t.hasCustomRecognizer) && !primary.authored;

  void _add(Node node, {bool passive = false}) {
    final traits = node.traits!;
    cores.add(node);
    if (traits.takesText) input ??= node;
    if (traits.gestures case final own? when !passive) {
      gestures.addAll(own);
      hasDetector = true;
      primary = node;
    }
  }

  /// Takes in a core further down, if that is a part of the same control.
  bool absorb(Node node) {
    final traits = node.traits!;
    final taps = gestures.contains(Gesture.tap);
    if (node.scroller != top.scroller && input == null) return false;
    final ignored = taps && _isOnlyItsFace(node);
    // The toggle that a tile of the design system is made of. A switch's own
    // drag, which lies round its tap, is no such tile.
    final merged = hasDetector &&
        (taps || gestures.isEmpty) &&
        node.mergedBy != null &&
        node.mergedBy == primary.mergedBy &&
        !_authoredBelowPrimary(node);
    if (ignored || merged) {
      _add(node, passive: true);
      return true;
    }

    final bool same;
    if (traits.takesText) {
      same = input == null &&
          (_any((t) => t.selectsText) ||
              top.size.height <= node.size.height + margin);
    } else if (traits.configured) {
      same = false;
    } else if (!hasDetector && (input != null || _any((t) => t.configured))) {
      same = node.contents == top.contents || wraps(top, node);
    } else if (taps && (traits.isControl || traits.gestures != null)) {
      // Two things that take taps are one only if neither has room of its own.
      same = wraps(primary, node) &&
          (node.rect.encloses(primary.rect) || !_authoredBelowPrimary(node));
    } else {
      same = wraps(primary, node) ||
          (!hasDetector && node.rect.inflate(8).encloses(top.rect));
    }
    if (same) _add(node);
    return same;
  }

  /// Whether a core that gets no pointers is shown for its looks alone, while
  /// this control takes the tap: the field of a date picker, or a row's check
  /// box. Any other is a control of its own, and blocked.
  bool _isOnlyItsFace(Node node) {
    if (node.ignoredBy == primary.ignoredBy) return false;
    if (face?.contains(node) ?? false) return true;
    final isRowsToggle =
        node.traits!.checked != null && primary.size.height <= margin * 3;
    if (face != null || !(isRowsToggle || wraps(primary, node))) return false;
    face = isRowsToggle ? node : primary;
    return true;
  }

  bool _authoredBelowPrimary(Node node) => node.upwards
      .takeWhile((above) => above != primary)
      .any((above) => above.authored);

  /// The control, or null when it proves to be inert or the framework's own.
  Entry? finish(Reading reading) {
    final editable = input?.traits!.editable?.widget;
    // Selectable text is built as a field that does not fill its line.
    final isText = editable != null && editable.readOnly && !editable.forceLine;
    final configured = cores.where((c) => c.traits!.configured).firstOrNull;
    final entry = Entry(isText ? Role.text : Role.control, primary)
      ..gestures.addAll(isText ? const [] : gestures)
      ..input = input;
    reading.claimChain(entry, top);
    entry.head = configured ?? headOf(entry.chain);

    final live = gestures.isNotEmpty ||
        input != null ||
        _any((t) => t.acts) ||
        (configured != null && !hasDetector);
    final switchedOff = cores.any(
      (core) =>
          core.traits!.enabled == false &&
          core.order <= _ownEnd &&
          !(core.ignoredBy != primary.ignoredBy && face == primary),
    );
    entry.disabled = !isText && (switchedOff || !live);
    final declared = _any((t) => t.isControl) || configured != null;
    final byAuthor = entry.chain.any((node) => node.authored);
    final bool keep;
    if (live) {
      final onlyMoves = !gestures.contains(Gesture.tap) && !_any((t) => t.acts);
      final isDraggable = entry.chain.any(
        (node) =>
            node.widget is Dismissible ||
            node.widget is Draggable ||
            isDragHandle(node) ||
            dialOf(node.widget) != null,
      );
      keep = !onlyMoves || declared || input != null || byAuthor || isDraggable;
    } else {
      keep = declared || (hasDetector && (switchedOff || _isLeftEmpty(entry)));
    }
    if (!keep) {
      for (final node in entry.chain) {
        reading.claim(node, null);
      }
      return null;
    }
    if (Source.tracked && !byAuthor) entry.head = _frameworkHead(entry);
    return entry;
  }

  /// Whether it is the author's detector, with its callback null for now.
  bool _isLeftEmpty(Entry entry) {
    if (Source.tracked) {
      final written = entry.chain.where((node) => node.authored).firstOrNull;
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

  Node get _lastWrapped => cores.lastWhere(
        (core) => core.order <= primary.order || wraps(primary, core),
      );

  /// A part of a composite widget, such as a tab, is best known by the widget
  /// that the author put into it.
  Node _frameworkHead(Entry entry) {
    if (!isPrimitive(entry.head)) return entry.head;
    for (var node = primary.firstChild; node != null; node = node.firstChild) {
      if (!node.authored) continue;
      final widget = node.widget;
      final plain = widget is Text || node.contents == 0;
      return plain || widget is RenderObjectWidget ? entry.head : node;
    }
    return entry.head;
  }
}
