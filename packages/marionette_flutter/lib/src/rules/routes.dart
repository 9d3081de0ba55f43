import 'package:flutter/rendering.dart';
import 'package:flutter/widgets.dart';

import '../tree/dynamic_field.dart';
import '../tree/known_widgets.dart';
import '../tree/tree.dart';
import 'chain.dart';
import 'paragraphs.dart';

/// The pages, dialogs and sheets of a tree, by the names that their authors know.
class Routes {
  Routes(this.tree);

  final Tree tree;

  Iterable<(Node, ModalRoute<Object?>)> get _routes =>
      tree.routes.where((pair) => pair.$1.hiddenBy == null);

  bool get inTransition => _routes.any(
        (pair) =>
            (pair.$2.animation?.isAnimating ?? false) ||
            pair.$2.offstage ||
            (pair.$2.navigator?.userGestureInProgress ?? false),
      );

  bool get hasPageToLeave => _routes.any((pair) => !pair.$2.isFirst);

  /// The page that is showing: its address, its route's name or its widget.
  late final String? page = () {
    final pages = _routes.where((pair) => pair.$2 is PageRoute).toList();
    if (pages.isEmpty) return null;
    final (node, route) = pages.last;
    final name = _addressOf(route)?.uri.path ?? route.settings.name;
    if (name != null && name.length > 1) return name;
    // A class of the app's own, round all that the page shows.
    final content = tree
        .downFrom(node)
        .takeWhile((inner) => inner.contents == node.contents)
        .where((inner) => _isContent(inner) && !isWrapper(inner))
        .where((inner) => inner.firstChild?.authored ?? false);
    return content.firstOrNull?.type ??
        name ??
        _titleOf(node) ??
        _kindOf(route);
  }();

  /// The name or the pattern of the page's route, which its data do not change.
  String? get pattern {
    final route = _routes.where((pair) => pair.$2 is PageRoute).lastOrNull?.$2;
    return _addressOf(route)?.pattern ?? route?.settings.name;
  }

  /// A route that was pushed on a navigator directly is unknown to the router.
  Address? _addressOf(Route<Object?>? route) =>
      route?.settings is Page ? tree.address : null;

  /// The text of a page's first heading, such as that of its app bar.
  String? _titleOf(Node page) {
    final heading =
        tree.downFrom(page).where((n) => n.traits?.header ?? false).firstOrNull;
    return tree.paragraphs
        .where((node) => heading?.contains(node) ?? false)
        .map((node) => (node.geometry!.object as RenderParagraph).text)
        .map(readableText)
        .nonNulls
        .firstOrNull;
  }

  bool isOfPage(Node barrier) => _routeOf(barrier)?.$2 is PageRoute;

  /// The dialog, sheet, menu or drawer that a modal barrier belongs to.
  String nameOfBarrier(Node barrier) {
    final content = overBarrier(barrier)?.type;
    final route = _routeOf(barrier)?.$2;
    if (route == null) return content ?? 'ModalBarrier';
    final kind = _kindOf(route);
    return content != null && content.contains(kind) ? content : kind;
  }

  static String _kindOf(Route<Object?> route) =>
      typeName(route).replaceAll(RegExp(r'^_|Route.*$|Modal'), '');

  /// The author's widget that a barrier sets apart.
  Node? overBarrier(Node barrier) => switch (_routeOf(barrier)) {
        (final node, _) => tree
            .downFrom(node)
            .where((s) => _isContent(s) && !isWrapper(s))
            .firstOrNull,
        null => tree.nodes.skip(barrier.order).where(_isContent).firstOrNull,
      };

  (Node, ModalRoute<Object?>)? _routeOf(Node barrier) =>
      barrier.parent!.widget is ModalBarrier
          ? _routes.where((pair) => pair.$1.order > barrier.order).firstOrNull
          : null;

  /// Whether a widget is the author's, and more than layout.
  static bool _isContent(Node node) =>
      node.widget is! RenderObjectWidget &&
      node.widget is! ProxyWidget &&
      node.authored;
}
