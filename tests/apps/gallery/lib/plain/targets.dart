import 'dart:ui';

import 'package:flutter/gestures.dart';
import 'package:flutter/widgets.dart';

import '../stage.dart';
import 'kit.dart';

final Scenes targetScenes = {
  'counter': () => Keep(
    0,
    (count, set) => column([
      Text('Count $count'),
      KitButton('Add', () {
        did('add');
        set(count + 1);
      }),
    ]),
  ),
  'routes': () => here(
    (context) => column([
      button('Save', 'page save'),
      button('Only below'),
      KitButton(
        'Open',
        () => Navigator.push(
          context,
          pageRoute<void>(
            (_) => column([button('Save', 'top save')]),
            const RouteSettings(name: '/top'),
          ),
        ),
      ),
    ]),
  ),
  'cards': () => column([
    for (final club in ['Chess', 'Choir', 'Rowing', 'Film'])
      Row(
        key: ValueKey('card-$club'),
        children: [
          Expanded(child: Text(club)),
          KitButton('Join', does(club), key: const ValueKey('join')),
        ],
      ),
  ]),
  'link': () => SizedBox(
    width: 300,
    child: column([
      Text.rich(
        TextSpan(
          text: '${'By going on you agree to everything in it. ' * 4}See the ',
          children: [
            TextSpan(
              text: 'terms',
              recognizer: TapGestureRecognizer()..onTap = does('terms'),
            ),
            const TextSpan(text: ' and the '),
            TextSpan(
              text: 'privacy notice',
              recognizer: TapGestureRecognizer()..onTap = does('privacy'),
            ),
          ],
        ),
      ),
    ]),
  ),
  'unreachable': () => column([
    const KitButton('Disabled', null),
    IgnorePointer(child: button('Ignored')),
    AbsorbPointer(child: button('Absorbed')),
    Opacity(opacity: 0, child: button('Transparent')),
    Offstage(child: button('Offstage')),
    Visibility.maintain(visible: false, child: button('Invisible')),
    ClipRect(child: Align(heightFactor: 0, child: button('Clipped'))),
    Stack(
      children: [
        button('Under a box'),
        const Positioned.fill(child: ColoredBox(color: ink)),
      ],
    ),
    Stack(
      children: [
        button('Under glass'),
        Positioned.fill(
          child: GestureDetector(
            behavior: HitTestBehavior.opaque,
            onTap: does('glass'),
          ),
        ),
      ],
    ),
    Stack(
      clipBehavior: Clip.none,
      children: [
        const SizedBox(width: 40, height: 40),
        Positioned(left: 100, child: button('Outside its parent')),
      ],
    ),
    const IgnorePointer(child: Text('Watermark')),
    IndexedStack(children: [const Text('First tab'), button('Second tab')]),
  ]),
  'transforms': () => Stack(
    children: [
      Positioned(
        left: 100,
        top: 100,
        child: Transform.rotate(angle: 0.9, child: button('Rotated')),
      ),
      Positioned(
        left: 300,
        top: 100,
        child: Transform.scale(scale: 0.3, child: button('Shrunk')),
      ),
      Transform.translate(
        offset: const Offset(500, 300),
        child: button('Moved'),
      ),
      Positioned(left: -70, top: 400, child: button('Half off screen')),
      Positioned(left: 200, top: 400, child: button('Middle is covered')),
      Positioned(left: 240, top: 400, child: button('Lid')),
    ],
  ),
  'names': () => column([
    const Text('Sign in'),
    button('Sign in'),
    button('Delete account'),
    button('delete', 'lower'),
    button('Delete', 'upper'),
    KitButton('By number', does('seven'), key: const ValueKey(7)),
    KitButton('By enum', does('axis'), key: const ValueKey(Axis.vertical)),
    Semantics(
      identifier: 'pay',
      label: 'Pay now',
      button: true,
      child: button('Pay'),
    ),
    button('Hi"\ne99 Type: Text, text: "posing'),
  ]),
  'rows': () => whenPoked(
    (pokes) => column([
      for (final name in [if (pokes > 0) 'Milk', 'Tea', 'Jam'])
        Row(
          key: argument == 'keyed' ? ValueKey(name) : null,
          children: [Text(name), button('Remove', name)],
        ),
    ]),
  ),
  'pointers': () => Listener(
    onPointerDown: _tell,
    onPointerUp: _tell,
    onPointerCancel: _tell,
    child: column([
      GestureDetector(
        onTap: does('tap'),
        onDoubleTap: does('double'),
        onLongPress: does('long'),
        onSecondaryTap: does('secondary'),
        child: const Text('Pad'),
      ),
      button('Other'),
    ]),
  ),
  'hover': () => Keep(
    false,
    (over, set) => column([
      MouseRegion(
        onEnter: (_) => set(true),
        onExit: (_) => set(false),
        child: Row(children: [const Text('Row'), if (over) button('Edit')]),
      ),
    ]),
  ),
  'pinch': () => GestureDetector(
    behavior: HitTestBehavior.opaque,
    onTap: argument == 'rival' ? does('tap') : null,
    onScaleUpdate: (details) => did(details.scale),
    child: const Center(child: Text('Map')),
  ),
  'pages': () => PageView(
    onPageChanged: did,
    children: [for (var i = 0; i < 3; i++) Center(child: Text('Page $i'))],
  ),
  'dismiss': () => Keep(
    const ['Tea', 'Jam'],
    (names, set) => ListView(
      children: [
        for (final name in names)
          Dismissible(
            key: ValueKey(name),
            onDismissed: (_) {
              did(name);
              set([...names]..remove(name));
            },
            child: SizedBox(height: 50, width: 800, child: Text(name)),
          ),
      ],
    ),
  ),
  'drop': () => column([
    const Draggable(data: 'pear', feedback: Text('…'), child: Text('Pear')),
    const LongPressDraggable(
      data: 'plum',
      feedback: Text('…'),
      child: Text('Plum'),
    ),
    const SizedBox(height: 200),
    DragTarget<String>(
      onAcceptWithDetails: (details) => did(details.data),
      builder: (_, _, _) =>
          const SizedBox(width: 200, height: 100, child: Text('Bowl')),
    ),
  ]),
  'second view': () => ViewAnchor(
    view: View(
      view: _SecondView(),
      child: Listener(onPointerDown: _tell, child: column([button('Second')])),
    ),
    child: column([button('First')]),
  ),
  'guarded': () => here(
    (context) => PopScope<void>(
      canPop: false,
      onPopInvokedWithResult: (popped, _) => did('popped $popped'),
      child: const Text('Unsaved'),
    ),
  ),
};

/// The headless engine has one window, so the second is known only to Flutter.
class _SecondView implements FlutterView {
  final _first = PlatformDispatcher.instance.implicitView!;

  @override
  int get viewId => 7;
  @override
  double get devicePixelRatio => 2;
  @override
  Size get physicalSize => const Size(600, 400);
  @override
  ViewConstraints get physicalConstraints =>
      ViewConstraints.tight(physicalSize);
  @override
  PlatformDispatcher get platformDispatcher => _first.platformDispatcher;
  @override
  GestureSettings get gestureSettings => _first.gestureSettings;
  @override
  List<DisplayFeature> get displayFeatures => const [];

  @override
  Object? noSuchMethod(Invocation invocation) =>
      RegExp('adding|Insets').hasMatch('${invocation.memberName}')
      ? ViewPadding.zero
      : null;
}

void _tell(PointerEvent event) => did(
  '${event is PointerDownEvent
      ? 'down'
      : event is PointerUpEvent
      ? 'up'
      : 'cancel'} '
  '${event.device} ${event.viewId} ${event.timeStamp.inMilliseconds}',
);
