/// An app that does not contain Marionette.
library;

import 'material/scenes.dart';
import 'plain/scenes.dart';
import 'stage.dart';

final Scenes scenes = {...plainScenes, ...materialScenes};

void main() => runStage(scenes);
