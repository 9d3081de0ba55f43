part of 'tree.dart';

/// One pass over the element tree, which measures every element and sorts out
/// those that matter. Only this writes to a [Node].
class _Capture {
  _Capture(this._configuration, this.deep)
      : _isConfigured = (_configuration.extractText ??
                _configuration.isInteractiveWidget ??
                _configuration.shouldStopTraversal) !=
            null {
    if (WidgetsBinding.instance.rootElement case final root?) {
      _visit(root, null, null, null);
    }
  }

  final MarionetteConfiguration _configuration;
  final bool deep, _isConfigured;

  final nodes = <Node>[], described = <Node>[], paragraphs = <Node>[];
  final keyed = <Node>[], scrollers = <Node>[], barriers = <Node>[];
  final canvases = <Node>[], expansibles = <Node>[], covers = <Node>[];
  final nativeViews = <Node>[], segmentedControls = <Node>[];
  final routes = <(Node, ModalRoute<Object?>)>[];
  final views = <RenderView>[];
  final failures = <CallbackFailure>{};
  Node? focused;
  Address? address;
  double layout = 0;

  final _focus = FocusManager.instance.primaryFocus;

  /// Children of overlay portals, which are painted by an overlay further up.
  final _portals = <Element>[];

  /// Set below a widget whose descendants are not to be read.
  bool _sealed = false;

  /// A field with widgets among its text, which are read though it is sealed.
  RenderEditable? _inlineHost;

  /// An `InteractiveViewer` whose window has not been come to yet.
  Node? _viewer;

  /// Classes of render objects that are of no kind and describe nothing. For
  /// this pass only, since a hot reload can give a class a voice.
  final _silent = <Type>{};

  /// It runs for every element, so it makes no closure where there is one child.
  void _visit(Element element, Node? parent, Geometry? above, Node? hiddenBy) {
    if (hiddenBy != null && !deep) return;
    Geometry? geometry;
    if (element is RenderObjectElement) {
      final object = element.renderObject;
      if (object is RenderView) {
        if (object.child == null) return;
        views.add(object);
        geometry = Geometry.root(object);
      } else if (above == null) {
        return;
      } else if (object.parent != above.object) {
        _portals.add(element);
        return;
      } else {
        geometry = above.of(
          object,
          scrolls: object is RenderAbstractViewport
              ? parent!.scroller?.position?.canBeScrolled ?? false
              : object is RenderClipRect && _viewer != null,
        );
        if (object is RenderClipRect) _viewer = null;
        if (geometry == null) return;
        if (geometry.opacity < 0.02 || !above.object.paintsChild(object)) {
          if (!deep) return;
          hiddenBy ??= _nodeAt(above, parent!);
        }
        layout += geometry.size.width + geometry.size.height * 3;
      }
    }

    final node = Node._(element, parent, nodes.length, geometry);
    node._hiddenBy ??= hiddenBy;
    nodes.add(node);
    final wasSealed = _sealed;
    if (!wasSealed) _read(node);
    if (_inlineHost != null && geometry?.object == _inlineHost) {
      _inlineHost = null;
      _sealed = false;
    }
    if (geometry == null && element is ComponentElement) {
      // ignore: invalid_use_of_protected_member
      if (element.renderObjectAttachingChild case final child?) {
        _visit(child, node, above, _isInvisible(node.widget) ? node : null);
      }
    } else if (!_sealed || geometry == null || _inlineHost != null) {
      _visitChildren(node, geometry ?? above);
    }
    _sealed = wasSealed;
    if (geometry == null) node._hiddenBy ??= node.firstChild?.hiddenBy;
    node
      .._end = nodes.length - 1
      .._geometry ??= node.firstChild?.geometry;
    parent
      ?.._firstChild ??= node
      .._children += 1
      .._contents += node.contents;
  }

  static Node _nodeAt(Geometry geometry, Node from) =>
      from.upwards.firstWhere((node) => node.geometry == geometry);

  static bool _isInvisible(Widget widget) =>
      (widget is Visibility && !widget.visible && widget.maintainState) ||
      (widget is SliverVisibility && !widget.visible && widget.maintainState);

