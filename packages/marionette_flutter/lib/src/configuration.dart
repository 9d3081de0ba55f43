import 'package:flutter/widgets.dart';

import 'log_collector.dart';

/// Optional additions to what Marionette finds by itself.
class MarionetteConfiguration {
  const MarionetteConfiguration({
    this.isInteractiveWidget,
    this.extractText,
    this.shouldStopTraversal,
    this.logCollector,
    this.maxScreenshotSize = const Size(2000, 2000),
  });

  /// Whether widgets of this type are listed as controls.
  final bool Function(Type type)? isInteractiveWidget;

  /// Text to list and match an element by. Screen readers do not announce it.
  final String? Function(Element element)? extractText;

  /// Whether widgets of this type are listed without their descendants.
  final bool Function(Type type)? shouldStopTraversal;

  /// A source of log lines that do not pass through `print` or `log`.
  final LogCollector? logCollector;

  /// Screenshots are scaled down to fit this size. Null lifts the limit.
  final Size? maxScreenshotSize;
}
