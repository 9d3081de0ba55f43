import 'package:flutter/widgets.dart';

/// A number that changes with each hot reload, of which a browser's debug
/// service gives no news. It is the identity of what the topmost [View] has
/// built, since only a reload rebuilds the tree from that high up.
int? reloadStamp() {
  int? stamp;
  void visit(Element element) {
    if (stamp != null) return;
    element.visitChildren(
      element.widget is View
          ? (built) => stamp = identityHashCode(built.widget)
          : visit,
    );
  }

  WidgetsBinding.instance.rootElement?.visitChildren(visit);
  return stamp;
}
