/// Which widgets make up an entry, and which of them gives it its type.
library;

import 'package:flutter/widgets.dart';

import '../tree/known_widgets.dart';
import '../tree/source.dart';
import '../tree/tree.dart';

/// The most that padding and minimum sizes add to a control.
const margin = 48.0;

/// Whether [outer] is [inner] with nothing but decoration round it.
bool wraps(Node outer, Node inner) =>
    outer.size.height <= inner.size.height + margin &&
    inner.upwards
        .skip(1)
        .takeWhile((node) => node != outer.parent)
        .every((node) => node.children == 1 && !node.isBoundary);

/// The outermost widget of a [chain] that is the thing itself: not one that
/// was merely handed it as a child, or a builder.
Node headOf(List<Node> chain) {
  Node? authored;
  for (var i = 0; i < chain.length; i++) {
    final node = chain[i];
    if (node.hasRenderObject || !node.authored) continue;
    // It builds nothing of the author's, so it was handed what is theirs.
    final isHost = authored != null &&
        !isPrimitive(authored) &&
        !(node.firstChild?.authored ?? false);
    if (!isHost && _buildsItself(chain, i)) authored = node;
  }
  if (authored != null) return authored;
  // A wrapper of the author's, such as a `Draggable`, may be all there is.
  if (chain.first.authored) return chain.first;
  for (var i = chain.length - 1; i > 0; i--) {
    final isPublic = !chain[i].type.startsWith('_');
    if (isPublic && _buildsItself(chain, i)) return chain[i];
  }
  return chain.first;
}

/// Whether the widget at [index] makes those before it in the [chain].
bool _buildsItself(List<Node> chain, int index) {
  final widget = chain[index].widget;
  if (widget is! StatelessWidget && widget is! StatefulWidget) return false;
  final handed = [childOf(widget), ...?childrenOf(widget)];
  for (var i = 0; i < index; i++) {
    if (handed.contains(chain[i].widget)) return false;
  }
  return !isBuilder(widget);
}

/// The widget nearest to the start of a [chain] that the app's authors wrote.
Node nearestHeadOf(List<Node> chain) =>
    chain.where((node) => node.authored).firstOrNull ??
    chain.take(6).where((node) => node.widget is Text).firstOrNull ??
    (Source.tracked ? chain.first : headOf(chain));

/// Whether a widget's type says no more than that it detects gestures.
bool isPrimitive(Node node) =>
    node.widget is GestureDetector ||
    node.widget is RawGestureDetector ||
    node.widget is Listener ||
    node.widget is Semantics ||
    node.widget is EditableText ||
    isInk(node.widget);

/// Whether a widget only builds or decorates another, going by its fields.
bool isWrapper(Node node) =>
    childOf(node.widget) != null || isBuilder(node.widget);

/// Whether it starts the reordering of a row at once, and not on a long press.
bool isDragHandle(Node node) =>
    node.widget is ReorderableDragStartListener &&
    node.widget is! ReorderableDelayedDragStartListener;
