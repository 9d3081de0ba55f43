// `marionette export` copies these imports and helpers into each test.

import 'dart:io';

import 'package:flutter/gestures.dart';
import 'package:flutter/material.dart';
import 'package:flutter/rendering.dart';
import 'package:flutter/services.dart';
import 'package:flutter_test/flutter_test.dart';

/// The value of a flow's variable.
String variable(String name, String defined) => defined.isNotEmpty
    ? defined
    : Platform.environment[name] ?? fail('The variable $name is not set.');

/// Names a widget as a flow does. All that is given must hold.
class Target {
  const Target({
    this.key,
    this.identifier,
    this.text,
    this.type,
    this.any,
    this.within,
    this.index,
    this.at,
    this.seconds = 5,
  });

  /// [any] and [within] are a key, an identifier, a text or a type.
  final String? key, identifier, text, type, any, within;
  final int? index;
  final Offset? at;
  final double seconds;

  bool get names => (key ?? identifier ?? text ?? type ?? any) != null;

  /// The matches on the top route, scrolled away or not, in reading order.
  List<Element> find() {
    if (any != null) {
      return [
            Target(key: any),
            Target(identifier: any),
            Target(text: any),
            Target(type: any),
          ].map((t) => t.find()).where((e) => e.isNotEmpty).firstOrNull ??
          [];
    }
    final tests = <bool Function(Widget)>[
      if (text != null) (w) => _namesOf(w).any(_matches),
      if (key != null) (w) => w.key is ValueKey && _keyOf(w) == key,
      if (identifier != null)
        (w) => w is Semantics && w.properties.identifier == identifier,
      if (type != null && type != 'Link')
        (w) => '${w.runtimeType}<'.startsWith('$type<'),
    ];
    final all = _present();
    var found = all
        .where((e) => tests.first(e.widget))
        .where((e) => tests.every((t) => _family(e).any((f) => t(f.widget))))
        .toList();
    final exact = found.where((e) => _namesOf(e.widget).contains(text));
    if (exact.isNotEmpty) found = exact.toList();
    found.removeWhere((e) => found.any((f) => _above(f).contains(e)));
    if (within != null) {
      final anchor = Target(any: within).find().firstOrNull;
      final scopes = [
        if (anchor != null) ...[anchor, ..._above(anchor)],
      ];
      found =
          scopes
              .takeWhile((scope) => scope == anchor || !_isList(scope))
              .map((scope) => found.where((e) => _isIn(e, scope)).toList())
              .where((inside) => inside.isNotEmpty)
              .firstOrNull ??
          [];
    }
    // A heading is no rival to the button that repeats it.
    final controls = found.where((e) => _control(e) != null).toList();
    if (text != null && controls.isNotEmpty) found = controls;
    final seen = <Element>{};
    found.retainWhere((e) => seen.add(text == null ? e : _control(e) ?? e));
    return found..sort((a, b) {
      final (p, q) = (_rect(a).topLeft, _rect(b).topLeft);
      return p.dy != q.dy ? p.dy.compareTo(q.dy) : p.dx.compareTo(q.dx);
    });
  }

  bool _matches(String name) {
    String loose(String s) =>
        s.toLowerCase().replaceAll(RegExp(r'\s+'), ' ').trim();
    final pattern = loose(text!).split('*').map(RegExp.escape).join('.*');
    return RegExp('^$pattern\$').hasMatch(loose(name));
  }

  @override
  String toString() =>
      [key, identifier, text, type, any, within, index, at].nonNulls.join(' ');
}

/// Drives the app as a person would, and fails where one could not go on.
class User {
  User(this.tester);

  static const _frame = Duration(milliseconds: 50);

  final WidgetTester tester;
  final _onError = FlutterError.onError;
  TestGesture? _mouse;

  /// Widget tests draw text in a wider font than any real one.
  void ignoreOverflows() => FlutterError.onError = (details) {
    if (!'${details.exception}'.contains('overflowed by')) _onError!(details);
  };

