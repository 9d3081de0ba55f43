import 'package:flutter/rendering.dart';
import 'package:flutter/services.dart';
import 'package:flutter/widgets.dart';

import '../configuration.dart';
import '../json.dart';
import 'duck.dart';
import 'place.dart';
import 'spot.dart';
import 'traits.dart';

/// One pass over the element tree, which places every element and sorts out
/// those that matter. All its lists are in paint order.
class Walk {
  /// With [deep], it also enters what is offstage or transparent, to explain
  /// why a target is not on screen.
  Walk(this._configuration, {this.deep = false})
    : _isConfigured =
          (_configuration.extractText ??
              _configuration.isInteractiveWidget ??
              _configuration.shouldStopTraversal) !=
          null {
    if (WidgetsBinding.instance.rootElement case final root?) {
      _visit(root, null, null, null);
    }
  }

  final MarionetteConfiguration _configuration;
  final bool deep, _isConfigured;

  final spots = <Spot>[];

  /// Spots with traits, paragraphs, and spots with a key.
  final described = <Spot>[], paragraphs = <Spot>[], keyed = <Spot>[];
  final scrollers = <Spot>[], barriers = <Spot>[], canvases = <Spot>[];
  final expansibles = <Spot>[];

  /// Boxes that can hide, or take pointers from, what is painted before them.
  final surfaces = <Spot>[];
  final routes = <(Spot, ModalRoute<Object?>)>[];
  final views = <RenderView>[];
  Spot? focused;
  Uri? location;

  /// Changes whenever any box changes size, or any text moves.
  double layout = 0;

  /// Failures of the app's configuration callbacks.
  final problems = <String>{};

  final _focus = FocusManager.instance.primaryFocus;

  /// Children of overlay portals, which are painted by an overlay further up.
  final _portals = <Element>[];

  /// Set below a widget whose descendants are not to be read.
  bool _sealed = false;

  /// It runs for every element, so it makes no closure where there is one child.
  void _visit(Element element, Spot? parent, Place? above, Spot? hiddenBy) {
    if (hiddenBy != null && !deep) return;
    Place? place;
    if (element is RenderObjectElement) {
      final object = element.renderObject;
      if (object is RenderView) {
        if (object.child == null) return;
        views.add(object);
        place = Place.root(object);
      } else if (above == null) {
        return;
      } else if (object.parent != above.object) {
        _portals.add(element);
        return;
      } else {
        place = above.of(object);
        if (place == null) return;
        if (place.opacity < 0.02 || !above.object.paintsChild(object)) {
          if (!deep) return;
          hiddenBy ??= _spotAt(above, parent!);
        }
        layout += place.size.width + place.size.height * 3;
      }
    }

    final spot = Spot(element, parent, spots.length)..place = place;
    spot.hiddenBy ??= hiddenBy;
    spots.add(spot);
    final wasSealed = _sealed;
    if (!wasSealed) _read(spot);
    if (element is ComponentElement) {
      // ignore: invalid_use_of_protected_member
      if (element.renderObjectAttachingChild case final child?) {
        _visit(child, spot, above, _isInvisible(spot.widget) ? spot : null);
      }
    } else if (!_sealed || place == null) {
      _visitChildren(spot, place ?? above);
    }
    _sealed = wasSealed;
    if (place == null) spot.hiddenBy ??= spot.firstChild?.hiddenBy;
    spot
      ..end = spots.length - 1
      ..place ??= spot.firstChild?.place;
    parent
      ?..firstChild ??= spot
      ..children += 1
      ..contents += spot.contents;
  }

  static Spot _spotAt(Place place, Spot from) =>
      from.upwards.firstWhere((spot) => spot.place == place);

  static bool _isInvisible(Widget widget) =>
      (widget is Visibility && !widget.visible && widget.maintainState) ||
      (widget is SliverVisibility && !widget.visible && widget.maintainState);

  void _visitChildren(Spot spot, Place? above) {
    final element = spot.element;
    final object = spot.place?.object;
    // Of those that keep children offstage, only overlays and indexed stacks
    // hide them for good. What a list holds off screen can be scrolled to.
    final onstage =
        element is! MultiChildRenderObjectElement ||
                object is RenderFlex ||
                object is RenderAbstractViewport ||
                object is RenderSliver
            ? null
            : _onstageIn(element);
    element.visitChildren((child) {
      _visit(
        child,
        spot,
        above,
        onstage?.contains(child) ?? true ? null : spot,
      );
      while (object != null && _portals.isNotEmpty) {
        final next = _portals.indexWhere(
          (p) => p.renderObject!.parent == object,
        );
        if (next < 0) break;
        _visit(_portals.removeAt(next), spot, above, null);
      }
    });
  }

