import 'dart:ui';

import 'package:flutter/services.dart';
import 'package:flutter/widgets.dart';

import '../frames/frames.dart';

/// The platform's keyboard, as the focused text input client sees it.
class Keyboard {
  Keyboard._(this.client, this.configuration);

  /// The keyboard of whatever has the input connection, if anything does.
  static Keyboard? open() {
    final field = FocusManager.instance.primaryFocus?.context
        ?.findAncestorStateOfType<EditableTextState>();
    if (field != null && field.widget.focusNode.hasPrimaryFocus) {
      // The connection is closed when a person has put the keyboard away.
      if (!field.widget.readOnly) Frames.asPlatform(field.requestKeyboard);
      return Keyboard._(field, field.textInputConfiguration);
    }
    final focus = FocusManager.instance.primaryFocus;
    if (focus == null || focus is FocusScopeNode) return null;
    // Flutter names any other client only to an input control.
    final listener = _Listener();
    Frames.asPlatform(() {
      TextInput.setInputControl(listener);
      _fromPlatform('TextInputClient.requestExistingInputState', const []);
      TextInput.restorePlatformInputControl();
    });
    return listener.keyboard;
  }

  final TextInputClient client;
  final TextInputConfiguration configuration;

  bool get isMultiline => configuration.inputType == TextInputType.multiline;

  TextEditingValue get value =>
      client.currentTextEditingValue ?? _sent ?? TextEditingValue.empty;
  TextEditingValue? _sent;

  /// Whether the client has taken any key.
  bool hasChanged = false;

  /// Types [text] over [range], or over the selection.
  void type(String text, {TextRange? range}) {
    final old = value;
    final end = TextRange.collapsed(old.text.length);
    range ??= old.selection.isValid ? old.selection : end;
    final next = _sent = TextEditingValue(
      text: old.text.replaceRange(range.start, range.end, text),
      selection: TextSelection.collapsed(offset: range.start + text.length),
    );
    Frames.asPlatform(() {
      final client = this.client;
      if (client is DeltaTextInputClient && configuration.enableDeltaModel) {
        client.updateEditingValueWithDeltas([_delta(old, next, range!, text)]);
      } else {
        client.updateEditingValue(next);
      }
      hasChanged |= value.text != old.text;
      // The real keyboard did not see this edit. Left untold, it would undo it
      // with the next key that a person presses.
      SystemChannels.textInput
          .invokeMethod<void>('TextInput.setEditingState', value.toJSON())
          .ignore();
    });
  }

  /// Presses the keyboard's action key.
  void pressAction() {
    final action = configuration.inputAction;
    if (isMultiline && action == TextInputAction.newline) type('\n');
    Frames.asPlatform(() => client.performAction(action));
  }

  void perform(String selector) =>
      Frames.asPlatform(() => client.performSelector(selector));

  /// Returns whether the client is one whose text can be selected from here.
  bool selectAll() {
    final Object field = client;
    if (field is! TextSelectionDelegate) return false;
    Frames.asPlatform(() => field.selectAll(SelectionChangedCause.keyboard));
    return true;
  }

  static TextEditingDelta _delta(
    TextEditingValue old,
    TextEditingValue next,
    TextRange range,
    String text,
  ) =>
      TextEditingDelta.fromJSON({
        'oldText': old.text,
        'deltaText': text,
        'deltaStart': range.start,
        'deltaEnd': range.end,
        'selectionBase': next.selection.baseOffset,
        'selectionExtent': next.selection.extentOffset,
      });
}

void _fromPlatform(String method, Object arguments) {
  const channel = SystemChannels.textInput;
  final message = channel.codec.encodeMethodCall(MethodCall(method, arguments));
  channelBuffers.push(channel.name, message, (ByteData? _) {});
}

class _Listener with TextInputControl {
  Keyboard? keyboard;

  @override
  void attach(TextInputClient client, TextInputConfiguration configuration) =>
      keyboard = Keyboard._(client, configuration);
}
