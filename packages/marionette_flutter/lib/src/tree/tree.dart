/// The app's elements at one moment, measured and unchangeable.
library;

import 'package:flutter/gestures.dart';
import 'package:flutter/rendering.dart';
import 'package:flutter/services.dart';
import 'package:flutter/widgets.dart';

import '../configuration.dart';
import '../protocol/json.dart';
import 'dynamic_field.dart';
import 'geometry.dart';
import 'known_widgets.dart';
import 'source.dart';
import 'trait_sources.dart';
import 'traits.dart';

part 'capture.dart';
part 'node.dart';

/// A callback of the app's configuration that threw.
typedef CallbackFailure = ({String name, String message});

/// Every element that is built, in paint order, and those of each kind.
class Tree {
  /// With [deep], it also enters what is offstage or transparent, to explain
  /// why a target is not on screen.
  Tree.capture(MarionetteConfiguration configuration, {bool deep = false})
      : _found = _Capture(configuration, deep);

  final _Capture _found;

  Iterable<Node> get nodes => _found.nodes;

  /// Nodes with traits.
  Iterable<Node> get described => _found.described;
  Iterable<Node> get paragraphs => _found.paragraphs;
  Iterable<Node> get keyed => _found.keyed;
  Iterable<Node> get scrollers => _found.scrollers;
  Iterable<Node> get barriers => _found.barriers;
  Iterable<Node> get canvases => _found.canvases;
  Iterable<Node> get expansibles => _found.expansibles;
  Iterable<Node> get segmentedControls => _found.segmentedControls;

  /// Textures and platform views, which Flutter does not draw.
  Iterable<Node> get nativeViews => _found.nativeViews;

  /// Boxes that can hide, or take pointers from, what is painted before them.
  Iterable<Node> get covers => _found.covers;
  Iterable<(Node, ModalRoute<Object?>)> get routes => _found.routes;
  Iterable<RenderView> get views => _found.views;
  Iterable<CallbackFailure> get failures => _found.failures;
  Node? get focused => _found.focused;

  /// That of the top page of the app's router.
  Address? get address => _found.address;

  /// Changes whenever any box changes size, or any text moves.
  double get layout => _found.layout;

  /// The nodes from [first] to the last descendant of [last], which is [first]
  /// unless it is given.
  Iterable<Node> downFrom(Node first, [Node? last]) =>
      _found.nodes.getRange(first.order, (last ?? first).end + 1);
}

/// Whether a paragraph is one glyph from a private-use area of its font.
bool isIcon(RenderParagraph paragraph) => switch (paragraph.text) {
      TextSpan(:final text?) when text.isNotEmpty && text.length <= 2 =>
        isPrivateUse(text.runes.first),
      _ => false,
    };

bool isPrivateUse(int rune) =>
    (rune >= 0xE000 && rune <= 0xF8FF) || rune >= 0xF0000;

extension Scrolling on ScrollPosition {
  bool get canBeScrolled =>
      maxScrollExtent - minScrollExtent > 0.5 &&
      physics.shouldAcceptUserOffset(this);
}

/// The `RawGestureDetector` that listens through the render object of [node].
Node? detectorOf(Node node) => node.geometry?.object is! RenderPointerListener
    ? null
    : [
        node.parent,
        node.parent?.parent,
      ].where((above) => above?.widget is RawGestureDetector).firstOrNull;

Iterable<GestureRecognizer> recognizersIn(Node detector) =>
    recognizersOf(detector.element as StatefulElement);
