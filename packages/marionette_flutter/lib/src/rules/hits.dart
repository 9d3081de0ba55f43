import 'package:flutter/gestures.dart';
import 'package:flutter/rendering.dart';

import '../tree/geometry.dart';
import '../tree/traits.dart';
import '../tree/tree.dart';
import 'entry.dart';

/// Answers what a pointer would reach, by Flutter's own hit tests.
class Hits {
  Hits(this._nodes, List<Entry> entries) {
    for (final entry in entries) {
      if (entry.span?.recognizer case final recognizer?) {
        _controls[recognizer] = entry;
      } else if (entry.role == Role.control) {
        _controls[entry.geometry.object] = entry;
        // A translucent detector is reached even where its wrapper is not.
        final below = entry.core.firstChild?.firstChild?.geometry?.object;
        if (below is RenderPointerListener) _controls[below] = entry;
      }
    }
  }

  final Iterable<Node> _nodes;
  final _controls = Map<Object, Entry>.identity();

  late final Map<Object, Node> _byObject = {
    for (final node in _nodes)
      if (node.hasRenderObject) node.geometry!.object: node,
  };

  /// What is under [point], innermost and topmost first.
  List<HitTestTarget> pathAt(RenderView view, Offset point) {
    final result = HitTestResult();
    GestureBinding.instance.hitTestInView(
      result,
      point,
      view.flutterView.viewId,
    );
    return [for (final entry in result.path) entry.target];
  }

  Iterable<Node> nodesOn(List<HitTestTarget> path) =>
      path.map((target) => _byObject[target]).nonNulls;

  Iterable<Entry> controlsOn(Iterable<HitTestTarget> path) => path
      .map((hit) => _controls[hit is TextSpan ? hit.recognizer : hit])
      .nonNulls;

  /// A point in the view at which a pointer reaches [entry] and no other
  /// control first. With [throughControls], those inside it do not matter.
  ///
  /// It tries [first] before all others, and only takes paths that it [likes].
  Offset? pointOn(
    Entry entry, {
    bool throughControls = false,
    Offset? first,
    bool Function(List<HitTestTarget> path)? likes,
  }) {
    final points = _candidates(entry).map(entry.geometry.toView);
    for (final point in [first].nonNulls.followedBy(points)) {
      if (!entry.geometry.clip.contains(point)) continue;
      if (entry.geometry.view.isUnderKeyboard(point)) continue;
      final path = pathAt(entry.geometry.view, point);
      if (_reaches(path, entry, throughControls) &&
          (likes?.call(path) ?? true)) {
        return point;
      }
    }
    return null;
  }

  /// As [pointOn], if nothing outside the control were in the way. It costs
  /// the size of the control, not that of the screen.
  Offset? pointOnAlone(Entry entry) {
    final box = entry.geometry.object;
    if (box is! RenderBox) return null;
    for (final local in _candidates(entry)) {
      final point = entry.geometry.toView(local);
      if (!entry.geometry.clip.contains(point)) continue;
      final result = BoxHitTestResult();
      box.hitTest(result, position: local);
      final path = [for (final hit in result.path) hit.target];
      if (_reaches(path, entry, false)) return point;
    }
    return null;
  }

  bool _reaches(List<HitTestTarget> path, Entry entry, bool throughControls) {
    if (entry.takesPointers) {
      for (final control in controlsOn(path)) {
        if (control == entry) return true;
        // Links may share a recogniser; the glyphs that were aimed at tell.
        if (control.role == Role.link && control.core == entry.core) {
          return control.span!.recognizer == entry.span?.recognizer;
        }
        final inside = entry.core.contains(control.core);
        final rivals = control.gestures.any(entry.gestures.contains) ||
            control.gestures.isEmpty ||
            control.gestures.contains(Gesture.tap);
        if (rivals && !(inside && throughControls)) return false;
      }
      // A control known only from the configuration may not be hit itself.
      if (entry.gestures.isNotEmpty) return false;
    }
    // Reached if the pointer lands in it, or falls through it to an ancestor.
    for (final node in nodesOn(path)) {
      if (entry.core.contains(node)) return true;
      if (node.contains(entry.core)) {
        return entry.role != Role.control && _fallsThrough(path, node);
      }
    }
    return false;
  }

  /// Whether nothing but translucent listeners came before [ancestor].
  bool _fallsThrough(List<HitTestTarget> path, Node ancestor) =>
      nodesOn(path).takeWhile((node) => node != ancestor).every(
            (node) =>
                node.geometry!.object is RenderProxyBoxWithHitTestBehavior,
          );

  /// Points to try, in the entry's own coordinates: the middle first.
  Iterable<Offset> _candidates(Entry entry) sync* {
    if (entry.glyphs.isNotEmpty) {
      for (final x in const [0.5, 0.25, 0.75, 0.05, 0.95]) {
        for (final box in entry.glyphs) {
          yield Offset(box.left + box.width * x, box.center.dy);
        }
      }
      return;
    }
    final geometry = entry.geometry;
    final box = geometry.isTransformed
        ? Offset.zero & geometry.size
        : entry.visibleRect.shift(-geometry.rect.topLeft);
    if (box.isEmpty) return;
    const shares = [0.5, 0.3, 0.7, 0.1, 0.9];
    for (final y in shares) {
      for (final x in shares) {
        yield box.topLeft + Offset(box.width * x, box.height * y);
      }
    }
    // A slider may take pointers on its thumb alone, a card only at its rim.
    final step = box.width > 640 ? box.width / 80 : 8.0;
    for (final y in [box.center.dy, box.top + 1, box.bottom - 1]) {
      for (var x = box.left + 1; x < box.right; x += step) {
        yield Offset(x, y);
      }
      yield Offset(box.right - 1, y);
    }
  }
}
