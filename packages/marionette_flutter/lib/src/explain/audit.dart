import 'dart:math';

import 'package:flutter/foundation.dart';
import 'package:flutter/rendering.dart';

import '../acting/frames.dart';
import '../acting/settle.dart';
import '../json.dart';
import '../reading/entry.dart';
import '../reading/place.dart';
import '../reading/screen.dart';
import '../reading/source.dart';
import '../reading/spot.dart';
import '../service/call.dart';
import 'contrast.dart';

/// Finds what would trouble a person on the current screen.
Future<Json> audit(Call call) async {
  await Frames.runOut(call);
  final screen = (await settle(call)).screen;
  final findings = <Json>[];
  void add(String kind, Spot spot, String what) {
    final own = spot.upwards.where((spot) => spot.authored).firstOrNull;
    final source = own?.source;
    findings.add(
      compact({
        'kind': kind,
        'what': what,
        'at': source?.toString(),
        'column': source?.column,
      }),
    );
  }

  final overflowing = _overflows(screen).toList();
  for (final spot in overflowing) {
    add('overflow', spot, '${spot.type} ${_excess(spot)}');
  }
  final shown = screen.listed.where((entry) => entry.role != Role.scroller);
  final texts = <(Entry, Spot, Ink)>[];
  for (final entry in shown) {
    for (final spot in entry.paragraphs) {
      if (!spot.rect.showsIn(spot.place!.clip)) continue;
      if (_isCutOff(spot) && !overflowing.any((o) => o.contains(spot))) {
        add('cut-off text', spot, entry.brief);
      }
      final ink = entry.disabled ? null : Ink.of(spot);
      if (ink != null) texts.add((entry, spot, ink));
    }
    if (entry.role != Role.control || entry.isSurface) continue;
    if (Source.tracked && !entry.head.authored) continue;
    if (entry.text == null) add('no name', entry.head, entry.brief);
    if (_tooSmall(entry) case final size?) {
      add('small tap target', entry.head, '${entry.brief} is $size');
    }
  }
  for (final view in screen.walk.views) {
    final pixels = await Pixels.of(view);
    for (final (entry, spot, ink) in texts) {
      if (spot.place!.view != view) continue;
      if (ink.shortfallOn(pixels) case final shortfall?) {
        add('low contrast', spot, '${entry.brief} has $shortfall');
      }
    }
  }
  return {'findings': findings, 'heading': screen.heading};
}

Iterable<Spot> _overflows(Screen screen) => screen.walk.spots.where((spot) {
  final object = spot.place?.object;
  if (object is! DebugOverflowIndicatorMixin) return false;
  return spot.element.renderObject == object &&
      spot.firstChild?.place?.object != object &&
      object.toStringShort().contains('OVERFLOWING') &&
      screen.entryFor(spot)?.sight != Sight.covered;
});

String _excess(Spot spot) {
  final object = spot.place!.object;
  var content = Offset.zero & spot.size;
  object.visitChildren((child) {
    if (child is! RenderBox || !child.hasSize) return;
    final offset = (child.parentData! as BoxParentData).offset;
    content = content.expandToInclude(offset & child.size);
  });
  final wide = content.width - spot.size.width;
  final high = content.height - spot.size.height;
  return 'is ${max(wide, high).ceil()} px too ${wide > high ? 'narrow' : 'short'} '
      'for its children';
}

bool _isCutOff(Spot spot) {
  final paragraph = spot.place!.object as RenderParagraph;
  final spills =
      paragraph.textSize.height > spot.size.height + 2 ||
      paragraph.textSize.width > spot.size.width + 2;
  return paragraph.didExceedMaxLines ||
      (spills && paragraph.overflow != TextOverflow.visible) ||
      !spot.place!.fixedClip.inflate(2).encloses(spot.rect);
}

/// The size of a control that is hard to hit, in words. Toggles and sliders
/// have their design system's fixed sizes, and are left alone.
String? _tooSmall(Entry entry) {
  if (entry.checked != null || entry.slider || entry.disabled) return null;
  final least = switch (defaultTargetPlatform) {
    TargetPlatform.android ||
    TargetPlatform.iOS ||
    TargetPlatform.fuchsia => 44,
    _ => 24,
  };
  // A button's semantics include the padding that passes taps on to it.
  final size =
      entry.chain
          .lastWhere(
            (spot) => spot.traits?.isCore ?? false,
            orElse: () => entry.core,
          )
          .rect
          .size;
  return size.shortestSide >= least - 0.5
      ? null
      : '${size.width.round()}×${size.height.round()}, under $least';
}
