import 'package:flutter/widgets.dart';
import 'package:flutter_test/flutter_test.dart';
import 'package:marionette_flutter/marionette_flutter.dart';

Future<MarionetteExtensionResult> succeed(Map<String, String> params) async =>
    const MarionetteExtensionResult.success({});

void main() {
  testWidgets('the binding leaves a widget test as it is', (tester) async {
    expect(MarionetteBinding.ensureInitialized(), same(tester.binding));
    var taps = 0;
    await tester.pumpWidget(
      GestureDetector(
        onTap: () => taps++,
        child: const Text('Add', textDirection: TextDirection.ltr),
      ),
    );
    await tester.tap(find.text('Add'));
    expect(taps, 1);
  });

  test('a new configuration ends the collector of the old one', () {
    final (first, second) = (_Collector(), _Collector());
    for (final collector in [first, first, second]) {
      MarionetteBinding.ensureInitialized(
        MarionetteConfiguration(logCollector: collector),
      );
    }
    expect(first.calls, ['start', 'dispose']);
    expect(second.calls, ['start']);
  });

  test('lines that come before the start are kept, up to a thousand', () {
    final collector = PrintLogCollector();
    for (var i = 0; i < 1200; i++) {
      collector.addLog('$i');
    }
    final lines = <String>[];
    collector
      ..start(lines.add)
      ..addLog('live');
    expect([lines.length, lines.first, lines.last], [1001, '200', 'live']);
  });

  test('the name of an action is bare, and may be registered again', () {
    void register(String name) =>
        registerMarionetteExtension(name: name, callback: succeed);
    expect(() => register(''), throwsArgumentError);
    expect(() => register('ext.flutter.go'), throwsArgumentError);
    register('go');
    expect(() => register('go'), returnsNormally);
  });

  test('a schema becomes JSON Schema', () {
    const schema = ExtensionInputSchema(
      title: 'Order',
      properties: {
        'code': ExtensionParam.string(minLength: 2, pattern: r'^\w+$'),
        'count': ExtensionParam.integer(exclusiveMinimum: 0, defaultValue: 1),
        'tip': ExtensionParam.number(maximum: double.infinity),
        'gift': ExtensionParam.boolean(description: 'Wrap it'),
      },
      required: ['code'],
    );
    expect(schema.toJson(), {
      'type': 'object',
      'title': 'Order',
      'properties': {
        'code': {'type': 'string', 'minLength': 2, 'pattern': r'^\w+$'},
        'count': {'type': 'integer', 'exclusiveMinimum': 0, 'default': 1},
        'tip': {'type': 'number'},
        'gift': {'type': 'boolean', 'description': 'Wrap it'},
      },
      'required': ['code'],
    });
  });
}

class _Collector implements LogCollector {
  final calls = <String>[];

  @override
  void start(void Function(String line) onLog) => calls.add('start');

  @override
  void dispose() => calls.add('dispose');
}
