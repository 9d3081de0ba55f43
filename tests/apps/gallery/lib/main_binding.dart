/// An app with our binding and no configuration, after another binding.
library;

import 'package:flutter/widgets.dart';
import 'package:marionette_flutter/marionette_flutter.dart';

import 'main.dart' as gallery;

class CrashReporterBinding extends WidgetsFlutterBinding {}

void main() {
  CrashReporterBinding();
  MarionetteBinding.ensureInitialized();
  gallery.main();
}
