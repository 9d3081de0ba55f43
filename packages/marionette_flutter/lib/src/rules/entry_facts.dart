import 'package:flutter/widgets.dart';

import '../protocol/json.dart';
import '../tree/traits.dart';
import 'entry.dart';
import 'refs.dart';

/// An entry as the server is told of it.
extension EntryFacts on Entry {
  static const _longestText = 300;

  /// Its ref, which is issued now if it has none.
  String get ref => issuedRef ??= Refs.issue(this);

  /// Left, top, width and height.
  List<int> get bounds {
    final Rect(:left, :top, :width, :height) = rect;
    return [
      for (final side in [left, top, width, height])
        side.isFinite ? side.round() : 0,
    ];
  }

  Json toJson({int longest = _longestText}) =>
      contents(longest: longest)..['bounds'] = bounds;

  /// All but where it stands.
  Json contents({int longest = _longestText}) {
    final text = this.text;
    String? beside(String? other) =>
        other == null || other == text ? null : cut(other, longest);
    final joined = joinsValue && captions.isEmpty;
    final others = gestures.where((gesture) => gesture != Gesture.tap);
    final obvious = input != null || slider || checked != null;
    // An icon may be all that shows a state. The server knows which do.
    final mayShowState =
        isNamed && checked == null && input == null && selected != true;
    final icon = isNamed ? null : this.icon;
    return compact({
      'ref': visibility == EntryVisibility.hidden ? null : ref,
      'type': type,
      'text': text == null ? null : cut(text, longest),
      'icon': icon == null ? null : glyphOf(icon),
      if (mayShowState) 'icons': icons.map(glyphOf).toList(),
      'image': icon == null && image != null ? cut(image!, 80) : null,
      'label': joined ? null : beside(label),
      'tooltip': beside(tooltip),
      'hint': beside(hint),
      if (secret)
        'hidden': value?.characters.length ?? 0
      else if (value case final value? when !joined)
        'value': cut(value, longest),
      'range': range,
      'reads': beside(reads),
      'key': key == null ? null : cut(key!, longest),
      'identifier': identifier == null ? null : cut(identifier!, longest),
      'error': error == null ? null : cut(error!, longest),
      'states': [
        ...states,
        if (visibility == EntryVisibility.scrolledAway) 'off screen',
      ],
      'takes': [if (!obvious) ...others.map((gesture) => gesture.tool)],
      'more': more,
    });
  }
}

/// An icon as the server looks up its name: font family and character.
List<String?> glyphOf(TextSpan icon) => [icon.style?.fontFamily, icon.text];

/// The fact that a refusal or an action is about [entry].
Json about(Entry entry) => {'target': entry.toJson()};
