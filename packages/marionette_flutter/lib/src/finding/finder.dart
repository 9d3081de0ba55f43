import '../protocol/json.dart';
import '../protocol/refusal.dart';
import '../rules/entry.dart';
import '../rules/entry_facts.dart';
import '../rules/layout_group.dart';
import '../rules/refs.dart';
import '../rules/screen.dart';
import '../tree/tree.dart';
import 'selector.dart';

/// What a target is wanted for, which decides what a wrapper stands for.
enum Purpose {
  /// To be looked at, or to start a drag on: a container is itself.
  any,

  /// To be pressed: a container stands for the one control in it.
  press,

  /// To be typed into: a container stands for the one field in it.
  type,
}

/// Nothing that a person could get at matches. See `explainMiss`.
class Miss extends Refusal {
  Miss(this.selector) : super(Reason.noMatch);

  final Selector selector;
}

/// Turns selectors into entries of one screen.
class Finder {
  Finder(this.screen);

  static const _mostCandidates = 12;

  final Screen screen;

  /// The one present entry that [selector] means, or a [Refusal].
  Entry one(Selector selector, Purpose purpose) {
    final found = present(selector, purpose);
    if (found.isEmpty) throw Miss(selector);
    final index = selector.index;
    if (index != null && index >= found.length) {
      throw Refusal(Reason.indexPast, {..._among(found), 'limit': index});
    }
    if (index == null && found.length > 1) {
      throw _ambiguity(Reason.several, _among(found));
    }
    return _unwrap(found[index ?? 0], purpose);
  }

  /// The entries that compete to be the target, in reading order.
  List<Entry> present(Selector selector, Purpose purpose) {
    var found = all(selector).where((entry) => entry.isPresent).toList();
    // A heading is no rival to the button that repeats it.
    if (purpose == Purpose.type) found = _prefer(found, (e) => e.input != null);
    if (selector.text != null) found = _prefer(found, (e) => e.takesPointers);
    // Nor is a wrapper to what it wraps.
    return found.length > 64
        ? found
        : found.where((outer) => !found.any((e) => _wraps(outer, e))).toList();
  }

  bool _wraps(Entry outer, Entry inner) =>
      outer != inner &&
      outer.glyphs.isEmpty &&
      (outer.role == Role.note || outer.role == Role.group) &&
      outer.core.contains(inner.core) &&
      (outer.role == Role.note || outer.core.contents == inner.core.contents);

  /// Every entry that matches, seen or not, in reading order.
  List<Entry> all(Selector selector) {
    final Selector(:ref, :key, :identifier, :text, :type, :point) = selector;
    final tree = screen.tree;
    final byWidget = [
      if (key != null)
        _prefer(tree.keyed.where((s) => s.key == key), (s) => s.authored),
      if (identifier != null)
        tree.described
            .where((s) => s.traits!.identifier == identifier)
            .toList(),
      if (type != null)
        _prefer(
          tree.nodes.where((node) => _isType(node.type, type)),
          (node) => node.authored || screen.isHead(node),
        ),
    ];

    Iterable<Entry> found = screen.entries;
    if (ref != null) {
      found = found.where((entry) => Refs.of(entry) == ref);
    } else if (text == null && byWidget.isNotEmpty && type != 'Link') {
      found = _entriesOf(byWidget.removeAt(0));
    }
    if (type == 'Link') {
      byWidget.removeLast();
      found = found.where((entry) => entry.type == 'Link');
    }
    for (final nodes in byWidget) {
      found = found.where((entry) => nodes.any((s) => _belongs(s, entry)));
    }
    if (point != null) {
      found = found.where((e) => e.visibleRect.contains(point));
    }

    final pool = found.toList();
    final within = selector.within == null ? null : anchor(selector.within!);
    // What a control shows as its value counts only if nothing has that name.
    final tests = <bool Function(Entry)>[
      if (text == null)
        (_) => true
      else ...[
        for (final matches in textMatchers(text)) (e) => e.names.any(matches),
        for (final matches in textMatchers(text))
          (e) => e.shownValues.any(matches),
      ],
    ];
    for (final test in tests) {
      var named = pool.where(test).toList();
      if (within != null) named = _near(within, named);
      if (named.isEmpty) continue;
      return type == null || (text ?? key ?? identifier) == null
          ? named
          : _prefer(named, (entry) => _isType(entry.type, type));
    }
    return const [];
  }