  /// A layout that measures children without painting them, as a drop-down
  /// does to find its width, keeps them from screen readers too.
  static Set<Element> _onstageIn(MultiChildRenderObjectElement element) {
    final spoken = <RenderObject?>{};
    element.renderObject.visitChildrenForSemantics(spoken.add);
    final onstage = <Element>{};
    element.debugVisitOnstageChildren((child) {
      if (spoken.isEmpty || spoken.contains(child.renderObject)) {
        onstage.add(child);
      }
    });
    return onstage;
  }

  void _read(Spot spot) {
    final Spot(:element, :widget, :place) = spot;
    if (place != null) {
      _readRenderObject(spot, place);
    } else if (element is StatefulElement) {
      _readStateful(spot, element);
    } else if (widget is ReorderableDragStartListener) {
      spot.traits =
          Traits()
            ..gestures = {if (widget.enabled) Gesture.drag}
            ..needsHold = widget is ReorderableDelayedDragStartListener;
    } else if (widget is InheritedModel) {
      // Asking `ModalRoute.of` would make the app's elements rebuild.
      if (_route(widget) case final route?) {
        routes.add((spot..isBoundary = true, route));
      }
    }
    if (widget.key is ValueKey) keyed.add(spot);
    if (identical(element, _focus?.context) && _focus is! FocusScopeNode) {
      focused = spot;
    }
    if (_isConfigured) _configure(spot);
    if (spot.traits case final traits?) {
      described.add(spot);
      if (traits.gestures != null || traits.takesText) spot.contents++;
    }
  }

  void _readRenderObject(Spot spot, Place place) {
    final object = place.object;
    switch (object) {
      case RenderParagraph():
        paragraphs.add(spot);
        surfaces.add(spot);
        if (isIcon(object)) break;
        spot.contents++;
        layout += place.rect.center.dx * 5 + place.rect.center.dy * 7;
      case RenderSemanticsAnnotations():
        spot.traits = Traits.ofSemantics(object.properties);
      case RenderPointerListener():
        surfaces.add(spot);
        final listens = (object.onPointerDown ?? object.onPointerUp) != null;
        if (listens && spot.parent!.widget is! RawGestureDetector) {
          // Further from the author's widget, it is Flutter's own plumbing.
          final own = spot.upwards
              .take(3)
              .takeWhile((s) => s.traits == null && !s.isBoundary);
          if (own.any((s) => s.authored)) {
            spot.traits = Traits()..gestures = {Gesture.tap};
          }
        }
      case RenderAbstractViewport():
        spot.isBoundary = true;
        place.scrolls = spot.scroller?.position?.canBeScrolled ?? false;
      case RenderSliver() || RenderView():
        spot.isBoundary = true;
        if (object is RenderSliverIgnorePointer && object.ignoring) {
          spot.ignoredBy = spot;
        }
      case RenderIgnorePointer():
        // A scrollable ignores its own content for as long as it moves.
        final ofScrollable =
            spot.widget.key is GlobalKey &&
            (spot.scroller?.position?.isScrollingNotifier.value ?? false);
        if (object.ignoring && !ofScrollable) spot.ignoredBy = spot;
      case RenderAbsorbPointer():
        if (object.absorbing) surfaces.add(spot..ignoredBy = spot);
      case RenderBlockSemantics():
        if (object.blocking) barriers.add(spot);
        // A scrim's detector and label belong to no control.
        if (spot.parent!.widget is ModalBarrier) _sealed = true;
      case RenderMergeSemantics():
        spot.mergedBy = spot;
      case RenderSemanticsGestureHandler():
        break;
      case RenderProxyBoxWithHitTestBehavior(:final behavior):
        if (behavior == HitTestBehavior.opaque) surfaces.add(spot);
      case RenderCustomPaint(:final painter):
        if (painter != null) surfaces.add(spot);
        canvases.add(spot);
      case RenderDecoratedBox() || RenderPhysicalModel():
      case RenderPhysicalShape() || RenderImage():
      case PlatformViewRenderBox() || TextureBox():
        surfaces.add(spot);
      case RenderErrorBox():
        spot.traits = Traits()..extracted = filled(object.message);
      default:
        spot.traits = Traits.ofRenderObject(object);
    }
  }

