import '../stage.dart';
import 'generated.dart';
import 'kit.dart';
import 'reading.dart';
import 'scrolling.dart';
import 'targets.dart';
import 'time.dart';

/// The scenes that need nothing above `widgets.dart`.
final Scenes plainScenes = {
  ...targetScenes,
  ...readingScenes,
  ...scrollingScenes,
  ...timeScenes,
  'generated': generated,
}.map((name, scene) => MapEntry(name, () => plainApp(scene())));
