import 'dart:math';

import 'package:flutter/widgets.dart';

import '../reading/entry.dart';
import '../reading/place.dart';
import '../reading/walk.dart';
import 'frames.dart';

/// Moves one of the lists round [entry] so that it comes to the middle, clear
/// of pinned headers and floating buttons. Returns whether any could move.
///
/// Lists that show it whole already are left alone unless we [insist].
bool reveal(Entry entry, bool insist) {
  final scrollers = entry.core.scrollersAround.toList();
  final outside = scrollers.where((s) => !_spans(s.rect, entry, s.position));
  for (final scroller in [
    ...outside,
    if (insist || outside.isEmpty) ...scrollers,
  ]) {
    final position = scroller.position;
    if (position == null || !position.canBeScrolled) continue;
    final gap = entry.rect.center - scroller.rect.center;
    final along = position.axis == Axis.vertical ? gap.dy : gap.dx;
    final sign = axisDirectionIsReversed(position.axisDirection) ? -1 : 1;
    final by = sign * along / sqrt(scroller.place!.zoom.abs());
    if (jump(position, position.pixels + by)) return true;
  }
  return false;
}

bool _spans(Rect window, Entry entry, ScrollPosition? position) {
  final rect = entry.rect;
  return window.encloses(
    position?.axis == Axis.horizontal
        ? Rect.fromLTRB(rect.left, window.top, rect.right, window.bottom)
        : Rect.fromLTRB(window.left, rect.top, window.right, rect.bottom),
  );
}

/// Scrolls as near to [pixels] as the list goes. Returns whether it moved.
bool jump(ScrollPosition position, double pixels) {
  final to = pixels.clamp(position.minScrollExtent, position.maxScrollExtent);
  if (!to.isFinite || (to - position.pixels).abs() < 1) return false;
  Frames.inApp(() => position.jumpTo(to));
  return true;
}

bool isInScrollingList(Entry entry) => entry.core.scrollersAround.any(
  (scroller) => scroller.position?.isScrollingNotifier.value ?? false,
);