  void _readStateful(Spot spot, StatefulElement element) {
    final widget = spot.widget;
    final state = element.state;
    if (_plainStates.contains(state.runtimeType)) return;
    if (widget is RawGestureDetector) {
      if (_isPlumbing(spot)) return;
      spot.traits = Traits.ofDetector(element, spot.parent!.widget);
    } else if (state is EditableTextState) {
      spot.traits = Traits()..editable = state;
      _sealed = true;
    } else if (state is TextInputClient) {
      spot.traits = Traits()..client = state as TextInputClient;
    } else if (state is ScrollableState) {
      scrollers.add(spot..scroller = spot);
      spot.isBoundary = true;
    } else if (widget is Draggable) {
      final live = widget.maxSimultaneousDrags != 0;
      spot.traits =
          Traits()
            ..gestures = {if (live) Gesture.drag}
            ..needsHold = widget is LongPressDraggable;
    } else if (widget is Navigator || widget is Overlay) {
      spot.isBoundary = true;
    } else if (widget is Router) {
      location ??= widget.routeInformationProvider?.value.uri;
    } else if (typeName(widget) == 'Expansible') {
      // Known by name, since older versions of Flutter lack the class.
      expansibles.add(spot);
    } else {
      _plainStates.add(state.runtimeType);
    }
  }

  /// Whether a detector serves scrolling or selection rather than a control.
  bool _isPlumbing(Spot detector) {
    if (detector.parent!.widget is GestureDetector) return false;
    if (detector.scroller != null &&
        detector.widget.key is GlobalKey &&
        detector.parent!.widget is Listener &&
        !detector.authored) {
      return true;
    }
    for (final spot in detector.upwards.skip(1).take(8)) {
      if (spot.widget is RawScrollbar || spot.widget is SelectableRegion) {
        return !detector.authored;
      }
    }
    return false;
  }

  void _configure(Spot spot) {
    final MarionetteConfiguration(
      :extractText,
      :isInteractiveWidget,
      :shouldStopTraversal,
    ) = _configuration;
    if (extractText != null) {
      final text = filled(_ask('extractText', extractText, spot.element));
      if (text != null) (spot.traits ??= Traits()).extracted = text;
    }
    final type = spot.widget.runtimeType;
    final stop = _ask('shouldStopTraversal', shouldStopTraversal, type) == true;
    if (stop ||
        _ask('isInteractiveWidget', isInteractiveWidget, type) == true) {
      (spot.traits ??= Traits()).configured = true;
      _sealed |= stop;
    }
  }

  R? _ask<R, A>(String name, R? Function(A)? callback, A argument) {
    try {
      return callback?.call(argument);
    } catch (error) {
      if (problems.length < 3) {
        problems.add("The app's $name callback threw ${quote('$error')}.");
      }
      return null;
    }
  }

  /// Most states are none of the kinds that matter, and the tests are slow.
  static final _plainStates = Set<Type>.identity();

  static final _route = Duck<ModalRoute<Object?>>((status) => status.route);
}

/// Whether a paragraph is one glyph from a private-use area of its font.
bool isIcon(RenderParagraph paragraph) => switch (paragraph.text) {
  TextSpan(:final text?) when text.isNotEmpty && text.length <= 2 =>
    isPrivateUse(text.runes.first),
  _ => false,
};

bool isPrivateUse(int rune) =>
    (rune >= 0xE000 && rune <= 0xF8FF) || rune >= 0xF0000;

extension ScrollingSpot on Spot {
  /// The position of this spot, which must be a `Scrollable`, once laid out.
  ScrollPosition? get position {
    final position =
        ((element as StatefulElement).state as ScrollableState).position;
    return position.hasContentDimensions && position.hasPixels
        ? position
        : null;
  }

  /// The scrollables around this spot, innermost first.
  Iterable<Spot> get scrollersAround sync* {
    for (var s = parent?.scroller; s != null; s = s.parent?.scroller) {
      yield s;
    }
  }
}

extension Scrolling on ScrollPosition {
  bool get canBeScrolled =>
      maxScrollExtent - minScrollExtent > 0.5 &&
      physics.shouldAcceptUserOffset(this);
}
