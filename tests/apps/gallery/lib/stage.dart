/// Shows the scene that a test asks for, and tells the test what happened in
/// it, over service extensions that owe nothing to Marionette.
library;

import 'dart:convert';
import 'dart:developer';

import 'package:flutter/services.dart';
import 'package:flutter/widgets.dart';

typedef Scenes = Map<String, Widget Function()>;

final events = <String>[];
final _scene = ValueNotifier<Widget>(const SizedBox());

/// What the test passed to the scene.
String argument = '';

/// Raised by the test, to change a scene from outside.
final pokes = ValueNotifier(0);

void did(Object? event) => events.add('$event');

VoidCallback does(Object event) =>
    () => did(event);

/// One scene alone, as in a widget test.
void runScene(Widget scene) {
  events.clear();
  runApp(scene);
}

void runStage(Scenes scenes) {
  WidgetsFlutterBinding.ensureInitialized();
  void offer(String name, void Function(Map<String, String> params) change) {
    registerExtension('ext.stage.$name', (_, params) async {
      await Future(() => change(params));
      if (name != 'events') {
        WidgetsBinding.instance.scheduleForcedFrame();
        await WidgetsBinding.instance.endOfFrame;
      }
      return ServiceExtensionResponse.result(jsonEncode({'events': events}));
    });
  }

  void show(String name) =>
      _scene.value = KeyedSubtree(key: UniqueKey(), child: scenes[name]!());

  offer('events', (_) {});
  offer('poke', (_) => pokes.value++);
  offer('type', (params) {
    const channel = SystemChannels.textInput;
    final state = TextEditingValue(text: params['text']!).toJSON();
    // In a debug build, -1 stands for whichever client has the connection.
    final call = MethodCall('TextInputClient.updateEditingState', [-1, state]);
    ServicesBinding.instance.channelBuffers.push(
      channel.name,
      channel.codec.encodeMethodCall(call),
      (_) {},
    );
  });
  offer('show', (params) {
    events.clear();
    pokes.value = 0;
    argument = params['argument'] ?? '';
    show(params['name']!);
  });
  show(const String.fromEnvironment('SCENE', defaultValue: 'counter'));
  runApp(
    ValueListenableBuilder(
      valueListenable: _scene,
      builder: (_, scene, _) => scene,
    ),
  );
}

/// One piece of state, for scenes too small for a class of their own.
class Keep<T> extends StatefulWidget {
  const Keep(this.initial, this.builder, {super.key});

  final T initial;
  final Widget Function(T value, ValueChanged<T> set) builder;

  @override
  State<Keep<T>> createState() => _KeepState<T>();
}

class _KeepState<T> extends State<Keep<T>> {
  late T value = widget.initial;

  @override
  Widget build(BuildContext context) => widget.builder(value, (next) {
    if (mounted) setState(() => value = next);
  });
}

Widget whenPoked(Widget Function(int pokes) builder) => ValueListenableBuilder(
  valueListenable: pokes,
  builder: (_, count, _) => builder(count),
);

Widget here(WidgetBuilder builder) => Builder(builder: builder);

Widget column(List<Widget> children) =>
    Column(crossAxisAlignment: CrossAxisAlignment.start, children: children);
