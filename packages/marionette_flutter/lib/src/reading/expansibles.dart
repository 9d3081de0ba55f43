/// Expansion tiles tell screen readers their state only in a translated hint.
library;

import 'package:flutter/widgets.dart';

import 'duck.dart';
import 'entry.dart';
import 'spot.dart';

final _isOpen = Duck<bool>((widget) => widget.controller.isExpanded);

/// Gives the state of an `Expansible` to the first control of its header.
/// [spots] are those of the whole walk.
void markHeader(Spot expansible, List<Spot> spots) {
  for (final spot in expansible.downwards(spots)) {
    if (spot.widget is Offstage) return; // Here the body starts.
    if (spot.entry case final entry? when entry.role == Role.control) {
      if (!expansible.contains(entry.core)) continue;
      entry.expanded ??= _isOpen(expansible.widget);
      return;
    }
  }
}