  Future<void> start(dynamic Function() main) async {
    final (onError, builder) = (FlutterError.onError, ErrorWidget.builder);
    final started = main();
    await _settle();
    await started;
    FlutterError.onError = onError;
    ErrorWidget.builder = builder;
    await _settle();
  }

  Future<void> finish() async {
    await _mouse?.removePointer();
    await tester.pumpWidget(const SizedBox());
    if (tester.binding is AutomatedTestWidgetsFlutterBinding) {
      await tester.pump(const Duration(minutes: 1));
    }
    FlutterError.onError = _onError;
  }

  Future<void> display({
    bool reset = false,
    Size? size,
    double? textScale,
    Brightness? brightness,
    Locale? locale,
  }) async {
    final platform = tester.platformDispatcher;
    addTearDown(tester.view.reset);
    addTearDown(platform.clearAllTestValues);
    if (reset) {
      tester.view.reset();
      platform.clearAllTestValues();
    }
    if (size != null) {
      tester.view.physicalSize = size * tester.view.devicePixelRatio;
    }
    if (textScale != null) platform.textScaleFactorTestValue = textScale;
    if (brightness != null) platform.platformBrightnessTestValue = brightness;
    if (locale != null) platform.localesTestValue = [locale];
    await _settle();
  }

  Future<void> tap(Target target) async {
    await tester.tapAt(await _aim(target, presses: true));
    await tester.pump(kDoubleTapTimeout);
    await _settle();
  }

  Future<void> secondaryTap(Target target) async {
    await tester.tapAt(await _aim(target), buttons: kSecondaryButton);
    await _settle();
  }

  Future<void> doubleTap(Target target, {required int delayMs}) async {
    final point = await _aim(target);
    await tester.tapAt(point);
    await tester.pump(Duration(milliseconds: delayMs));
    await tester.tapAt(point);
    await tester.pump(kDoubleTapTimeout);
    await _settle();
  }

  Future<void> longPress(Target target, {required int ms}) async {
    final finger = await tester.startGesture(await _aim(target));
    await tester.pump(Duration(milliseconds: ms));
    await finger.up();
    await _settle();
  }

  Future<void> hover(Target target) async {
    final point = await _aim(target);
    if (_mouse == null) {
      _mouse = await tester.createGesture(kind: PointerDeviceKind.mouse);
      await _mouse!.addPointer(location: point);
    }
    await _mouse!.moveTo(point);
    await tester.pump(const Duration(seconds: 1));
    await _settle();
  }

  Future<void> swipe(
    Target target,
    Offset direction, {
    double? distance,
    required int ms,
  }) async {
    final view = tester.view.physicalSize / tester.view.devicePixelRatio;
    final far =
        distance ?? 0.6 * (direction.dx == 0 ? view.height : view.width);
    await tester.timedDragFrom(
      await _aim(target),
      direction * far / direction.distance,
      Duration(milliseconds: ms),
    );
    await _settle();
  }

  Future<void> drag(Target from, Target to, {int holdMs = 0}) async {
    final start = await _aim(from);
    final end = to.at ?? _rect(await _one(to)).center;
    final finger = await tester.startGesture(start);
    await tester.pump(Duration(milliseconds: holdMs));
    for (var i = 1; i <= 25; i++) {
      await finger.moveTo(Offset.lerp(start, end, i / 25)!);
      await tester.pump(_frame);
    }
    await finger.up();
    await _settle();
  }

  Future<void> pinch(Target target, double scale, {double span = 100}) async {
    final centre = await _aim(target);
    final left = await tester.startGesture(centre - Offset(span / 2, 0));
    final right = await tester.startGesture(centre + Offset(span / 2, 0));
    for (var i = 1; i <= 20; i++) {
      final half = Offset(span / 2 * (1 + (scale - 1) * i / 20), 0);
      await left.moveTo(centre - half);
      await right.moveTo(centre + half);
      await tester.pump(_frame);
    }
    await left.up();
    await right.up();
    await _settle();
  }

