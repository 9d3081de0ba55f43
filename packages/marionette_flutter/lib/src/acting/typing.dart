import 'package:flutter/widgets.dart';

import '../finding/durable.dart';
import '../finding/finder.dart';
import '../finding/selector.dart';
import '../frames/frames.dart';
import '../protocol/call.dart';
import '../protocol/json.dart';
import '../protocol/refusal.dart';
import '../rules/chain.dart';
import '../rules/entry.dart';
import '../rules/entry_facts.dart';
import '../rules/screen.dart';
import 'aim.dart';
import 'keyboard.dart';
import 'report.dart';
import 'settle.dart';
import 'taps.dart';

/// Longer text is pasted at once rather than typed key by key.
const _mostKeys = 200;

Future<Json> enterText(Call call) async {
  final input = call.string('input')!;
  final (
    :before,
    :field,
    :keyboard,
    :isSecret,
    :selector,
    :boxes,
  ) = await _focus(call);
  var secret = isSecret || keyboard.configuration.obscureText;
  final old = keyboard.value.text;
  final wanted = call.flag('append') ? old + input : input;
  final start = call.flag('append') ? old.length : 0;

  final last = await _type(call, keyboard, input, start, field, secret: secret);
  // The field may have been given another value by the frame that follows.
  final settled = await settle(call);
  final result = keyboard.value.text;
  if (boxes != null) secret |= !_shows(settled.screen, boxes, result);
  final holds = {
    if (secret)
      'hidden': result.characters.length
    else
      'value': cut(result, 20000),
  };
  final spread = last.client != keyboard.client;
  if (result != wanted && !keyboard.hasChanged && !spread) {
    throw Refusal(Reason.textRejected, {...field, ...holds});
  }
  if (call.flag('submit')) last.pressAction();
  return compact({
    'done': compact({
      ...field,
      ...holds,
      'outcome': result == wanted ? 'typed' : (spread ? 'spread' : 'changed'),
      'submitted': call.flag('submit'),
    }),
    'selector': selector,
    'secret': secret,
    ...await before.report(
      call,
      grace: call.flag('submit') ? usualGrace : Duration.zero,
    ),
  });
}

/// Whether the boxes that stand for a hidden field show its characters.
bool _shows(Screen screen, Element boxes, String value) {
  final area = screen.tree.nodes.where((n) => n.element == boxes).firstOrNull;
  final shown = screen.entries
      .where((entry) => area?.contains(entry.core) ?? false)
      .expand((entry) => entry.captions)
      .join();
  return value.characters.every(shown.contains);
}

/// Types [input] over all from [start] on. Returns the keyboard that it ended
/// on, since a field of a code hands the focus to the next.
Future<Keyboard> _type(
  Call call,
  Keyboard keyboard,
  String input,
  int start,
  Json field, {
  required bool secret,
}) async {
  var rest = input.characters;
  var byKey = input.length <= _mostKeys;
  TextRange? range = TextRange(start: start, end: keyboard.value.text.length);
  do {
    final keys = byKey ? rest.take(1).string : rest.string;
    rest = byKey ? rest.skip(1) : Characters.empty;
    final focus = FocusManager.instance.primaryFocus;
    final was = keyboard.value;
    keyboard.type(keys, range: range);
    // A rejected key leaves the old text selected, for the next to replace.
    if (keyboard.value.text != was.text ||
        keys == range?.textInside(was.text)) {
      range = null;
    }
    await call.sleep();
    if (FocusManager.instance.primaryFocus == focus) {
      // An app that logs each change would spell out a password's beginnings.
      byKey &= !secret;
    } else if (Keyboard.open() case final next?) {
      keyboard = next;
      range = TextRange(start: 0, end: next.value.text.length);
    } else if (rest.isNotEmpty) {
      final total = input.characters.length;
      throw Refusal(Reason.focusLost, {
        ...field,
        'count': total - rest.length,
        'limit': total,
        'sent': true,
        if (!secret) 'value': cut(keyboard.value.text, 300),
      });
    }
  } while (rest.isNotEmpty);
  return keyboard;
}

typedef _Field = ({
  Before before,
  Json field,
  Keyboard keyboard,
  bool isSecret,
  Json selector,
  Element? boxes,
});

