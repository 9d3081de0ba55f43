// Whose error it is: the app's, or that of something which no user would meet.

import 'package:flutter/material.dart';
import 'package:flutter/services.dart';
import 'package:flutter_test/flutter_test.dart';
import 'package:marionette_flutter/src/protocol/journal.dart';
import 'package:marionette_flutter/src/service/errors.dart';

import 'support.dart';

void main() {
  final controller = _Fragile();
  acts('what a controller throws', TextField(controller: controller),
      (user) async {
    await user.fails('enter_text', {'type': 'TextField', 'input': 'a'});
    expect(user.tester.takeException(), isStateError);
    // The error has left the edit open, which the field would complain of.
    user.tester
        .state<EditableTextState>(find.byType(EditableText))
        .endBatchEdit();
  });

  acts(
    'what a key handler throws',
    Focus(
      autofocus: true,
      onKeyEvent: (_, event) => event is KeyDownEvent
          ? throw StateError('no keys')
          : KeyEventResult.ignored,
      child: const Text('Board'),
    ),
    (user) async {
      await user.perform('press_key', {'key': 'escape'});
      expect(user.tester.takeException(), isStateError);
    },
  );

  for (final (child, library) in [
    (const SizedBox(width: 900, height: 9), 'rendering library'),
    (const Image(image: _Unreachable()), 'image resource service'),
  ]) {
    testWidgets('an overflow of a ${child.runtimeType}', (tester) async {
      final report = FlutterError.onError;
      FlutterError.onError = recordFlutterError;
      await show(tester, [
        Row(children: [const SizedBox(width: 790), child]),
      ]);
      FlutterError.onError = report;
      expect(journal.since(0).last, containsPair('overflow', true));
      expect(journal.since(0).last, containsPair('library', library));
    });
  }
}

class _Unreachable extends ImageProvider<Object> {
  const _Unreachable();

  @override
  Future<Object> obtainKey(ImageConfiguration _) => Future.error('offline');
}

class _Fragile extends TextEditingController {
  @override
  set value(TextEditingValue next) =>
      next.text.isEmpty ? super.value = next : throw StateError('disposed');
}
