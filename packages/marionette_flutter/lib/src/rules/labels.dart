/// Names a control that has no text of its own after the text that labels it.
library;

import 'dart:math';

import 'package:flutter/widgets.dart';

import '../tree/geometry.dart';
import '../tree/tree.dart';
import 'chain.dart';
import 'entry.dart';
import 'reading.dart';

/// The most that a label and a message add to the height of a field.
const _groupHeight = 96.0;
const _gap = 24.0;
const _mostColumns = 24;

/// A text that has become a name is no longer an entry of its own.
void adoptLabels(Reading reading) {
  final entries = reading.entries;
  final adopted = <Entry>{};
  void adopt(Entry control, Entry text) {
    control.captions.addAll(text.captions);
    control.paragraphs.addAll(text.paragraphs);
    if ((text.key ?? text.identifier) != null) return;
    adopted.add(text);
    for (final node in text.chain) {
      reading.claim(node, control);
    }
  }

  bool isFree(Entry entry) =>
      entry.role == Role.text && !entry.header && !adopted.contains(entry);

  for (final (i, control) in entries.indexed) {
    if (control.role != Role.control || control.isRegion) continue;
    if (control.captions.isNotEmpty || control.label != null) continue;
    final isField = control.input != null;
    final wantsLabel = isField || control.slider || control.checked != null;
    final group = _groupOf(reading, control);
    final mates = group == null ? null : _inside(group, entries, i);

    if (mates != null && !wantsLabel) {
      // An ink well laid over a card is named by the card's texts.
      if (control.tooltip != null) continue;
      for (final text in mates.where(isFree).toList()) {
        if (control.rect.encloses(text.rect)) adopt(control, text);
      }
      if (control.captions.isNotEmpty) _widen(reading, control, group!);
    } else if (mates != null && mates.length <= 3 && mates.every(isFree)) {
      final first = mates.firstOrNull;
      if (first == null) continue;
      if (isField && first.rect.top >= control.rect.bottom) continue;
      // Of captions side by side, it is the one in the control's column.
      final label = mates
              .where((text) => _shareLine(text, first) && _above(text, control))
              .firstOrNull ??
          first;
      adopt(control, label);
      if (label == first && (isField || isPrimitive(control.head))) {
        _widen(reading, control, group!);
      }
    } else if (wantsLabel) {
      final before = i > 0 ? entries[i - 1] : null;
      final after = entries.elementAtOrNull(i + 1);
      final label = [
        if (control.text == null) ...[
          if (before != null && _inLine(before, control)) before,
          if (after != null && !isField && _inLine(after, control)) after,
          if (before != null && _above(before, control)) before,
        ],
        _columnCaption(entries, i),
      ].nonNulls.where(isFree).firstOrNull;
      if (label != null) adopt(control, label);
    }
  }
  entries.removeWhere(adopted.contains);
}

/// The nearest ancestor with other content, if it is small enough to be one
/// labelled control.
Node? _groupOf(Reading reading, Entry control) {
  final top = control.outermost;
  for (final node in top.upwards.skip(1)) {
    final tooTall = node.size.height > top.size.height + _groupHeight;
    final isTaken = reading.entryAt(node) != null;
    if (node.isBoundary || tooTall || isTaken) return null;
    if (node.contents > top.contents) return node.contents > 12 ? null : node;
  }
  return null;
}

/// The entries in [group] other than the one at [index].
List<Entry> _inside(Node group, List<Entry> entries, int index) {
  var first = index, last = index;
  while (first > 0 && group.contains(entries[first - 1].core)) {
    first--;
  }
  while (last + 1 < entries.length && group.contains(entries[last + 1].core)) {
    last++;
  }
  return entries.sublist(first, last + 1)..removeAt(index - first);
}

/// The text over the control at [index], where a row of captions stands over a
/// row of controls. Other cells then come between the two in paint order.
Entry? _columnCaption(List<Entry> entries, int index) {
  final control = entries[index];
  final boundary = _boundaryOf(control);
  final earlier = [
    for (var i = max(0, index - _mostColumns); i < index; i++) entries[i],
  ].where((entry) => _boundaryOf(entry) == boundary).toList();
  final texts = earlier.where((entry) => entry.role == Role.text);
  final caption = texts.where((text) => _above(text, control)).lastOrNull;
  if (caption == null) return null;
  // Another column must be made alike, or this is just some text further up.
  final hasTwin = entries
      .skip(max(0, index - _mostColumns))
      .take(2 * _mostColumns)
      .where((other) => other != control && other.role == Role.control)
      .where((other) => _shareLine(other, control))
      .any(
        (other) => texts.any(
          (text) =>
              text != caption &&
              _shareLine(text, caption) &&
              _above(text, other),
        ),
      );
  return hasTwin ? caption : null;
}

Node? _boundaryOf(Entry entry) =>
    entry.core.upwards.where((node) => node.isBoundary).firstOrNull;

/// Lets the widget that builds the whole [group] give the control its type.
void _widen(Reading reading, Entry control, Node group) {
  reading.claimChain(control, group);
  final head = headOf(control.chain);
  // The author's own widget, not a tile that was handed the control.
  if (head.authored && (head.firstChild?.authored ?? false)) {
    control.head = head;
  }
}

bool _shareLine(Entry a, Entry b) =>
    a.rect.top < b.rect.bottom && b.rect.top < a.rect.bottom;

bool _inLine(Entry text, Entry control) {
  final (Rect a, Rect b) = (text.rect, control.rect);
  return text.core.scroller == control.core.scroller &&
      a.center.dy > b.top &&
      a.center.dy < b.bottom &&
      (a.right <= b.left + 1 || (a.left - b.right).abs() <= _gap);
}

bool _above(Entry text, Entry control) {
  final (Rect a, Rect b) = (text.rect, control.rect);
  return text.core.scroller == control.core.scroller &&
      (b.top - a.bottom).abs() <= _gap &&
      a.left < b.right - 1 &&
      a.right > b.left + 1;
}
