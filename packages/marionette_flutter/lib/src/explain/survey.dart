/// The screen as `explore` needs it: what can be done there, and by which code.
library;

import 'package:flutter/widgets.dart';

import '../acting/reader.dart';
import '../acting/settle.dart';
import '../finding/selector.dart';
import '../protocol/call.dart';
import '../protocol/glob.dart';
import '../protocol/json.dart';
import '../rules/chain.dart';
import '../rules/entry.dart';
import '../rules/screen.dart';
import '../rules/snapshot.dart';
import '../tree/dynamic_field.dart';
import '../tree/known_widgets.dart';
import '../tree/source.dart';
import '../tree/traits.dart';
import '../tree/tree.dart';

const _maxControls = 400, _maxWidgets = 12;

Future<Json> survey(Call call) async {
  var screen = await Screen.current();
  if (screen.inTransition) screen = (await settle(call)).screen;
  Reader.of(call).lastShown ??= Snapshot(screen);
  final avoid = (call.args['avoid'] as List? ?? const []).cast<String>();
  final present = screen.entries.where((entry) => entry.isPresent).toList();
  final controls = present
      .where((it) => it.takesPointers || it.more.isNotEmpty || _refreshes(it))
      .toList();
  final heading = screen.heading;
  return compact({
    'screen': {...heading, 'keyboard': screen.hasKeyboard},
    'pattern': screen.routes.pattern,
    'shape': present.map(_codeOf).toSet().toList(),
    'links': [
      for (final link in _links(screen.tree))
        if (!avoid.any((name) => _letters(link).contains(_letters(name)))) link,
    ],
    'depth': screen.tree.routes.length + (screen.top == null ? 0 : 1),
    'isBusy': screen.listed.any((entry) => entry.busy),
    'page': _isOwnName(screen) ? heading['route'] : null,
    'title': _titleAmong(present),
    'widgets': _ownWidgetsRound(present).take(_maxWidgets).toList(),
    if (controls.length > _maxControls)
      'leftOut': controls.length - _maxControls,
    'controls': [
      for (final entry in controls.take(_maxControls))
        compact({
          'entry': screen.describe(entry),
          'code': _codeOf(entry),
          'source': _sourceOf(entry)?.toString(),
          'taps': entry.takesPointers &&
              (entry.gestures.isEmpty || entry.gestures.contains(Gesture.tap)),
          'slides': entry.slider,
          'isRow': screen.groupOf(entry).outwards.take(4).any((g) => g.isRow),
          'isLazy': _inRoute(entry.outermost).any(_buildsOnDemand),
          'isFixed': !_inRoute(entry.outermost).any(_scrollsVertically),
          'isStock': Source.tracked &&
              ![
                entry.head,
                ...entry.paragraphs,
              ].expand(_inRoute).any((node) => node.authored),
          'refreshes': _refreshes(entry),
          'keyboard': _keyboardOf(entry),
          'avoided': avoid.where((name) => _isNamed(entry, name)).toList(),
        }),
    ],
  });
}

Source? _sourceOf(Entry entry) {
  final widget = Source.nearestAuthored(entry.head.element);
  return widget == null ? null : Source.of(widget);
}

/// Equal for entries that the same place in the app's code makes.
String _codeOf(Entry entry) {
  final source = _sourceOf(entry);
  final file = source?.file.split('/').last;
  return '$file:${source?.line}:${source?.column} ${entry.type}';
}

/// [node] and its ancestors, as far as the page or the dialog that it is in.
Iterable<Node> _inRoute(Node node) =>
    node.upwards.takeWhile((above) => above.widget is! Overlay);

/// A page view builds its pages on demand too, but those are no rows.
bool _buildsOnDemand(Node node) => switch (node.widget) {
      SliverList(:final delegate) ||
      SliverGrid(:final delegate) ||
      SliverFixedExtentList(
        :final delegate,
      ) =>
        delegate is SliverChildBuilderDelegate,
      _ => false,
    };

bool _scrollsVertically(Node node) => switch (node.widget) {
      Scrollable(:final axis) => axis == Axis.vertical,
      _ => false,
    };

bool _refreshes(Entry entry) =>
    entry.role == Role.scroller &&
    _inRoute(entry.outermost).any((node) => node.type == 'RefreshIndicator');

/// A page with no name, widget or heading goes by the kind of its route, which
/// is no name that its authors know.
bool _isOwnName(Screen screen) {
  final page = screen.routes.page;
  return page != null &&
      !screen.tree.routes.any(
        (pair) => typeName(pair.$2)
            .startsWith(RegExp('_?${RegExp.escape(page)}Route')),
      );
}

String? _titleAmong(List<Entry> entries) {
  final texts = entries.where((it) => it.text != null && it.input == null);
  final title = texts.where((it) => it.header).firstOrNull ??
      texts.where((it) => !it.takesPointers).firstOrNull;
  return title == null ? null : cut(title.text!, 100);
}

/// The classes of the app's own that build [entries], the outermost first.
Set<String> _ownWidgetsRound(List<Entry> entries) => {
      for (final entry in entries)
        for (final node in _inRoute(entry.outermost).toList().reversed)
          if (_isOwnClass(node)) node.type,
    };

/// What a class of the app's own builds, the app's code has created.
bool _isOwnClass(Node node) =>
    node.authored &&
    node.element is ComponentElement &&
    node.widget is! ProxyWidget &&
    !isWrapper(node) &&
    (node.firstChild?.authored ?? false);

/// What a field asks of the keyboard, or null if it is none.
String? _keyboardOf(Entry entry) {
  if (entry.input == null || entry.readOnly) return null;
  final field = entry.input!.traits!.editable?.widget;
  final type = field?.keyboardType.toJson()['name'];
  return [
    type,
    if (entry.secret) 'password',
    ...?field?.autofillHints,
  ].join(' ');
}

/// Any part of a name will do, as it is safer to avoid too much.
bool _isNamed(Entry entry, String name) {
  final part = '*${loosely(name)}*';
  return [
        ...entry.names,
        entry.key,
        entry.identifier,
      ].nonNulls.any((own) => matchesGlob(part, loosely(own))) ||
      entry.core.upwards.any(
        (node) =>
            name == node.key ||
            name == node.type ||
            name == node.traits?.identifier,
      );
}

/// So that "Log out" is a part of `/log-out` and of `/logout`.
String _letters(String text) =>
    loosely(text).replaceAll(RegExp(r'[\s_/-]'), '');

/// The paths that the app declares, and that take no parameter.
Iterable<String> _links(Tree tree) sync* {
  for (final node in tree.nodes.take(300)) {
    if (node.widget case WidgetsApp(:final routes?)) {
      yield* routes.keys.where((name) => name.startsWith('/'));
    } else if (node.widget is Router) {
      yield* _goPaths(goRoutesOf(node.widget), '');
    }
  }
}

Iterable<String> _goPaths(List<Object?>? routes, String above) sync* {
  for (final route in routes ?? const []) {
    final own = goPathOf(route);
    final path =
        own == null ? above : '/$above/$own'.replaceAll(RegExp('/+'), '/');
    if (path.contains(':')) continue;
    if (own != null) yield path;
    yield* _goPaths(goChildrenOf(route), path);
  }
}