  /// The one entry that a selector inside another means, such as a `within`.
  Entry anchor(Selector inner) {
    if (inner.index != null) return one(inner, Purpose.any);
    for (final selector in inner.meanings) {
      final found = present(selector, Purpose.any);
      if (found.length == 1) return found.single;
      if (found.isNotEmpty) {
        throw _ambiguity(Reason.severalAnchors, {
          ..._among(found),
          'selector': selector.toJson(),
        });
      }
    }
    final isText = inner.handle != null && !inner.hasRef;
    throw Miss(isText ? Selector(text: inner.handle) : inner.meanings.first);
  }

  Json _among(List<Entry> found) => {
        'count': found.length,
        'candidates': found.take(_mostCandidates).map(screen.describe).toList(),
      };

  /// While a route moves, the rivals may be on the page that is leaving.
  Refusal _ambiguity(Reason reason, Json facts) => screen.inTransition
      ? Refusal(reason, facts)
      : Refusal.atOnce(reason, facts);

  List<Entry> _entriesOf(List<Node> nodes) {
    final found = nodes.map(screen.entryFor).nonNulls.toSet().toList();
    if (found.length < 2) return found;
    final places = {for (final (i, e) in screen.entries.indexed) e: i};
    int geometry(Entry entry) =>
        places[entry] ?? places[screen.groupOf(entry).entries.firstOrNull] ?? 0;
    return found
      ..sort((a, b) {
        final order = geometry(a) - geometry(b);
        return order == 0 ? a.core.order - b.core.order : order;
      });
  }

  bool _belongs(Node node, Entry entry) =>
      node.contains(entry.core) ||
      (entry.core.contains(node) && screen.entryFor(node) == entry);

  /// Those of [matches] inside [anchor] or, if it is only a name on a row or a
  /// card, on the same row or card.
  List<Entry> _near(Entry anchor, List<Entry> matches) {
    final inside = matches.where((m) => anchor.outermost.contains(m.core));
    final isContainer =
        anchor.role == Role.group || anchor.role == Role.scroller;
    if (inside.isNotEmpty || isContainer) return inside.toList();
    LayoutGroup? inner;
    for (final group in screen.groupOf(anchor).outwards.take(5)) {
      final near = matches.where(
        (match) =>
            screen.groupOf(match).outwards.contains(group) &&
            !_onAnotherCard(match, inner),
      );
      final isWholeRow = group.isRow && group.entries.length > 1;
      if (near.isNotEmpty || isWholeRow || group.node!.parent!.isBoundary) {
        return near.toList();
      }
      inner = group;
    }
    return const [];
  }

  bool _onAnotherCard(Entry match, LayoutGroup? own) {
    final theirs = screen
        .groupOf(match)
        .outwards
        .where((group) => group.parent == own?.parent)
        .firstOrNull;
    return theirs != null &&
        theirs.type == own!.type &&
        !_isHeadingOf(own, theirs) &&
        theirs.texts.any((text) => !match.names.contains(text));
  }

  /// One text over many, as a month's name is over its days.
  bool _isHeadingOf(LayoutGroup own, LayoutGroup other) =>
      !own.isRow && own.entries.length == 1 && other.entries.length > 8;

  Entry _unwrap(Entry entry, Purpose purpose) {
    final isWrapper = switch (purpose) {
      Purpose.any => false,
      Purpose.press => entry.role == Role.group || entry.role == Role.note,
      Purpose.type => entry.input == null,
    };
    if (!isWrapper || entry.glyphs.isNotEmpty) return entry;
    bool holds(Entry other) =>
        other != entry && entry.outermost.contains(other.core);
    final inner = screen.entries
        .where((other) => holds(other) && other.isPresent)
        .where(
          (other) => purpose == Purpose.type
              ? other.input != null
              : other.takesPointers &&
                  (other.parent == null || !holds(other.parent!)),
        )
        .toList();
    if (inner.length > 1) {
      throw Refusal.atOnce(Reason.holdsSeveral, {
        ...about(entry),
        ..._among(inner),
      });
    }
    return inner.firstOrNull ?? entry;
  }
}

/// `Radio` matches `Radio<int>`.
bool _isType(String name, String wanted) =>
    name.startsWith(wanted) &&
    (name.length == wanted.length || name[wanted.length] == '<');

/// Those of [items] that pass [test], or all of them if none does.
List<T> _prefer<T>(Iterable<T> items, bool Function(T item) test) {
  final all = items.toList();
  final better = all.length < 2 ? all : all.where(test).toList();
  return better.isEmpty ? all : better;
}
