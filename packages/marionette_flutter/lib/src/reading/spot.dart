import 'package:flutter/rendering.dart';
import 'package:flutter/widgets.dart';

import 'duck.dart';
import 'entry.dart';
import 'place.dart';
import 'slot.dart';
import 'source.dart';
import 'traits.dart';

/// One element as it stands in one reading of the screen.
class Spot {
  Spot(this.element, this.parent, this.order)
    : widget = element.widget,
      scroller = parent?.scroller,
      ignoredBy = parent?.ignoredBy,
      hiddenBy = parent?.hiddenBy,
      mergedBy = parent?.mergedBy;

  final Element element;
  final Widget widget;
  final Spot? parent;

  /// Position in paint order. Descendants run from here to [end].
  final int order;
  int end = 0;

  int children = 0;
  Spot? firstChild;

  /// How many texts and detectors this spot and its descendants hold.
  int contents = 0;

  /// That of the nearest render object at or below this element.
  Place? place;

  /// The nearest `Scrollable` at or above this spot.
  Spot? scroller;

  /// The ancestors that keep pointers away, hide it, or merge its semantics.
  Spot? ignoredBy, hiddenBy, mergedBy;

  /// A route, a scrollable or the like, which no entry's widgets reach across.
  bool isBoundary = false;

  Traits? traits;

  /// The entry that this spot is one of the widgets of.
  Entry? entry;
  Slot? slot;

  late final Source? source = Source.of(widget);

  bool get authored => source?.authored ?? false;
  bool get isSliver => place?.object is RenderSliver;
  String get type => typeName(widget);
  Rect get rect => place?.rect ?? Rect.zero;
  Size get size => place?.size ?? Size.zero;

  /// The value of its `ValueKey`, as a string.
  String? get key => switch (widget.key) {
    ValueKey(:final value) when value is! Key => '$value',
    _ => null,
  };

  bool contains(Spot other) => order <= other.order && other.order <= end;

  /// This spot and then its descendants, out of the [spots] of its walk.
  Iterable<Spot> downwards(List<Spot> spots) => spots.getRange(order, end + 1);

  /// This spot and then its ancestors.
  Iterable<Spot> get upwards sync* {
    for (Spot? spot = this; spot != null; spot = spot.parent) {
      yield spot;
    }
  }

  /// The nearest widget that the app's own code created, with its line.
  String get blame {
    // A pop-up's spots hang on its overlay, but its elements on its owner.
    final own = Source.ownAround(element);
    return own == null ? type : '${typeName(own)} (${Source.of(own)})';
  }
}