/// Taps the field as a person would, unless it has the focus.
Future<_Field> _focus(Call call) async {
  final selector = Selector.from(call.args);
  if (!selector.names && selector.point == null) return _focused(call);
  final aim = await aimAt(
    call,
    selector,
    purpose: Purpose.type,
    check: (aim) {
      if (_hiddenIn(aim.entry) == null) _checkWritable(aim.entry);
    },
  );
  var entry = aim.entry!;
  final hidden = _hiddenIn(entry);
  var facts = aim.facts;
  final before = Before(call, aim.screen);
  final field = hidden ?? entry.input!.traits!.editable;
  Object? client = field ?? entry.input!.traits!.client;
  call.commit();
  if (Keyboard.open()?.client != client) {
    await tapAt(call, aim);
    final screen = (await settle(call)).screen;
    // Some fields leave it to the app to move the focus when they are tapped.
    final isThere = (hidden?.mounted ?? false) ||
        screen.entries.any(
          (e) =>
              e.input?.element == field?.context &&
              (e.visibility == EntryVisibility.shown || e.isUnderKeyboard),
        );
    if (field != null && isThere && !field.widget.focusNode.hasFocus) {
      Frames.asPlatform(field.requestKeyboard);
      await call.sleep();
    }
    if (_twinOf(entry, aim.screen, screen) case final twin? when !isThere) {
      facts = {...about(twin), 'replaced': entry.ref};
      entry = twin;
      client = twin.input!.traits!.editable;
    }
  }
  final keyboard = Keyboard.open();
  if (keyboard == null ||
      keyboard.client != client ||
      keyboard.configuration.readOnly) {
    throw Refusal(Reason.noKeyboard, facts);
  }
  return (
    before: before,
    field: facts,
    keyboard: keyboard,
    isSecret: entry.secret,
    selector: aim.selector,
    boxes: hidden == null ? null : entry.outermost.element,
  );
}

/// The one field in [entry] that is not drawn, as under the boxes of a code.
EditableTextState? _hiddenIn(Entry? entry) {
  if (entry == null || entry.input != null || entry.isRegion) return null;
  final fields = <EditableTextState>[];
  void look(Element element) {
    if (element case StatefulElement(:final EditableTextState state)) {
      fields.add(state);
    } else if (element.widget case Offstage(offstage: true)) {
      return;
    } else {
      element.visitChildren(look);
    }
  }

  // The field may lie beside the control that takes the tap for it.
  final whole = entry.outermost.upwards.takeWhile(
    (node) =>
        node.contents == entry.outermost.contents &&
        node.size.height <= entry.rect.height + margin,
  );
  look((whole.lastOrNull ?? entry.outermost).element);
  return fields.length == 1 && !fields.single.widget.readOnly
      ? fields.single
      : null;
}

/// A search bar opens a view with a field of its own. Only a new field that has
/// the focus and goes by the same name is taken for the one that was tapped.
Entry? _twinOf(Entry field, Screen before, Screen after) {
  final old = before.entries.map((entry) => entry.input?.element).toSet();
  return after.listed
      .where((e) => e.focused && e.input != null && e.secret == field.secret)
      .where((e) => !old.contains(e.input!.element))
      .where((e) => e.text == field.text)
      .firstOrNull;
}

Future<_Field> _focused(Call call) => retry(call, (screen) {
      final keyboard = Keyboard.open();
      final entry =
          screen.entries.where((e) => e.focused && e.input != null).firstOrNull;
      if (keyboard == null) throw Refusal(Reason.noFocus);
      if (entry != null) _checkWritable(entry);
      // A person can type into a field that the keyboard has risen over.
      if (entry != null && !entry.isPresent && !entry.isUnderKeyboard) {
        throw Refusal(Reason.focusCovered, about(entry));
      }
      final before = Before(call, screen);
      call.commit();
      return (
        before: before,
        field: entry == null ? const {} : about(entry),
        keyboard: keyboard,
        isSecret: entry?.secret ?? false,
        boxes: null,
        selector: entry == null
            ? {'focused_element': true}
            : durableSelector(
                Finder(screen),
                entry,
                const Selector(),
                Purpose.type,
              ).toJson(),
      );
    });

void _checkWritable(Entry? entry) {
  if (entry == null) throw Refusal(Reason.noFieldAtPoint);
  if (entry.readOnly) throw Refusal(Reason.readOnly, about(entry));
  // Tapping it to see whether a keyboard comes up would press a button.
  if (entry.input == null) throw Refusal(Reason.notAField, about(entry));
}
