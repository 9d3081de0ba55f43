// The focus system still gets its keys through the deprecated key message
// handler, and only that tells whether a key was handled.
// ignore_for_file: deprecated_member_use

import 'package:flutter/foundation.dart';
import 'package:flutter/services.dart';
import 'package:flutter/widgets.dart';

import '../frames/frames.dart';
import '../protocol/call.dart';
import '../protocol/clock.dart';
import '../protocol/json.dart';
import '../protocol/refusal.dart';
import '../rules/screen.dart';
import 'keyboard.dart';
import 'report.dart';

/// A key by its W3C `code` and `key`, which Flutter maps to its own.
typedef _Key = ({String code, String key});

const _modifiers = {
  'control': ('Control', RawKeyEventDataWeb.modifierControl),
  'shift': ('Shift', RawKeyEventDataWeb.modifierShift),
  'alt': ('Alt', RawKeyEventDataWeb.modifierAlt),
  'meta': ('Meta', RawKeyEventDataWeb.modifierMeta),
};

/// The keys of a US keyboard that are neither letters nor digits.
const _punctuation = {
  'Space': ' ',
  'Minus': '-_',
  'Equal': '=+',
  'BracketLeft': '[{',
  'BracketRight': ']}',
  'Backslash': r'\|',
  'Semicolon': ';:',
  'Quote': '\'"',
  'Backquote': '`~',
  'Comma': ',<',
  'Period': '.>',
  'Slash': '/?',
};
const _shiftedDigits = r')!@#$%^&*(';

/// On macOS and iOS the system, not Flutter, turns these keys into edits: by
/// itself, with Alt and with Meta.
const _appleSelectors = {
  'Backspace': [
    'deleteBackward',
    'deleteWordBackward',
    'deleteToBeginningOfLine',
  ],
  'Delete': ['deleteForward', 'deleteWordForward', 'deleteToEndOfLine'],
  'ArrowLeft': ['moveLeft', 'moveWordLeft', 'moveToLeftEndOfLine'],
  'ArrowRight': ['moveRight', 'moveWordRight', 'moveToRightEndOfLine'],
  'ArrowUp': [
    'moveUp',
    'moveToBeginningOfParagraph',
    'moveToBeginningOfDocument',
  ],
  'ArrowDown': ['moveDown', 'moveToEndOfParagraph', 'moveToEndOfDocument'],
  'Home': ['scrollToBeginningOfDocument'],
  'End': ['scrollToEndOfDocument'],
  'PageUp': ['scrollPageUp'],
  'PageDown': ['scrollPageDown'],
  'Escape': ['cancelOperation'],
  'Tab': ['insertTab'],
};

/// On the web Flutter leaves these keys to the browser, which never sees ours.
final _browserEdits = RegExp('Backspace|Delete|Arrow');

@visibleForTesting
bool isInBrowser = kIsWeb;

Future<Json> pressKey(Call call) async {
  final name = call.string('key')!;
  final held = modifiersOf(call);
  final key = _parse(name, shifted: held.contains('shift'));
  final screen = await Screen.current();
  final secret = screen.entries.any((entry) => entry.focused && entry.secret);
  final before = Before(call, screen);
  final isCharacter = key.key.characters.length == 1;
  final types = isCharacter && !held.any({'control', 'meta', 'alt'}.contains);

  call.commit();
  // No pause between down and up, so no withdrawal can leave a key held.
  final state = _press(held);
  var handled = _send(key, true, state, character: types ? key.key : null);
  final keyboard = handled ? null : Keyboard.open();
  if (keyboard != null) handled = _edit(keyboard, key, held, types);
  _send(key, false, state);
  _release(held, state);
  final hidden = secret && types;
  final report = await before.report(call);
  // A listener may act on a key without claiming it.
  final ignored = !handled && report['unchanged'] == true;
  return compact({
    'done': compact({
      'keys': hidden ? null : [...held, name].join('+'),
      'untaken': ignored,
    }),
    'secret': hidden,
    ...report,
  });
}

List<String> modifiersOf(Call call) =>
    (call.args['modifiers'] as List? ?? const []).cast<String>();

/// Holds the call's modifier keys down during [input], however that ends.
Future<void> withModifiers(Call call, Future<void> Function() input) async {
  final held = modifiersOf(call);
  final state = _press(held);
  try {
    // Some widgets change what a gesture does only in the next frame.
    if (held.isNotEmpty) await Frames.catchUp();
    await input();
  } finally {
    _release(held, state);
  }
}