  void _visitChildren(Node node, Geometry? above) {
    final element = node.element;
    final object = node.geometry?.object;
    // Of those that keep children offstage, only overlays and indexed stacks
    // hide them for good. What a list holds off screen can be scrolled to.
    final onstage = element is! MultiChildRenderObjectElement ||
            object is RenderFlex ||
            object is RenderAbstractViewport ||
            object is RenderSliver
        ? null
        : _onstageIn(element);
    element.visitChildren((child) {
      _visit(
        child,
        node,
        above,
        onstage?.contains(child) ?? true ? null : node,
      );
      while (object != null && _portals.isNotEmpty) {
        final next = _portals.indexWhere(
          (p) => p.renderObject!.parent == object,
        );
        if (next < 0) break;
        _visit(_portals.removeAt(next), node, above, null);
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

  void _read(Node node) {
    final Node(:element, :widget, :geometry) = node;
    if (geometry != null) {
      _readRenderObject(node, geometry);
    } else if (element is StatefulElement) {
      _readStateful(node, element);
    } else if (widget is ReorderableDragStartListener) {
      node._traits = Traits(
        gestures: {if (widget.enabled) Gesture.drag},
        needsHold: widget is ReorderableDelayedDragStartListener,
      );
    } else if (widget is InheritedModel) {
      // Asking `ModalRoute.of` would make the app's elements rebuild.
      if (routeOf(widget) case final route?) {
        routes.add((node.._isBoundary = true, route));
      }
    }
    if (widget.key is ValueKey) keyed.add(node);
    if (identical(element, _focus?.context) && _focus is! FocusScopeNode) {
      focused = node;
    }
    if (_isConfigured) _configure(node);
    if (node.traits case final traits?) {
      described.add(node);
      if (traits.gestures != null || traits.takesText) node._contents++;
    }
  }

  void _readRenderObject(Node node, Geometry geometry) {
    final object = geometry.object;
    if (_silent.contains(object.runtimeType)) return;
    switch (object) {
      case RenderParagraph():
        paragraphs.add(node);
        covers.add(node);
        if (isIcon(object)) break;
        node._contents++;
        layout += geometry.rect.center.dx * 5 + geometry.rect.center.dy * 7;
      case RenderSemanticsAnnotations():
        node._traits = traitsOfSemantics(object.properties);
      case RenderPointerListener():
        covers.add(node);
        final listens = (object.onPointerDown ?? object.onPointerUp) != null;
        if (listens && node.parent!.widget is! RawGestureDetector) {
          // Further from the author's widget, it is Flutter's own plumbing.
          final own = node.upwards
              .take(3)
              .takeWhile((s) => s.traits == null && !s.isBoundary);
          if (own.any((s) => s.authored)) {
            node._traits = const Traits(gestures: {Gesture.tap});
          }
        }
      case RenderAbstractViewport():
        node._isBoundary = true;
      case RenderSliver() || RenderView():
        node._isBoundary = true;
        if (object is RenderSliverIgnorePointer && object.ignoring) {
          node._ignoredBy = node;
        }
      case RenderIgnorePointer():
        // A scrollable ignores its own content for as long as it moves.
        final ofScrollable = node.widget.key is GlobalKey &&
            (node.scroller?.position?.isScrollingNotifier.value ?? false);
        if (object.ignoring && !ofScrollable) node._ignoredBy = node;
      case RenderAbsorbPointer():
        if (object.absorbing) covers.add(node.._ignoredBy = node);
      case RenderBlockSemantics():
        if (object.blocking) barriers.add(node);
        // A scrim's detector and label belong to no control.
        if (node.parent!.widget is ModalBarrier) _sealed = true;
      case RenderMergeSemantics():
        node._mergedBy = node;
      case RenderSemanticsGestureHandler():
        break;
      case RenderProxyBoxWithHitTestBehavior(:final behavior):
        if (behavior == HitTestBehavior.opaque) covers.add(node);
      case RenderCustomPaint(:final painter):
        if (painter != null) covers.add(node);
        canvases.add(node);
      case RenderDecoratedBox() || RenderPhysicalModel():
      case RenderPhysicalShape() || RenderImage():
        covers.add(node);
      case PlatformViewRenderBox() || TextureBox():
      case RenderDarwinPlatformView():
        covers.add(node);
        nativeViews.add(node);
      case RenderErrorBox():
        node._traits = Traits(extracted: filled(object.message));
      default:
        node._traits = traitsOfRenderObject(object, _silent);
    }
  }

  void _readStateful(Node node, StatefulElement element) {
    final widget = node.widget;
    final state = element.state;
    if (_plainStates.contains(state.runtimeType)) return;
    if (widget is RawGestureDetector) {
      if (_isPlumbing(node)) return;
      final parent = node.parent!.widget;
      node._traits = traitsOfDetector(element, parent, _inkOver(node));
    } else if (state is EditableTextState) {
      node._traits = Traits(editable: state);
      _sealed = true;
      final host = state.renderEditable;
      if (host.childCount > 0) _inlineHost = host;
    } else if (widget is InteractiveViewer) {
      if (widget.panEnabled) _viewer = node;
    } else if (state is TextInputClient) {
      node._traits = Traits(client: state as TextInputClient);
    } else if (state is ScrollableState) {
      scrollers.add(node.._scroller = node);
      node._isBoundary = true;
    } else if (widget is Draggable) {
      final live = widget.maxSimultaneousDrags != 0;
      node._traits = Traits(
        gestures: {if (live) Gesture.drag},
        needsHold: widget is LongPressDraggable,
      );
    } else if (widget is Navigator || widget is Overlay) {
      node._isBoundary = true;
    } else if (widget is Router) {
      address ??= addressOf(widget);
    } else if (isExpansible(widget)) {
      expansibles.add(node);
    } else if (disabledSegmentsOf(widget) != null) {
      segmentedControls.add(node);
    } else {
      _plainStates.add(state.runtimeType);
    }
  }

  /// The ink well that [detector] is the part of.
  static Widget? _inkOver(Node detector) {
    final owner = detector.parent!;
    if (owner.widget case GestureDetector(excludeFromSemantics: true)) {
      for (final node in owner.upwards.skip(1).take(16)) {
        if (node.widget is GestureDetector || node.widget is InheritedModel) {
          break;
        }
        if (node.widget is! StatelessWidget || !isInk(node.widget)) continue;
        return owner.authored ? null : node.widget;
      }
    }
    return null;
  }

  /// Whether a detector serves scrolling or selection rather than a control.
  bool _isPlumbing(Node detector) {
    if (detector.parent!.widget is GestureDetector) return false;
    if (detector.scroller != null &&
        detector.widget.key is GlobalKey &&
        detector.parent!.widget is Listener &&
        !detector.authored) {
      return true;
    }
    for (final node in detector.upwards.skip(1).take(8)) {
      if (node.widget is RawScrollbar || node.widget is SelectableRegion) {
        return !detector.authored;
      }
    }
    return false;
  }

  void _configure(Node node) {
    final MarionetteConfiguration(
      :extractText,
      :isInteractiveWidget,
      :shouldStopTraversal,
    ) = _configuration;
    final text = filled(_ask('extractText', extractText, node.element));
    final type = node.widget.runtimeType;
    final stop = _ask('shouldStopTraversal', shouldStopTraversal, type) == true;
    final isControl =
        stop || _ask('isInteractiveWidget', isInteractiveWidget, type) == true;
    if (text != null || isControl) {
      node._traits = (node.traits ?? const Traits()).configuredAs(
        text,
        configured: isControl,
      );
    }
    _sealed |= stop;
  }

  R? _ask<R, A>(String name, R? Function(A)? callback, A argument) {
    try {
      return callback?.call(argument);
    } catch (error) {
      if (failures.length < 3) {
        failures.add((name: name, message: cut('$error', 300)));
      }
      return null;
    }
  }

  /// Most states are none of the kinds that matter, and the tests are slow.
  static final _plainStates = Set<Type>.identity();
}
