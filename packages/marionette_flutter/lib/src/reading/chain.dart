/// Which widgets make up an entry, and which of them gives it its type.
library;

import 'package:flutter/widgets.dart';

import 'duck.dart';
import 'entry.dart';
import 'source.dart';
import 'spot.dart';

/// The most that padding and minimum sizes add to a control.
const margin = 48.0;

final _child = Duck<Widget>((widget) => widget.child);
final _children = Duck<List<Widget>>((widget) => widget.children);
final _builder = Duck<Function>((widget) => widget.builder);

/// Whether [outer] is [inner] with nothing but decoration round it.
bool wraps(Spot outer, Spot inner) =>
    outer.size.height <= inner.size.height + margin &&
    inner.upwards
        .skip(1)
        .takeWhile((spot) => spot != outer.parent)
        .every((spot) => spot.children == 1 && !spot.isBoundary);

/// Gives [entry] the spots from its core up to [top], and those above that add
/// no content of their own.
void claimChain(Entry entry, Spot top) {
  final start = entry.chain.isEmpty ? entry.core : entry.outermost.parent;
  for (var spot = start; spot != null; spot = spot.parent) {
    if (spot.order < top.order && !_adds(spot, entry, top)) break;
    if (spot.entry != null && spot.entry != entry) break;
    entry.chain.add(spot..entry = entry);
  }
}

bool _adds(Spot spot, Entry entry, Spot top) {
  if (spot.isBoundary || spot.contents != top.contents) return false;
  if (spot.size.height > top.size.height + margin) return false;
  if (entry.role != Role.control) {
    // A labelled `Semantics` round a text is an entry of its own.
    final traits = spot.traits;
    final named = (traits?.label ?? traits?.value) != null;
    final isOwn = Source.tracked ? spot.authored : spot.parent!.widget is! Text;
    if (named && isOwn) return false;
  }
  if (spot.size.width <= top.size.width + margin * 2) return true;
  // A control is not the whole row that it is aligned in, unless that row is
  // all that could name it.
  return entry.role == Role.control && isPrimitive(headOf(entry.chain));
}

/// The outermost widget of a [chain] that is the thing itself: not one that
/// was merely handed it as a child, or a builder.
Spot headOf(List<Spot> chain) {
  Spot? authored, public;
  final below = Set<Widget>.identity();
  for (final spot in chain) {
    final widget = spot.widget;
    // It builds nothing of the author's, so it was handed what is theirs.
    final isHost =
        authored != null &&
        !isPrimitive(authored) &&
        !(spot.firstChild?.authored ?? false);
    final candidate =
        (widget is StatelessWidget || widget is StatefulWidget) &&
        !isHost &&
        !below.contains(_child(widget)) &&
        !(_children(widget)?.any(below.contains) ?? false) &&
        !_isBuilder(widget);
    if (candidate && spot.authored) authored = spot;
    if (candidate && !spot.type.startsWith('_')) public = spot;
    below.add(widget);
  }
  // A wrapper of the author's, such as a `Draggable`, may be all there is.
  final first = chain.first;
  return authored ?? (first.authored ? first : public ?? first);
}

/// The widget nearest to the start of a [chain] that the app's authors wrote.
Spot nearestHeadOf(List<Spot> chain) =>
    chain.where((spot) => spot.authored).firstOrNull ??
    chain.take(6).where((spot) => spot.widget is Text).firstOrNull ??
    (Source.tracked ? chain.first : headOf(chain));

/// Whether a widget's type says no more than that it detects gestures.
bool isPrimitive(Spot spot) =>
    spot.widget is GestureDetector ||
    spot.widget is RawGestureDetector ||
    spot.widget is Listener ||
    spot.widget is Semantics ||
    spot.widget is EditableText ||
    spot.type.startsWith('Ink');

/// Whether a widget only builds or decorates another, going by its fields.
bool isWrapper(Spot spot) =>
    _child(spot.widget) != null || _isBuilder(spot.widget);

bool _isBuilder(Widget widget) =>
    widget is! FormField &&
    (_builder(widget) != null || typeName(widget).contains('Builder'));
