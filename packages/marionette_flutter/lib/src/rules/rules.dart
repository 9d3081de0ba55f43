/// How a tree becomes the entries of a listing.
library;

import '../tree/tree.dart';
import 'controls.dart';
import 'fields.dart';
import 'labels.dart';
import 'noise.dart';
import 'order.dart';
import 'painters.dart';
import 'pictures.dart';
import 'reading.dart';
import 'regions.dart';
import 'semantics.dart';
import 'states.dart';
import 'texts.dart';
import 'value_keys.dart';

/// The rules, in the order in which they are applied. Each sees the work of
/// those before it, and has tests of its name in `test/rules_test.dart`.
const List<void Function(Reading)> rules = [
  // What there is.
  findControls,
  nestControls,
  markRegions,
  addScrollers,
  readTexts,
  readSemantics,
  addNativeViews,
  // What it says of itself.
  readSelectableTexts,
  readSpokenCaptions,
  describeFields,
  describeDials,
  describeSliders,
  markDisabledSegments,
  markFocus,
  readValueKeys,
  markExpanded,
  addPaintedParts,
  // What its neighbours say of it.
  sortInPaintOrder,
  adoptLabels,
  mergeKeyedCards,
  findPictures,
  attachIcons,
  markStruck,
  markChosenRows,
  dropNoise,
];

Reading applyRules(Tree tree) {
  final reading = Reading(tree);
  for (final rule in rules) {
    rule(reading);
  }
  return reading;
}
