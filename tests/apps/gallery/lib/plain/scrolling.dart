import 'dart:async';

import 'package:flutter/widgets.dart';

import '../stage.dart';
import 'kit.dart';

/// A lazy list whose rows differ in height, and which reports where it stops.
Widget rows(
  String name,
  int count, {
  Axis axis = Axis.vertical,
  double at = 0,
  bool reverse = false,
}) => NotificationListener<ScrollEndNotification>(
  onNotification: (end) {
    if (end.depth == 0) did('$name at ${end.metrics.pixels.round()}');
    return false;
  },
  child: ListView.builder(
    key: ValueKey('$name list'),
    controller: ScrollController(initialScrollOffset: at),
    scrollDirection: axis,
    reverse: reverse,
    itemCount: count,
    itemBuilder: (_, i) =>
        Padding(padding: EdgeInsets.all(i % 3 * 2), child: button('$name $i')),
  ),
);

final Scenes scrollingScenes = {
  'long': () => rows('Row', 2000),
  'middle': () => rows('Row', 300, at: 5000),
  'reversed': () => rows('Row', 300, reverse: true),
  'side by side': () => Row(
    children: [
      Expanded(child: rows('Left', 100)),
      Expanded(child: rows('Right', 100)),
    ],
  ),
  'shelves': () => ListView.builder(
    itemCount: 9,
    itemBuilder: (_, i) => SizedBox(
      height: 120,
      child: rows('Shelf$i', 30, axis: Axis.horizontal),
    ),
  ),
  'built': () => SingleChildScrollView(
    child: column([for (var i = 0; i < 60; i++) button('Row $i')]),
  ),
  'endless': () => Keep(
    30,
    (count, set) => NotificationListener<ScrollUpdateNotification>(
      onNotification: (update) {
        if (update.metrics.extentAfter < 10 && count < 120) {
          Timer(const Duration(milliseconds: 300), () => set(count + 30));
        }
        return false;
      },
      child: rows('Row', count),
    ),
  ),
  'pinned': () => CustomScrollView(
    controller: ScrollController(initialScrollOffset: 900),
    slivers: [
      PinnedHeaderSliver(child: SizedBox(height: 350, child: button('Header'))),
      SliverList.builder(
        itemCount: 100,
        itemBuilder: (_, i) => button('Row $i'),
      ),
    ],
  ),
};