  Future<void> scrollTo(Target target) async {
    bool found() => target.find().length > (target.index ?? 0);
    final lists = _present().where((e) => e.widget is Scrollable).toList();
    for (final list in lists.cast<StatefulElement>()) {
      if (found() || !list.mounted) continue;
      final position = (list.state as ScrollableState).position;
      final origin = position.pixels;
      position.jumpTo(position.minScrollExtent);
      await tester.pump();
      for (var i = 0; i < 5000 && !found(); i++) {
        if (position.extentAfter < 1) await tester.pump(_frame * 40);
        if (position.extentAfter < 1) break;
        position.jumpTo(
          position.pixels +
              position.extentInside.clamp(1, position.extentAfter),
        );
        await tester.pump();
      }
      if (!found()) position.jumpTo(origin);
    }
    await Scrollable.ensureVisible(await _one(target), alignment: 0.5);
    await _settle();
  }

  Future<void> type(
    Target target,
    String text, {
    bool append = false,
    bool submit = false,
  }) async {
    if (target.names || target.at != null) await tap(target);
    final field = target.names ? _fieldOf(await _one(target)) : _focusedField;
    if (field == null || field.widget.readOnly) fail('No field at $target.');
    final finder = find.byElementPredicate((e) => e == field.context);
    final kept = append ? field.widget.controller.text : '';
    await tester.enterText(finder, kept + text);
    await _settle();
    if (submit) await _pressAction(field);
  }

  Future<void> press(
    LogicalKeyboardKey key,
    List<LogicalKeyboardKey> held, {
    String? character,
  }) async {
    for (final modifier in held) {
      await tester.sendKeyDownEvent(modifier);
    }
    final handled = await tester.sendKeyEvent(key, character: character);
    for (final modifier in held) {
      await tester.sendKeyUpEvent(modifier);
    }
    final field = handled ? null : _focusedField;
    final shifted = held.contains(LogicalKeyboardKey.shiftLeft);
    if (field != null && key == LogicalKeyboardKey.enter) {
      await _pressAction(field);
    } else if (character != null && held.length == (shifted ? 1 : 0)) {
      _insert(field, shifted ? character.toUpperCase() : character);
    }
    await _settle();
  }

  Future<void> back() async {
    // ignore: invalid_use_of_protected_member
    expect(await tester.binding.handlePopRoute(), isTrue, reason: 'root route');
    await _settle();
  }

  Future<void> waitFor(
    Target target, {
    String state = 'present',
    String? value,
  }) => _until(target, 'be $state ${value ?? ''}', () {
    final found = target.find().skip(target.index ?? 0).firstOrNull;
    if (found == null || state == 'gone') {
      return found == null && state == 'gone';
    }
    final declared = _declared(found);
    final values = [
      _fieldOf(found)?.widget.controller.text,
      ...declared.map((p) => p.value),
      ..._family(found).expand((e) => _namesOf(e.widget)),
    ].nonNulls;
    final checked = declared.map((p) => p.checked ?? p.toggled).nonNulls;
    return (value == null || values.contains(value)) &&
        switch (state) {
          'enabled' => _isEnabled(found),
          'disabled' => !_isEnabled(found),
          'checked' => checked.firstOrNull == true,
          'unchecked' => checked.firstOrNull == false,
          'selected' => declared.any((p) => (p.selected ?? p.checked) == true),
          'focused' =>
            _fieldOf(found)?.widget.focusNode.hasFocus ??
                Focus.maybeOf(found)?.hasPrimaryFocus ??
                false,
          _ => true,
        };
  });

  EditableTextState? get _focusedField =>
      primaryFocus?.context?.findAncestorStateOfType<EditableTextState>();

