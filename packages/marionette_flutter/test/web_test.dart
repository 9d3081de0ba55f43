// What only the web needs: editing keys, and a sign that a reload happened.

import 'package:flutter/material.dart';
import 'package:flutter/services.dart';
import 'package:flutter_test/flutter_test.dart';
import 'package:marionette_flutter/src/acting/keys.dart';
import 'package:marionette_flutter/src/service/reloads.dart';

import 'support.dart';

const _left = DoNothingAndStopPropagationTextIntent();

/// A field under the shortcuts with which Flutter gives those keys up.
const _field = Shortcuts(
  shortcuts: {
    SingleActivator(LogicalKeyboardKey.backspace): _left,
    SingleActivator(LogicalKeyboardKey.backspace, control: true): _left,
    SingleActivator(LogicalKeyboardKey.delete): _left,
    SingleActivator(LogicalKeyboardKey.arrowLeft): _left,
    SingleActivator(LogicalKeyboardKey.keyA, control: true): _left,
  },
  child: TextField(),
);

void main() {
  tearDown(() => isInBrowser = false);

  for (final (keys, expected) in [
    ('backspace', 'one tw'),
    ('arrowLeft X', 'one twXo'),
    ('control+backspace', 'one '),
    ('control+a delete X', 'X'),
  ]) {
    acts('$keys edits a field in a browser', _field, (user) async {
      isInBrowser = true;
      await user.does('enter_text', {'type': 'TextField', 'input': 'one two'});
      for (final chord in keys.split(' ')) {
        final [...modifiers, key] = chord.split('+');
        await user.perform('press_key', {'key': key, 'modifiers': modifiers});
      }
      expect(find.text(expected), findsOneWidget);
    });
  }

  acts('elsewhere, a key that is given up edits nothing', _field, (user) async {
    await user.does('enter_text', {'type': 'TextField', 'input': 'one'});
    expect(
        (await user.does('press_key', {'key': 'backspace'}))['untaken'], true);
    expect(find.text('one'), findsOneWidget);
  });

  testWidgets('only a reload changes the stamp', (tester) async {
    await tester.pumpWidget(page([const TextField()]));
    final first = reloadStamp()!;
    await tester.enterText(find.byType(TextField), 'a');
    tester.view.physicalSize = const Size(900, 900);
    addTearDown(tester.view.reset);
    await tester.pump();
    expect(reloadStamp(), first);
    final reloaded = tester.binding.reassembleApplication();
    await tester.pump();
    await reloaded;
    expect(reloadStamp(), isNot(first));
  });
}
