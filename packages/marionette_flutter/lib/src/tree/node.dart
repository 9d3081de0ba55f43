part of 'tree.dart';

/// One element as it stands in a [Tree].
class Node {
  Node._(this.element, this.parent, this.order, this._geometry)
      : widget = element.widget,
        hasRenderObject = _geometry != null,
        _scroller = parent?._scroller,
        _ignoredBy = parent?._ignoredBy,
        _hiddenBy = parent?._hiddenBy,
        _mergedBy = parent?._mergedBy;

  final Element element;
  final Widget widget;
  final Node? parent;

  /// Whether the render object of its [geometry] is its own.
  final bool hasRenderObject;

  /// Position in paint order. Descendants run from here to [end].
  final int order;

  int _end = 0, _children = 0, _contents = 0;
  Node? _firstChild, _scroller, _ignoredBy, _hiddenBy, _mergedBy;
  Geometry? _geometry;
  Traits? _traits;
  bool _isBoundary = false;

  int get end => _end;
  int get children => _children;
  Node? get firstChild => _firstChild;
  Traits? get traits => _traits;

  /// How many texts and detectors this node and its descendants hold.
  int get contents => _contents;

  /// That of the nearest render object at or below this element.
  Geometry? get geometry => _geometry;

  /// The nearest `Scrollable` at or above this node.
  Node? get scroller => _scroller;

  /// The ancestors that keep pointers away, hide it, or merge its semantics.
  Node? get ignoredBy => _ignoredBy;
  Node? get hiddenBy => _hiddenBy;
  Node? get mergedBy => _mergedBy;

  /// A route, a scrollable or the like, which no entry's widgets reach across.
  bool get isBoundary => _isBoundary;

  late final Source? source = Source.of(widget);

  /// Whether the app's own code created it.
  bool get authored => source?.authored ?? false;
  bool get isSliver => geometry?.object is RenderSliver;
  String get type => typeName(widget);
  Rect get rect => geometry?.rect ?? Rect.zero;
  Size get size => geometry?.size ?? Size.zero;

  /// The value of its `ValueKey`, as a string.
  String? get key => switch (widget.key) {
        ValueKey(:final value) when value is! Key => '$value',
        _ => null,
      };

  bool contains(Node other) => order <= other.order && other.order <= end;

  /// This node and then its ancestors.
  Iterable<Node> get upwards sync* {
    for (Node? node = this; node != null; node = node.parent) {
      yield node;
    }
  }

  /// The nearest widget that the app's own code created, with its line.
  Json get blame {
    // A pop-up's nodes hang on its overlay, but its elements on its owner.
    final own = Source.nearestAuthored(element);
    return own == null
        ? {'type': type}
        : {'type': typeName(own), 'source': '${Source.of(own)}'};
  }

  /// The position of this node, which must be a `Scrollable`, once laid out.
  ScrollPosition? get position {
    final position =
        ((element as StatefulElement).state as ScrollableState).position;
    return position.hasContentDimensions && position.hasPixels
        ? position
        : null;
  }

  /// The scrollables around this node, innermost first.
  Iterable<Node> get outerScrollers sync* {
    for (var s = parent?.scroller; s != null; s = s.parent?.scroller) {
      yield s;
    }
  }
}