  void _insert(EditableTextState? field, String text) {
    final value = field?.textEditingValue;
    field?.updateEditingValue(value!.replaced(value.selection, text));
  }

  Future<void> _pressAction(EditableTextState field) async {
    final action = field.textInputConfiguration.inputAction;
    if (action == TextInputAction.newline) _insert(field, '\n');
    field.performAction(action);
    await _settle();
  }

  /// Unlike `pumpAndSettle`, it gets past a spinner.
  Future<void> _settle() async {
    await tester.pump();
    for (var i = 0; i < 40 && tester.binding.hasScheduledFrame; i++) {
      await tester.pump(_frame);
    }
  }

  Future<void> _until(Target target, String wish, bool Function() holds) async {
    for (var waited = Duration.zero; !holds(); waited += _frame) {
      if (waited.inMilliseconds >= target.seconds * 1000) {
        fail('Expected $target to $wish; ${target.find().length} match.');
      }
      await tester.pump(_frame);
    }
  }

  Future<Element> _one(Target target) async {
    await _until(target, 'match one widget', () {
      final count = target.find().length;
      return target.index == null ? count == 1 : count > target.index!;
    });
    return target.find()[target.index ?? 0];
  }

  Future<Offset> _aim(Target target, {bool presses = false}) async {
    if (!target.names) {
      return target.at ?? tester.getCenter(find.byType(View).first);
    }
    if (presses) await waitFor(target, state: 'enabled');
    final found = await _one(target);
    // A label stands for the field or the toggle beside it.
    final element = presses ? _control(found) ?? _labelled(found) : found;
    Offset? point() => _pointsOn(found, element, target.text).where((point) {
      final path = tester.hitTestOnBinding(point).path;
      return path.any((hit) => hit.target == element.renderObject);
    }).firstOrNull;
    if (point() == null) {
      await Scrollable.ensureVisible(element, alignment: 0.5);
      await _settle();
    }
    await _until(target, 'be reachable', () => point() != null);
    return point()!;
  }
}

String _keyOf(Widget widget) => '${(widget.key! as ValueKey<Object?>).value}';

Iterable<String> _namesOf(Widget widget) => switch (widget) {
  RichText(:final text) => [
    text.toPlainText(includeSemanticsLabels: false, includePlaceholders: false),
    ..._linksIn(text),
  ],
  Semantics(properties: final p) when p.namesRoute != true => [
    p.label,
    p.tooltip,
    if (p.label != null && p.value != null) '${p.label}: ${p.value}',
  ],
  InputDecorator(:final decoration) => [decoration.hintText],
  SelectableText(:final data) => [data],
  _ => <String>[],
}.nonNulls.map((name) => name.trim());

List<String> _linksIn(InlineSpan root) {
  final links = <String>[];
  root.visitChildren((span) {
    if (span case TextSpan(:final text?, recognizer: _?))
      links.add(text.trim());
    return true;
  });
  return links;
}

/// What is built and not offstage, transparent or behind a modal barrier.
List<Element> _present() {
  final found = <Element>[];
  void visit(Element element) {
    final widget = element.widget;
    final object = element is RenderObjectElement ? element.renderObject : null;
    if (object?.parent?.paintsChild(object) == false) return;
    if (widget is Visibility && !widget.visible && widget.maintainState) return;
    if (object is RenderBlockSemantics) {
      found.removeWhere((e) => _rect(element).contains(_windowOn(e).center));
    }
    if (element.renderObject case RenderBox(hasSize: true)) found.add(element);
    object is RenderAbstractViewport || object is RenderSliver
        ? element.visitChildren(visit)
        : element.debugVisitOnstageChildren(visit);
  }

  visit(WidgetsBinding.instance.rootElement!);
  return found;
}

Rect _windowOn(Element e) =>
    _rect(_above(e).where((a) => a.widget is Scrollable).lastOrNull ?? e);

