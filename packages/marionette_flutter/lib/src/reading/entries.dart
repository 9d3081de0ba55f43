/// Turns a walk into entries: controls with their names, and all that is left.
library;

import 'package:flutter/foundation.dart';
import 'package:flutter/rendering.dart';
import 'package:flutter/widgets.dart';

import 'chain.dart';
import 'controls.dart';
import 'entry.dart';
import 'expansibles.dart';
import 'fields.dart';
import 'labels.dart';
import 'painters.dart';
import 'paragraphs.dart';
import 'pictures.dart';
import 'place.dart';
import 'source.dart';
import 'spot.dart';
import 'walk.dart';
import 'wheels.dart';

class Entries {
  Entries(this._walk) : _holders = List.filled(_walk.spots.length, null) {
    final controls = findControls(_walk);
    all.addAll(controls);
    _nest(controls);
    _walk.scrollers.forEach(_addScroller);
    _walk.paragraphs.forEach(_addParagraph);
    for (final MapEntry(key: owner, value: text) in _unseenCaptions.entries) {
      if (owner.input != null) continue;
      if (owner.captions.isEmpty) owner.captions.add(text);
    }
    _walk.described.forEach(_addTraits);
    for (final control in controls) {
      if (control.role == Role.text) {
        _readSelectable(control);
      } else {
        describeField(control, _walk.spots);
      }
    }
    if (_walk.focused case final spot?) {
      final entry = ownerOf(spot);
      if (entry?.role == Role.control) entry!.focused = true;
    }
    _walk.keyed.forEach(_addKey);
    for (final expansible in _walk.expansibles) {
      markHeader(expansible, _walk.spots);
    }
    for (final canvas in _walk.canvases) {
      for (final part in paintedParts(canvas)) {
        all.add(part..parent = holderOf(canvas));
      }
    }
    // Stable, since links and painted parts share a place in the order.
    mergeSort(all, compare: (a, b) => a.core.order - b.core.order);
    final adopted = adoptLabels(all);
    for (final control in controls) {
      if (control.role != Role.control) continue;
      findPicture(control, _walk.spots, holderOf);
    }
    if (_walk.scrollers.any((s) => s.position is FixedExtentMetrics)) {
      markChosenRows(all);
    }
    all.removeWhere((entry) => adopted.contains(entry) || _isNoise(entry));
  }

  /// A control with more texts than this is a region, not a thing with a name.
  static const _mostCaptions = 8;

  final Walk _walk;

  /// In paint order.
  final all = <Entry>[];

  /// For each spot, the innermost control that it lies in.
  final List<Entry?> _holders;

  /// Clipped or transparent text still names a control that shows no other.
  final _unseenCaptions = <Entry, String>{};

  Entry? holderOf(Spot spot) => _holders[spot.order];

  /// The entry that [spot] is a widget of, or gives its text and state to.
  Entry? ownerOf(Spot spot) {
    final holder = holderOf(spot);
    return spot.entry ?? (holder == null || holder.isSurface ? null : holder);
  }

  void _nest(List<Entry> controls) {
    final tops = {for (final control in controls) control.outermost: control};
    for (final spot in _walk.spots) {
      final above = spot.parent == null ? null : holderOf(spot.parent!);
      _holders[spot.order] = (tops[spot]?..parent = above) ?? above;
    }
    for (final scroller in _walk.scrollers) {
      final holder = holderOf(scroller);
      final tall = scroller.size.height > margin * 2;
      if (holder != null && holder.input == null && tall) {
        holder.isSurface = true;
      }
    }
    for (final control in controls.reversed) {
      final large = control.rect.area > control.place.view.size.area * 0.4;
      final most = large ? 3 : _mostCaptions;
      if (control.input == null && control.core.contents - 1 > most) {
        control.isSurface = true;
      }
      if (control.isSurface) control.parent?.isSurface = true;
    }
  }

  Entry _add(Role role, Spot core) {
    final entry = Entry(role, core)..parent = holderOf(core);
    claimChain(entry, core);
    if (entry.chain.isEmpty) entry.chain.add(core);
    all.add(entry..head = nearestHeadOf(entry.chain));
    return entry;
  }

  void _addScroller(Spot spot) {
    if (spot.place != null && spot.position != null) _add(Role.scroller, spot);
  }

