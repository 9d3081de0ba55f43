// What the app throws as it takes a key is its own error, and no crash of ours.

import 'package:flutter/material.dart';
import 'package:flutter/services.dart';
import 'package:flutter_test/flutter_test.dart';

import 'support.dart';

void main() {
  final controller = _Fragile();
  acts('a controller', TextField(controller: controller), (user) async {
    await user.fails('enter_text', {'type': 'TextField', 'input': 'a'});
    expect(user.tester.takeException(), isStateError);
    // The error has left the edit open, which the field would complain of.
    user.tester
        .state<EditableTextState>(find.byType(EditableText))
        .endBatchEdit();
  });

  acts(
    'a key handler',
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
}

class _Fragile extends TextEditingController {
  @override
  set value(TextEditingValue next) =>
      next.text.isEmpty ? super.value = next : throw StateError('disposed');
}
