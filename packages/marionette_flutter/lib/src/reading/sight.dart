/// Decides which entries a person can see, and which a pointer can reach.
library;

import 'dart:math';

import 'package:flutter/rendering.dart';
import 'package:flutter/widgets.dart';

import 'entry.dart';
import 'hits.dart';
import 'place.dart';
import 'spot.dart';
import 'walk.dart';

final _grids = Expando<_Grid>();

void judgeSight(List<Entry> entries, Walk walk, Hits hits) {
  final surfaces = _grids[walk] ??= _Grid(walk.surfaces);
  final barriers = walk.barriers.where((b) => b.hiddenBy == null).toList();
  for (final entry in entries) {
    final Entry(:core, :place, :rect) = entry;
    if (core.hiddenBy != null || !rect.showsIn(place.fixedClip)) {
      entry.sight = Sight.hidden;
      continue;
    }
    final shown = rect.showsIn(place.clip);
    final window = shown ? entry.visibleRect : _windowOnto(core);
    final barrier =
        barriers.reversed
            .where((b) => b.order > core.end && b.place!.view == place.view)
            .where((b) => b.rect.contains(window.center))
            .firstOrNull;
    if (barrier != null) {
      entry
        ..sight = Sight.covered
        ..obstacle = barrier;
    } else if (!shown) {
      entry.sight = Sight.scrolledAway;
    } else if (entry.takesPointers && !entry.disabled) {
      _judgeControl(entry, surfaces, hits);
    } else {
      _judgeCover(entry, surfaces, hits, dims: _fillsView);
    }
  }
}

/// Where on the screen a spot that is scrolled away would appear.
Rect _windowOnto(Spot spot) =>
    spot.scrollersAround
        .map((scroller) => scroller.rect.intersect(scroller.place!.clip))
        .where((rect) => !rect.isEmpty)
        .firstOrNull ??
    spot.rect;

/// A hit test from the root costs as much as the screen is large, so it is run
/// only for controls that something may be in the way of.
void _judgeControl(Entry entry, _Grid surfaces, Hits hits) {
  final alone = hits.pointOnAlone(entry);
  final clear =
      alone != null &&
      entry.core.ignoredBy == null &&
      entry.place.reach.contains(alone) &&
      surfaces.over(entry.core, alone).isEmpty;
  if (clear) return;
  final scrolling = entry.core.scrollersAround.any(
    (scroller) => scroller.position?.isScrollingNotifier.value ?? false,
  );
  if (scrolling) return;
  entry.blocked = hits.pointOn(entry) == null;
  _judgeCover(entry, surfaces, hits, dims: (_) => entry.blocked);
}

/// Covered means wholly behind something opaque, or behind a scrim that [dims].
void _judgeCover(
  Entry entry,
  _Grid surfaces,
  Hits hits, {
  required bool Function(Spot scrim) dims,
}) {
  final rect = entry.visibleRect;
  for (final surface in surfaces.over(entry.core, rect.center)) {
    final place = surface.place!;
    if (place.isTransformed && place.zoom < 0.99) continue;
    if (!place.rect.intersect(place.clip).encloses(rect)) continue;
    final alpha = _alphaOf(surface) * place.opacity;
    final passive = surface.ignoredBy != null && surface.ignoredBy != surface;
    final absorbed = surface.ignoredBy?.widget is AbsorbPointer;
    final scrim = alpha > 0.05 && (!passive || absorbed) && dims(surface);
    if (alpha < 0.98 && !scrim) continue;
    // Slivers are painted in reverse, so the order alone can mislead.
    if (!passive && _landsIn(entry, hits)) continue;
    // What lies under a floating button or bar can be scrolled out from it.
    final escapes = entry.core.scrollersAround.any(
      (scroller) =>
          (scroller.position?.canBeScrolled ?? false) &&
          !scroller.contains(surface) &&
          !surface.rect.contains(scroller.rect.center),
    );
    entry
      ..sight = escapes ? Sight.scrolledAway : Sight.covered
      ..blocked = false
      ..obstacle = surface;
    return;
  }
}

bool _landsIn(Entry entry, Hits hits) => hits
    .spotsOn(hits.pathAt(entry.place.view, entry.visibleRect.center))
    .any(entry.core.contains);

bool _fillsView(Spot surface) =>
    surface.rect.area > (Offset.zero & surface.place!.view.size).area * 0.7;

/// How opaque a surface is where it is least so.
double _alphaOf(Spot surface) => switch (surface.place!.object) {
  RenderDecoratedBox(
    decoration: BoxDecoration(:final gradient?) ||
        ShapeDecoration(:final gradient?),
  ) =>
    gradient.colors.map((color) => color.a).reduce(min),
  _ => paintOf(surface)?.a ?? 0,
};

/// The colour that a surface fills its box with.
Color? paintOf(Spot surface) => switch ((
  surface.widget,
  surface.place!.object,
)) {
  (ColoredBox(:final color), _) => color,
  (_, RenderPhysicalModel(:final color)) => color,
  (_, RenderPhysicalShape(:final color)) => color,
  (_, RenderDecoratedBox(decoration: BoxDecoration(:final color))) => color,
  (_, RenderDecoratedBox(decoration: ShapeDecoration(:final color))) => color,
  _ => null,
};

/// Finds the surfaces at a point without looking at all of them.
class _Grid {
  _Grid(List<Spot> surfaces) {
    // Cells shrink as surfaces multiply, so that each holds about as many.
    _side = surfaces.length < 2000 ? 128 : 24;
    for (final surface in surfaces) {
      final rect = surface.rect.intersect(surface.place!.clip);
      if (surface.hiddenBy != null || rect.isEmpty || !rect.isFinite) continue;
      for (var y = rect.top ~/ _side; y <= rect.bottom ~/ _side; y++) {
        for (var x = rect.left ~/ _side; x <= rect.right ~/ _side; x++) {
          (_cells[y << 16 | x] ??= []).add(surface);
        }
      }
    }
  }

  late final int _side;
  final _cells = <int, List<Spot>>{};

  /// The surfaces at [point] that are painted after [spot], topmost first.
  List<Spot> over(Spot spot, Offset point) {
    final cell =
        _cells[point.dy ~/ _side << 16 | point.dx ~/ _side] ?? const [];
    return [
      for (var i = cell.length - 1; i >= 0 && cell[i].order > spot.end; i--)
        if (cell[i].place case final place?
            when place.view == spot.place!.view &&
                place.rect.contains(point) &&
                place.clip.contains(point))
          cell[i],
    ];
  }
}
