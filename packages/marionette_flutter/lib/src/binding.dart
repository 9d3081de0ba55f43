import 'package:flutter/foundation.dart';
import 'package:flutter/widgets.dart';

import 'configuration.dart';
import 'service/service.dart';

/// Connects the app to Marionette.
///
/// It never replaces Flutter's binding, so it works after a crash reporter's
/// or a test's has been created.
abstract final class MarionetteBinding {
  /// Returns the active binding, after creating the standard one if there is
  /// none. In a release build that is all it does.
  ///
  /// A later call with a [configuration] replaces the earlier one.
  static WidgetsBinding ensureInitialized([
    MarionetteConfiguration? configuration,
  ]) {
    final binding = WidgetsFlutterBinding.ensureInitialized();
    if (!kReleaseMode) startService(configuration);
    return binding;
  }
}
