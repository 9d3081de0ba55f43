/// An app that imports nothing above `widgets.dart`.
library;

import 'plain/scenes.dart';
import 'stage.dart';

void main() => runStage(plainScenes);