Rect _rect(Element element) {
  final box = element.renderObject!;
  return MatrixUtils.transformRect(box.getTransformTo(null), box.paintBounds);
}

List<Element> _above(Element element) {
  final ancestors = <Element>[];
  element.visitAncestorElements((ancestor) {
    ancestors.add(ancestor);
    return true;
  });
  return ancestors;
}

Iterable<Element> _below(Element element) =>
    collectAllElementsFrom(element, skipOffstage: true);

Iterable<Element> _family(Element e) => [e, ..._above(e), ..._below(e)];

bool _isIn(Element e, Element scope) => e == scope || _above(e).contains(scope);

bool _isList(Element e) =>
    e.widget is Scrollable || e.renderObject is RenderSliver;

bool _detects(Element e) =>
    e.widget is GestureDetector ||
    (e.widget is RawGestureDetector && e.widget.key is! GlobalKey);

/// The ancestors of an element that are not much taller than it.
Iterable<Element> _around(Element element) =>
    [element]
        .followedBy(_above(element))
        .takeWhile((e) => e == element || !_isList(e))
        .takeWhile((e) => _rect(e).height <= _rect(element).height + 120);

/// The detector that an element is the face of, or wraps.
Element? _control(Element element) {
  final widget = element.widget;
  if (widget is RichText && _linksIn(widget.text).isNotEmpty) return element;
  return _below(element).where(_detects).firstOrNull ??
      _around(element).where(_detects).firstOrNull;
}

Element _labelled(Element label) {
  final near = _around(label).map((e) => _below(e).where(_detects));
  final control = near.where((all) => all.isNotEmpty).firstOrNull?.first;
  final takesLabel =
      control != null &&
      (_fieldOf(control) != null ||
          _declared(control).any((p) => (p.checked ?? p.toggled) != null));
  return takesLabel ? control : label;
}

EditableTextState? _fieldOf(Element element) =>
    _around(element)
        .map((e) => _below(e).whereType<StatefulElement>().map((s) => s.state))
        .map((states) => states.whereType<EditableTextState>())
        .where((fields) => fields.isNotEmpty)
        .firstOrNull
        ?.first;

/// The semantics that the control at an element declares.
Iterable<SemanticsProperties> _declared(Element element) {
  final isLabel = _control(element) == null;
  final control = _control(element) ?? element;
  final scope = isLabel
      ? _around(control).where((e) => _below(e).any(_detects)).firstOrNull
      : control;
  final own = _around(control).takeWhile((e) => e == control || !_detects(e));
  return [...own, if (scope != null) ..._below(scope)]
      .map((e) => e.widget)
      .whereType<Semantics>()
      .map((semantics) => semantics.properties);
}

bool _isEnabled(Element element) {
  final detector = _control(element)?.widget;
  final isInert =
      detector is GestureDetector &&
      (detector.onTap ?? detector.onTapUp ?? detector.onTapDown) == null;
  final declared = _declared(element).map((p) => p.enabled).nonNulls;
  return declared.firstOrNull ?? !isInert;
}

/// Points at which to try a pointer: a link's glyphs, or across the control.
Iterable<Offset> _pointsOn(Element named, Element control, String? text) sync* {
  if (named.renderObject case final RenderParagraph paragraph) {
    if (_linksIn(paragraph.text).contains(text)) {
      final start = paragraph.text.toPlainText().lastIndexOf(text!);
      final range = TextSelection(baseOffset: start, extentOffset: start + 1);
      final glyph = paragraph.getBoxesForSelection(range).first.toRect();
      yield paragraph.localToGlobal(glyph.center);
      return;
    }
  }
  final box = _rect(control);
  if (box.contains(_rect(named).center)) yield _rect(named).center;
  for (final share in [0.5, 0.25, 0.75, 0.05, 0.95]) {
    yield Offset(box.left + box.width * share, box.center.dy);
  }
}
