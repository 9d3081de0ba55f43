/// An app that does not contain Marionette.
library;

import 'material/scenes.dart';
import 'plain/scenes.dart';
import 'stage.dart';

void main() => runStage({...plainScenes, ...materialScenes});