/// Returns the state of the modifiers.
int _press(List<String> held) {
  var state = 0;
  for (final (modifier, bit) in held.map((name) => _modifiers[name]!)) {
    _send((code: '${modifier}Left', key: modifier), true, state |= bit);
  }
  return state;
}

void _release(List<String> held, int state) {
  for (final (modifier, bit) in held.reversed.map((n) => _modifiers[n]!)) {
    _send((code: '${modifier}Left', key: modifier), false, state &= ~bit);
  }
}

_Key _parse(String name, {required bool shifted}) {
  if (name.toLowerCase() == 'space') name = ' ';
  if (name.characters.length == 1) {
    final upper = name.toUpperCase();
    final digit = _shiftedDigits.indexOf(name);
    final code = [
      'Key$upper',
      'Digit${digit < 0 ? name : digit}',
      for (final MapEntry(key: code, value: keys) in _punctuation.entries)
        if (keys.contains(name)) code,
    ].where(kWebToPhysicalKey.containsKey).firstOrNull;
    return (code: code ?? 'IntlBackslash', key: shifted ? upper : name);
  }
  const aliases = {'esc': 'escape', 'return': 'enter', 'del': 'delete'};
  var wanted = name.toLowerCase().replaceAll(RegExp('[ _-]'), '');
  if (const {'up', 'down', 'left', 'right'}.contains(wanted)) {
    wanted = 'arrow$wanted';
  }
  for (final code in kWebToPhysicalKey.keys) {
    final known = kWebToLogicalKey.containsKey(code);
    if (known && code.toLowerCase() == (aliases[wanted] ?? wanted)) {
      return (code: code, key: code);
    }
  }
  throw Refusal(Reason.unknownKey);
}

/// Returns whether the app handled the event.
bool _send(_Key key, bool down, int state, {String? character}) {
  final data = RawKeyEventDataWeb(
    code: key.code,
    key: key.key,
    location: _modifiers.containsKey(key.key.toLowerCase()) ? 1 : 0,
    metaState: state,
  );
  final (physical, logical) = (data.physicalKey, data.logicalKey);
  final time = clock();
  // A person may be holding the same key.
  if (HardwareKeyboard.instance.isPhysicalKeyPressed(physical) == down) {
    return false;
  }
  final event = down
      ? KeyDownEvent(
          physicalKey: physical,
          logicalKey: logical,
          character: character,
          timeStamp: time,
        )
      : KeyUpEvent(
          physicalKey: physical,
          logicalKey: logical,
          timeStamp: time,
        );
  final raw = down
      ? RawKeyDownEvent(data: data, character: character)
      : RawKeyUpEvent(data: data);
  var isHandled = false;
  Frames.asPlatform(() {
    RawKeyboard.instance.handleRawKeyEvent(raw);
    isHandled = HardwareKeyboard.instance.handleKeyEvent(event);
    final focus = ServicesBinding.instance.keyEventManager.keyMessageHandler;
    isHandled |= focus?.call(KeyMessage([event], raw)) ?? false;
  });
  return isHandled;
}

/// Does what the platform's text input does with a key that the app left.
bool _edit(Keyboard keyboard, _Key key, List<String> held, bool types) {
  final writable = !keyboard.configuration.readOnly;
  if (types && writable) {
    keyboard.type(key.key);
    return true;
  }
  if (key.code == 'Enter' && writable) {
    keyboard.pressAction();
    return true;
  }
  final isApple = defaultTargetPlatform == TargetPlatform.macOS ||
      defaultTargetPlatform == TargetPlatform.iOS;
  final command = isApple ? 'meta' : 'control';
  if (isInBrowser && key.code == 'KeyA' && held.singleOrNull == command) {
    return keyboard.selectAll();
  }
  final variants = _appleSelectors[key.code];
  final edits = isInBrowser ? key.code.startsWith(_browserEdits) : isApple;
  if (!edits || variants == null) return false;
  final byWord = held.contains(isApple ? 'alt' : 'control');
  final variant = held.contains('meta') ? 2 : (byWord ? 1 : 0);
  var selector = variants.elementAtOrNull(variant) ?? variants.first;
  if (held.contains('shift')) {
    if (selector == 'insertTab') selector = 'insertBacktab';
    if (selector.startsWith('move')) selector += 'AndModifySelection';
  }
  keyboard.perform('$selector:');
  return true;
}
