/// What lies inside what.
library;

import '../tree/geometry.dart';
import 'chain.dart';
import 'entry.dart';
import 'reading.dart';

/// A control with more texts than this is a region, not a thing with a name.
const _mostCaptions = 8;

/// Gives each node and each control the control that it lies in.
void nestControls(Reading reading) {
  for (final control in reading.controls) {
    reading.hold(control.outermost, control);
  }
  for (final node in reading.tree.nodes) {
    final above = node.parent == null ? null : reading.holderOf(node.parent!);
    if (reading.holderOf(node) case final control?) {
      control.parent = above;
    } else if (above != null) {
      reading.hold(node, above);
    }
  }
}

/// A detector round a list or round many texts is not named by what it holds.
void markRegions(Reading reading) {
  for (final scroller in reading.tree.scrollers) {
    final holder = reading.holderOf(scroller);
    final tall = scroller.size.height > margin * 2;
    if (holder != null && holder.input == null && tall) holder.isRegion = true;
  }
  for (final control in reading.controls.reversed) {
    final view = control.geometry.view.size;
    final large = control.rect.area > view.width * view.height * 0.4;
    final most = large ? 3 : _mostCaptions;
    if (control.input == null && control.core.contents - 1 > most) {
      control.isRegion = true;
    }
    if (control.isRegion) control.parent?.isRegion = true;
  }
}

/// Each scrollable that has been laid out is an entry.
void addScrollers(Reading reading) {
  for (final node in reading.tree.scrollers) {
    if (node.geometry == null || node.position == null) continue;
    reading.add(Role.scroller, node);
  }
}
