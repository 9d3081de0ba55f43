import 'package:flutter/foundation.dart';
import 'package:flutter/widgets.dart';

/// Where a widget was created, as the compiler's widget tracking recorded it.
class Source {
  Source._(this.file, this.line, this.column) : authored = isAuthors(file);

  /// Whether [file] is neither Flutter's, of which the design libraries are a
  /// part wherever they lie, nor a downloaded package's.
  static bool isAuthors(String file) => !_foreign.hasMatch(file);

  static final _foreign = RegExp(
    r'/packages/flutter(_test|_localizations|_driver|_web_plugins)?/lib/src/|'
    r'/(material|cupertino)_ui(-[^/]+)?/lib/src/|'
    r'^package:(flutter|material_ui|cupertino_ui)/|'
    r'/\.dart_tool/marionette/|pub-cache/|/Pub/Cache/|/hosted/[^/]+/[^/]+-\d[^/]*/lib/',
  );
  static final _known = <int, Source>{};
  static final _ofWidget = Expando<Source>();
  static final _unknown = Source._('', 0, 0);

  /// Whether this build records locations. Profile builds do not.
  static final bool tracked =
      WidgetInspectorService.instance.isWidgetCreationTracked();

  static Source? of(Widget widget) {
    if (!tracked) return null;
    final source = _ofWidget[widget] ??= _lookUp(widget) ?? _unknown;
    return identical(source, _unknown) ? null : source;
  }

  static Source? _lookUp(Widget widget) {
    // The inspector's serialiser is the one public way to a location. A new
    // delegate each time, because it keeps the nodes that it is shown.
    final facts = InspectorSerializationDelegate(
      service: WidgetInspectorService.instance,
    ).additionalNodeProperties(DiagnosticsProperty<Widget>(null, widget));
    final at = facts['creationLocation'] as Map<String, Object?>?;
    if (at == null) return null;
    return _known[facts['locationId'] as int] ??= Source._(
      at['file'] as String,
      at['line'] as int,
      at['column'] as int,
    );
  }

  /// The widget of [element] or its nearest ancestor that the app's own code
  /// created.
  static Widget? nearestAuthored(Element element) {
    Widget? found;
    bool look(Element candidate) {
      if (of(candidate.widget)?.authored ?? false) found = candidate.widget;
      return found == null;
    }

    if (element.mounted && look(element)) element.visitAncestorElements(look);
    return found;
  }

  final String file;
  final int line;
  final int column;

  /// Written by the app's authors, not in Flutter or a downloaded package.
  final bool authored;

  @override
  String toString() => '$file:$line';
}
