/// Tells nameless controls apart by the icon or the picture that they show.
library;

import 'package:flutter/rendering.dart';
import 'package:flutter/widgets.dart';

import 'chain.dart';
import 'duck.dart';
import 'entry.dart';
import 'place.dart';
import 'spot.dart';
import 'walk.dart';

final _asset = Duck<String>((source) => source.assetName);
final _url = Duck<String>((source) => source.url);
final _vectorSource = Duck<Object>((picture) => picture.bytesLoader);

void findPicture(
  Entry control,
  List<Spot> spots,
  Entry? Function(Spot) holderOf,
) {
  if (control.isNamed || control.icon != null || control.isSurface) return;
  // An ink well is often laid over what it shows, rather than round it.
  final area =
      control.outermost.upwards
          .takeWhile(
            (s) =>
                !s.isBoundary && control.rect.inflate(margin).encloses(s.rect),
          )
          .takeWhile((s) => s.contents == control.outermost.contents)
          .lastOrNull ??
      control.core;
  for (final spot in spots.getRange(area.order, control.core.end + 1)) {
    if (spot.hiddenBy != null || !control.rect.contains(spot.rect.center)) {
      continue;
    }
    final holder = holderOf(spot);
    if (holder != control && holder != control.parent) continue;
    if (spot.place?.object case final RenderParagraph glyph
        when isIcon(glyph)) {
      control.icons.insert(0, glyph.text as TextSpan);
    }
    final source = switch (spot.widget) {
      Image(image: ResizeImage(:final imageProvider)) => imageProvider,
      Image(:final image) => image,
      DecoratedBox(decoration: BoxDecoration(:final image?)) => image.image,
      StatelessWidget() && final widget => _vectorSource(widget),
      _ => null,
    };
    // The rest of an address may hold a credential.
    final path = _asset(source) ?? _url(source)?.split('?').first;
    control.image = path?.split('/').last ?? control.image;
  }
}
