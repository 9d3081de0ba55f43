/// The name, value and error of fields, and of controls decorated like them.
library;

import 'package:flutter/widgets.dart';

import '../tree/known_widgets.dart';
import '../tree/traits.dart';
import '../tree/tree.dart';
import 'entry.dart';
import 'reading.dart';

/// A password stays one when the app's "show password" button is pressed.
final _everObscured = Expando<bool>();

/// Sorts the texts that a field has gathered into name, hint and error.
void describeFields(Reading reading) {
  for (final entry in reading.controls) {
    if (entry.role == Role.control) _describe(entry, reading.tree);
  }
}

void _describe(Entry entry, Tree tree) {
  final editable = entry.input?.traits!.editable;
  if (editable != null) {
    final widget = editable.widget;
    if (widget.obscureText) _everObscured[editable] = true;
    entry
      ..secret = entry.secret ||
          _everObscured[editable] != null ||
          widget.keyboardType == TextInputType.visiblePassword ||
          (widget.autofillHints?.any(_passwordHints.contains) ?? false)
      ..value = widget.controller.text.replaceAll('\uFFFC', '')
      ..readOnly = widget.readOnly || entry.input!.ignoredBy != null
      ..focused = widget.focusNode.hasFocus;
  } else if (entry.input?.traits!.client case final client?) {
    entry.value = client.currentTextEditingValue?.text ?? entry.value;
  }

  FieldTexts? decoration;
  var isField = entry.input != null;
  for (final node in entry.chain) {
    if (node.element
        case StatefulElement(
          :final FormFieldState<Object?> state,
        )) {
      entry.error ??= state.errorText;
      isField = true;
    }
    if (isField) entry.hint ??= placeholderOf(node.widget);
  }
  if (!isField) return;
  for (final node in tree.downFrom(entry.core)) {
    if (node.widget is StatefulWidget) decoration = decorationOf(node.widget);
    if (decoration != null) break;
  }
  entry
    ..error = decoration?.error ?? entry.error
    ..hint = decoration?.hint ?? entry.hint;

  final value = entry.value;
  final rest = entry.captions.toList()
    ..remove(decoration?.label)
    ..remove(entry.hint)
    ..remove(entry.error)
    ..remove(value)
    ..removeWhere(_counter.hasMatch);
  if (entry.secret && value != null && value.isNotEmpty) {
    rest.removeWhere((text) => text.contains(value));
    if (entry.label == value) entry.label = null;
  }
  entry.captions.clear();
  if (decoration?.label case final label?) {
    entry.captions.add(label);
    if (entry.input == null && rest.isNotEmpty) entry.value = rest.removeAt(0);
  } else if (entry.input == null || entry.hint == null) {
    if (rest.isNotEmpty) entry.captions.add(rest.removeAt(0));
  }
  entry.aliases.addAll([entry.hint, entry.error, ...rest].nonNulls);
  final named = entry.captions.isNotEmpty || entry.label != null;
  final hints = [if (!named || (value ?? '').isEmpty) entry.hint, ...rest];
  entry.hint = filled(hints.nonNulls.join(' · '));
}

const _passwordHints = {AutofillHints.password, AutofillHints.newPassword};
final _counter = RegExp(r'^\d+/\d+$');
