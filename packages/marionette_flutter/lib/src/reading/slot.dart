import 'dart:math';

import 'package:flutter/rendering.dart';
import 'package:flutter/widgets.dart';

import 'entry.dart';
import 'order.dart';
import 'source.dart';
import 'spot.dart';

/// One child of a layout with several, such as a row of a list, with the
/// entries in it. Slots give the reading order, and tell rows apart.
class Slot {
  Slot._(this.spot, Slot this.parent) : _all = parent._all {
    parent!._children.add(this);
  }

  /// The slot of the whole screen. [arrange] fills the list that it is given.
  Slot.root(this._all) : spot = null, parent = null;

  static final _memos = Expando<_Memo>();
  static var _generations = 0;

  final Spot? spot;
  final Slot? parent;
  final _children = <Slot>[];
  final _entries = <Entry>[];

  /// Its entries' positions in the list that [arrange] filled.
  final List<Entry> _all;
  int _start = 0, _end = 0;

  /// Whether it is one of several made by the same code.
  bool isRow = false;

  /// The type of its widget, which hand-written cards have in common.
  Type? type;

  final _tableRows = <int?, Slot>{};

  /// Changes when this slot, or one round it, comes to show another row.
  int generation = 0;

  Iterable<Entry> get entries => _all.getRange(_start, _end);
  Iterable<String> get texts => entries.expand(_textsOf);

  /// The few texts in this slot that come before [entry], the nearest first.
  Iterable<String> textsBefore(Entry entry) {
    final end = entry.slot._start;
    final before = _all.sublist(max(_start, end - 3), max(_start, end));
    return before.reversed.expand(_textsOf);
  }

  /// This slot and then those round it, without the root.
  Iterable<Slot> get outwards sync* {
    for (var slot = this; slot.parent != null; slot = slot.parent!) {
      yield slot;
    }
  }

  static Iterable<String> _textsOf(Entry entry) =>
      entry.captions.isNotEmpty
          ? entry.captions
          : [if (entry.role == Role.note) entry.text].nonNulls;

  /// Files [entry] below this root.
  void add(Entry entry) =>
      (entry.slot = of(entry.outermost))._entries.add(entry);

  /// The innermost slot that [spot] lies in.
  Slot of(Spot spot) {
    final path = <Spot>[];
    Spot? above = spot;
    for (; above != null && above.slot == null; above = above.parent) {
      path.add(above);
    }
    var slot = above?.slot ?? this;
    for (final step in path.reversed) {
      final parent = step.parent;
      final amongOthers =
          parent != null &&
          (parent.children > 1 ||
              parent.element is MultiChildRenderObjectElement ||
              parent.element is SliverMultiBoxAdaptorElement);
      final data = step.place?.object.parentData;
      if (amongOthers && data is TableCellParentData) {
        // A table has no element for a row, so its first cell stands for it.
        slot = slot._tableRows[data.y] ??= Slot._(step, slot);
      } else if (amongOthers) {
        slot = Slot._(step, slot);
      }
      step.slot = slot;
    }
    return slot;
  }

  /// Lists the entries top to bottom, and along each line as text runs.
  void arrange({required bool rightToLeft}) {
    _start = _all.length;
    _entries.sort((a, b) => a.outermost.order - b.outermost.order);
    _all.addAll(_entries);
    if (_children.length > 1) _sortChildren(rightToLeft);
    for (final child in _children) {
      child.arrange(rightToLeft: rightToLeft);
    }
    _end = _all.length;
  }

  void _sortChildren(bool rightToLeft) {
    // Slivers report the viewport's edge as their place once scrolled away.
    if (_children.any((child) => child.spot!.isSliver)) return;
    final sorted = inReadingOrder(
      _children.toList(),
      (child) => child.spot!,
      topOfContent: (child) => child._topOfContent,
      rightToLeft: rightToLeft,
    );
    _children.setAll(0, sorted);
  }

  late final double _topOfContent = [
    for (final entry in _entries)
      if (entry.role != Role.scroller && entry.sight == Sight.shown)
        entry.rect.top,
    for (final child in _children) child._topOfContent,
  ].fold(double.infinity, min);

  /// Notices elements that Flutter has reused for another row's data, which it
  /// does whenever rows have no keys of their own.
  void identifyRows({required bool remember}) {
    final kinds = <Object, int>{};
    final makers = [for (final child in _children) child._maker];
    for (final maker in makers) {
      kinds.update(maker.kind, (n) => n + 1, ifAbsent: () => 1);
    }
    for (final (i, child) in _children.indexed) {
      final memo = _memos[child.spot!.element] ??= _Memo();
      memo.isRow |= kinds[makers[i].kind]! > 1 || child._isBuiltOnDemand;
      if (remember) child._check(memo);
      child
        ..isRow = memo.isRow
        ..type = makers[i].widget.runtimeType
        ..generation = max(memo.generation, generation)
        ..identifyRows(remember: remember);
    }
  }

  void _check(_Memo memo) {
    if (!memo.isRow) {
      memo.title = texts.take(1).toList();
      return;
    }
    final now = texts.toSet();
    if (!memo.title.every(now.contains)) memo.generation = ++_generations;
    memo.title = title == null ? now.toList() : [title!];
  }

  /// The first of its texts that no sibling has.
  late final String? title =
      texts.where((text) => parent!._textCounts[text] == 1).firstOrNull;

  late final Map<String, int> _textCounts = _countTexts();

  Map<String, int> _countTexts() {
    final counts = <String, int>{};
    for (final text in _children.expand((child) => child.texts.toSet())) {
      counts.update(text, (n) => n + 1, ifAbsent: () => 1);
    }
    return counts;
  }

  /// The first widget in this slot that the app's authors wrote.
  Spot get _maker {
    if (parent!._children.length == 1) return spot!;
    for (var inner = spot; inner != null; inner = inner.firstChild) {
      if (inner.authored) return inner;
      if (inner.children > 1) break;
    }
    return spot!;
  }

  bool get _isBuiltOnDemand => switch (spot!.parent!.widget) {
    SliverMultiBoxAdaptorWidget(delegate: SliverChildBuilderDelegate()) => true,
    _ => false,
  };
}

class _Memo {
  bool isRow = false;
  List<String> title = const [];
  int generation = 0;
}

extension on Spot {
  /// Equal for widgets that the same line of the app's code created.
  /// A build that records no lines can tell only by their type.
  Object get kind => authored ? source! : (Source.tracked ? this : type);
}
