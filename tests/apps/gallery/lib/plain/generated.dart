import 'dart:math';

import 'package:flutter/widgets.dart';

import '../stage.dart';
import 'kit.dart';

/// A widget tree made from the seed that the test passed. Each button reports
/// its own caption.
Widget generated() {
  final random = Random(int.parse(argument));
  var buttons = 0;
  double upTo(double most) => random.nextDouble() * most;

  Widget leaf() {
    final name = 'b${buttons++}';
    return switch (random.nextInt(8)) {
      0 => KitButton(name, null),
      1 => Text('text $name'),
      2 => Container(width: upTo(200), height: upTo(120), color: brand),
      _ => button(name),
    };
  }

  Widget tree(int depth) {
    if (depth == 0) return leaf();
    Widget child() => tree(depth - 1);
    List<Widget> some() => List.generate(2 + random.nextInt(2), (_) => child());
    Widget box(Widget child) =>
        SizedBox(width: 80 + upTo(300), height: 60 + upTo(200), child: child);
    Widget loose(Widget child) =>
        UnconstrainedBox(clipBehavior: Clip.hardEdge, child: child);
    return switch (random.nextInt(17)) {
      0 || 1 => box(Wrap(children: some())),
      2 || 3 || 4 => box(
        Stack(
          clipBehavior: random.nextBool() ? Clip.none : Clip.hardEdge,
          children: [
            for (final child in some())
              Positioned(left: upTo(90) - 20, top: upTo(70) - 20, child: child),
          ],
        ),
      ),
      5 => box(ListView(children: some())),
      6 => box(ListView(scrollDirection: Axis.horizontal, children: some())),
      7 => Transform.rotate(angle: upTo(6.28), child: child()),
      8 => Transform.scale(scale: 0.4 + upTo(1.2), child: child()),
      9 => Transform.translate(
        offset: Offset(upTo(80) - 40, upTo(80) - 40),
        child: child(),
      ),
      10 => Opacity(opacity: random.nextInt(3) / 2, child: child()),
      11 => IgnorePointer(ignoring: random.nextBool(), child: child()),
      12 => AbsorbPointer(absorbing: random.nextBool(), child: child()),
      13 => ClipOval(child: child()),
      14 => Semantics(label: 'group ${random.nextInt(99)}', child: child()),
      15 => box(FittedBox(child: loose(child()))),
      _ => Padding(padding: EdgeInsets.all(upTo(20)), child: child()),
    };
  }

  return Wrap(children: List.generate(6, (_) => tree(3)));
}