  void _addParagraph(Spot spot) {
    final paragraph = spot.place!.object as RenderParagraph;
    final owner = ownerOf(spot);
    if (isIcon(paragraph)) {
      owner?.icons.add(paragraph.text as TextSpan);
      return;
    }
    final text = readableText(paragraph.text);
    if (text == null) return;
    final links = linksIn(
      spot,
      paragraph.text,
      (range) => [
        for (final box in paragraph.getBoxesForSelection(range)) box.toRect(),
      ],
    );
    final isAllLink = links.length == 1 && links.single.text == text;
    if (owner == null) {
      if (!isAllLink && !isTransparent(paragraph.text)) {
        _add(Role.text, spot)
          ..captions.add(text)
          ..paragraphs.add(spot);
      }
    } else if (spot.hiddenBy == owner.core.hiddenBy &&
        owner.captions.lastOrNull != text) {
      if (spot.rect.showsIn(spot.place!.fixedClip) &&
          !isTransparent(paragraph.text)) {
        owner.captions.add(text);
        owner.paragraphs.add(spot);
      } else {
        _unseenCaptions[owner] ??= text;
      }
    }
    all.addAll(links..forEach((link) => link.parent = holderOf(spot)));
  }

  void _readSelectable(Entry entry) {
    final editable = entry.input!.traits!.editable!.renderEditable;
    final span = editable.text!;
    entry
      ..captions.addAll([readableText(span)].nonNulls)
      ..input = null;
    all.addAll(
      linksIn(entry.core, span, (range) {
        final toCore = editable.getTransformTo(entry.place.object);
        return [
          for (final box in editable.getBoxesForSelection(range))
            MatrixUtils.transformRect(toCore, box.toRect()),
        ];
      }),
    );
  }

  void _addTraits(Spot spot) {
    if (spot.place == null) return;
    final traits = spot.traits!;
    final named = (traits.label ?? traits.value ?? traits.extracted) != null;
    var entry = ownerOf(spot);
    if (entry == null) {
      final speaks = named || traits.busy || traits.tooltip != null;
      if (speaks) {
        entry = _add(Role.note, spot);
        if (traits.extracted != null) entry.head = spot;
      } else if (traits.identifier != null) {
        entry = _add(Role.group, spot);
      } else {
        return;
      }
    }
    if (spot.hiddenBy != entry.core.hiddenBy) return;

    if (traits.extracted case final text?) {
      entry.aliases.addAll(entry.captions);
      entry.captions
        ..clear()
        ..add(text);
    }
    // The framework's own labels, such as "Tab 1 of 3", only fill a gap.
    if (traits.label case final label?) {
      final wanted = entry.captions.isEmpty || _isAuthors(spot);
      entry.hasAuthorsLabel |= _isAuthors(spot);
      wanted && entry.label == null
          ? entry.label = label
          : entry.aliases.add(label);
    }
    if (traits.hint != null && spot.authored) entry.hint ??= traits.hint;
    entry
      ..value ??= traits.value
      ..tooltip ??= traits.tooltip
      ..identifier ??= traits.identifier
      ..checked ??= traits.checked
      ..expanded ??= traits.expanded
      ..selected = entry.selected == true || traits.selected == true
      ..mixed |= traits.mixed
      ..slider |= traits.slider
      ..header |= traits.header
      ..secret |= traits.obscured
      ..busy |= traits.busy;
    if (named && spot.authored && spot.entry == entry) {
      if (isPrimitive(entry.head) && entry.captions.isEmpty) entry.head = spot;
    }
  }

  /// Whether the author wrote a label, here or as an argument of a text, an
  /// icon or an image.
  bool _isAuthors(Spot spot) {
    final parent = spot.parent!;
    final passedOn =
        parent.widget is Text ||
        parent.widget is Icon ||
        parent.widget is Image;
    return spot.authored || (passedOn && parent.authored);
  }

  void _addKey(Spot spot) {
    final key = spot.key;
    if (key == null || spot.place == null) return;
    final isName = (spot.widget.key! as ValueKey<Object?>).value is String;
    final byAuthor = Source.tracked ? spot.authored : isName;
    if (ownerOf(spot) case final entry?) {
      // A design system may pass the author's key on to a widget of its own.
      final passedOn = isName && spot.entry == entry && !entry.head.authored;
      if (byAuthor || passedOn) entry.key ??= key;
    } else if (byAuthor && isName) {
      _add(Role.group, spot)
        ..head = spot
        ..key = key;
    }
  }

  /// The framework's own parts that a person would not count as things.
  bool _isNoise(Entry entry) {
    if (entry.role == Role.text) return entry.captions.isEmpty;
    if (entry.glyphs.isNotEmpty) return false;
    final byAuthor = !Source.tracked || entry.chain.any((s) => s.authored);
    if (entry.role == Role.note) {
      return !byAuthor && !entry.busy && entry.captions.isEmpty;
    }
    return entry.role == Role.control &&
        !byAuthor &&
        entry.input == null &&
        entry.checked == null &&
        (entry.text ?? entry.icon ?? entry.value ?? entry.key) == null;
  }
}

extension on Size {
  double get area => width * height;
}
