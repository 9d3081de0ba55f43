import 'package:flutter/widgets.dart';

import '../tree/geometry.dart';
import '../tree/known_widgets.dart';
import '../tree/traits.dart';
import '../tree/tree.dart';
import 'chain.dart';

enum Role {
  control,

  /// A tappable span of a paragraph.
  link,
  text,

  /// Something known only by its semantics, such as an image or painted text.
  note,

  /// A container with a key or an identifier.
  group,
  scroller,
}

/// How an entry stands to a person looking at the screen.
enum EntryVisibility { shown, scrolledAway, covered, hidden }

/// One thing on the screen, and one line of the listing.
class Entry {
  Entry(this.role, this.core) : head = core;

  final Role role;

  /// The widget that is aimed at and measured.
  Node core;

  /// The widget whose type the entry bears.
  Node head;

  /// All its widgets, innermost first.
  final chain = <Node>[];

  /// The control that it lies in.
  Entry? parent;

  /// The texts that make up its name.
  final captions = <String>[];

  /// Names that it is found by, though they are not listed.
  final aliases = <String>[];

  /// The paragraphs that it shows.
  final paragraphs = <Node>[];

  String? label, tooltip, hint, value, error, key, identifier;
  final icons = <TextSpan>[];
  TextSpan? get icon => icons.firstOrNull;

  /// A slider's ends, and the app's own wording of its value, such as "5 km".
  String? range, reads;

  /// What a slider tells screen readers, such as "20%".
  String? declaredValue;

  /// The file name of its picture, if it has no other name.
  String? image;
  final gestures = <Gesture>{};
  bool disabled = false, focused = false, busy = false, mixed = false;
  bool slider = false, header = false, readOnly = false, secret = false;
  bool? checked, selected, expanded;

  /// Its text has a line through it; the platform draws it.
  bool isStruck = false, isNative = false;

  /// The widget that takes its text, if it is a field.
  Node? input;

  /// Set for a control so large that what it holds is listed by itself.
  bool isRegion = false;

  /// A link's span.
  TextSpan? span;

  /// The boxes of a link or a painted part, in the coordinates of its core.
  List<Rect> glyphs = const [];

  EntryVisibility visibility = EntryVisibility.shown;

  /// What lies over it, when it is covered or no pointer reaches it.
  Node? obstacle;

  /// All that would be seen of it lies under the soft keyboard.
  bool isUnderKeyboard = false;

  /// Visible and enabled, but no pointer reaches it.
  bool blocked = false;

  /// Changes when the row that it lies in comes to show other data.
  int generation = 0;

  Geometry get geometry => core.geometry!;
  Node get outermost => chain.lastOrNull ?? core;

  /// Whether it is shown, or can be scrolled to.
  bool get isPresent =>
      visibility == EntryVisibility.shown ||
      visibility == EntryVisibility.scrolledAway;
  bool get takesPointers => role == Role.control || role == Role.link;
  String get type => role == Role.link ? 'Link' : (_composite ?? head).type;

  /// The author's widget that it is a nameless part of, such as a tab bar.
  late final Node? _composite = () {
    if (role != Role.control || head.authored) return null;
    final captioned = paragraphs.any((node) => node.parent!.authored);
    if (!isPrimitive(head) && !captioned) return null;
    return head.upwards
        .takeWhile((node) => !node.isBoundary && node.widget is! BlockSemantics)
        .where((node) => node.authored || isMessage(node.widget))
        .firstOrNull;
  }();

  Rect get rect => glyphs.isEmpty
      ? core.rect
      : geometry.rectToView(glyphs.reduce((a, b) => a.expandToInclude(b)));
  Rect get visibleRect => rect.intersect(geometry.clip);

  /// The name that is listed.
  String? get text {
    if (captions.isNotEmpty) return captions.join(' · ');
    if (joinsValue) return [label, value].nonNulls.join(': ');
    return label ?? tooltip ?? hint;
  }

  bool hasAuthorsLabel = false;

  /// Whether it has more of a name than the framework's "Tab 2 of 5".
  bool get isNamed =>
      captions.isNotEmpty || hasAuthorsLabel || (tooltip ?? hint) != null;

  /// Whether its value is listed as a part of its [text].
  bool get joinsValue => head.widget is Semantics && value != null && !secret;

  /// Every name that a `text` selector finds it by.
  late final List<String> names = {
    text,
    ...captions,
    label,
    tooltip,
    hint,
    ...aliases,
    image,
    if (label != null && value != null && !secret) '$label: $value',
    if (role == Role.note && !secret) value,
  }.nonNulls.toList();

  /// Its value, in each form that it can be asked for by.
  Iterable<String> get values => [value, reads, declaredValue].nonNulls;

  /// The [values] that are on show and cannot be typed. What has been typed
  /// into a field must not pass for something that the app shows.
  Iterable<String> get shownValues =>
      !secret && (input == null || readOnly || disabled) ? values : const [];

  /// Set once it has been given one.
  String? issuedRef;

  /// The directions in which a scroller has more to show.
  List<String> get more {
    final position = role == Role.scroller ? core.position : null;
    if (position == null || !position.canBeScrolled) return const [];
    final ahead = position.axisDirection;
    return [
      if (position.extentBefore > 1) flipAxisDirection(ahead).name,
      if (position.extentAfter > 1) ahead.name,
    ];
  }

  List<String> get states => [
        if (mixed)
          'mixed'
        else if (checked case final checked?)
          checked ? 'checked' : 'unchecked',
        if (selected == true && checked == null) 'selected',
        if (expanded == true) 'expanded',
        if (disabled) 'disabled' else if (readOnly) 'read-only',
        if (blocked) 'blocked',
        if (focused) 'focused',
        if (busy) 'busy',
        if (isStruck) 'struck through',
        if (isNative) 'unreadable',
      ];
}
