// One group for each rule of rules.dart, in its order.

import 'package:flutter/cupertino.dart';
import 'package:flutter/gestures.dart';
import 'package:flutter/material.dart';
import 'package:flutter/rendering.dart';
import 'package:flutter_test/flutter_test.dart';
import 'package:marionette_flutter/src/rules/rules.dart';
import 'package:marionette_flutter/src/rules/screen.dart';

import 'support.dart';

class _WithChip extends TextEditingController {
  _WithChip() : super(text: '\uFFFCnew');

  @override
  TextSpan buildTextSpan({
    required BuildContext context,
    TextStyle? style,
    required bool withComposing,
  }) =>
      const TextSpan(
        children: [
          WidgetSpan(
            child: InputChip(
              label: Text('Ham'),
              onPressed: nothing,
              onDeleted: nothing,
            ),
          ),
          TextSpan(text: 'new'),
        ],
      );
}

void main() {
  group('findControls', () {
    lists(
      "a detector bears its author's type",
      [const Button('Go')],
      ['Button text=Go'],
    );
    lists(
      'one with no callback is disabled',
      [const Button('Go', onTap: null)],
      ['Button text=Go states=[disabled]'],
    );
    lists(
      'a Material button is one control',
      [const TextButton(onPressed: nothing, child: Text('Go'))],
      ['TextButton text=Go'],
    );
    lists(
      'other gestures are named',
      [GestureDetector(onLongPress: nothing, child: const Text('Hold'))],
      ['GestureDetector text=Hold takes=[long_press]'],
    );
    lists(
      "a tile's toggle is a part of it",
      [
        const SwitchListTile(
          value: true,
          onChanged: nothing,
          title: Text('Wi-Fi'),
        ),
      ],
      ['SwitchListTile text=Wi-Fi states=[checked]'],
    );
  });

  group('nestControls', () {
    lists(
      "a chip among a field's text is a control of its own",
      [TextField(controller: _WithChip())],
      [
        'TextField value=new beside=Ham',
        'InputChip text=Ham',
        'InputChip text=Delete icons',
      ],
    );
    lists(
      "a button's caption is not that of the tile round it",
      [
        const ListTile(
          onTap: nothing,
          title: Text('Tea'),
          trailing: Button('Add'),
        ),
      ],
      ['ListTile text=Tea', 'Button text=Add'],
    );
  });

  group('markRegions', () {
    lists(
      'a detector round a list is not named by its rows',
      [
        tappable(
          box(ListView(children: const [Text('a'), Text('b')]), height: 200),
        ),
      ],
      ['GestureDetector beside=a', 'Text text=a', 'Text text=b'],
    );
    lists(
      'nor is one round many texts',
      [
        tappable(Row(children: [for (var i = 0; i < 9; i++) Text('$i')])),
      ],
      ['GestureDetector beside=0', for (var i = 0; i < 9; i++) 'Text text=$i'],
    );
  });

  group('addScrollers', () {
    lists(
      'a list says where it has more',
      [
        box(ListView(children: const [SizedBox(height: 900)])),
      ],
      ['ListView more=[down]'],
    );
    lists(
      'one that shows all is left out',
      [
        box(ListView(children: const [Text('a')])),
      ],
      ['Text text=a'],
    );
  });

  group('readTexts', () {
    lists(
      "a control's texts are joined",
      [
        tappable(
          const Row(
            children: [Text('Lions'), Text('7'), Text('7'), Text('Bears')],
          ),
        ),
      ],
      ['GestureDetector text=Lions · 7 · 7 · Bears'],
    );
    lists(
      'an outline is not read twice',
      [
        tappable(const Stack(children: [Text('Go'), Text('Go')])),
      ],
      ['GestureDetector text=Go'],
    );
    lists(
      'transparent text is no text',
      [
        const Text('a', style: TextStyle(color: Colors.transparent)),
        const Text('b'),
      ],
      ['Text text=b'],
    );
    lists(
      'a link is an entry',
      [
        Text.rich(
          TextSpan(
            text: 'See ',
            children: [
              TextSpan(
                text: 'terms',
                recognizer: TapGestureRecognizer()..onTap = nothing,
              ),
            ],
          ),
        ),
      ],
      ['Text text=See terms', 'Link text=terms'],
    );
  });

  group('readSemantics', () {
    lists(
      'a label and a value make a note',
      [Semantics(label: 'Volume', value: '70%', child: box(const SizedBox()))],
      ['Semantics text=Volume: 70%'],
    );
    lists(
      'a state and an identifier go to the control',
      [Semantics(selected: true, identifier: 'go', child: const Button('Go'))],
      ['Button text=Go identifier=go states=[selected]'],
    );
  });

  group('addNativeViews', () {
    lists(
      'a texture is flagged',
      [box(const Texture(textureId: 1))],
      ['Texture states=[unreadable]'],
    );
  });

  group('readSelectableTexts', () {
    lists(
      'selectable text is no field',
      [const SelectableText('Copy me')],
      ['SelectableText text=Copy me'],
    );
  });

  group('readSpokenCaptions', () {
    lists(
      "a rail's hidden labels name its destinations",
      [
        box(
          Row(
            children: [
              NavigationRail(
                selectedIndex: 0,
                onDestinationSelected: nothing,
                destinations: const [
                  NavigationRailDestination(
                    icon: Icon(Icons.home),
                    label: Text('Home'),
                  ),
                  NavigationRailDestination(
                    icon: Icon(Icons.map),
                    label: Text('Map'),
                  ),
                ],
              ),
            ],
          ),
          height: 300,
        ),
      ],
      [
        'NavigationRail text=Home label=Tab 1 of 2 states=[selected]',
        'NavigationRail text=Map icons label=Tab 2 of 2',
      ],
    );
  });

  group('describeFields', () {
    lists(
      'label, hint and error are told apart',
      [
        const TextField(
          decoration: InputDecoration(
            labelText: 'Name',
            hintText: 'Ada',
            errorText: 'Needed',
          ),
        ),
      ],
      ['TextField text=Name hint=Ada value= error=Needed'],
    );
    lists(
      'a password has only a length',
      [TextFormField(initialValue: 'abc', obscureText: true)],
      ['TextFormField hidden=3'],
    );
  });

  group('describeDials', () {
    testWidgets('a dial has the time as its value', (tester) async {
      const picker = TimePickerDialog(
        initialTime: TimeOfDay(hour: 7, minute: 5),
      );
      final screen = await show(tester, [const Expanded(child: picker)]);
      expect(
        linesOf(screen),
        contains('GestureDetector text=hour dial value=07:05 takes=[drag]'),
      );
    });
  });

  group('describeSliders', () {
    lists(
      "the value is in the slider's own unit, beside the app's wording",
      [
        const Slider(value: 50, max: 250, onChanged: nothing),
        const Slider(value: 0.30000000000000004, onChanged: nothing),
        const Slider(value: 5000, max: 9000, label: '5 km', onChanged: nothing),
        const Slider(value: 2, max: 4, label: 'Medium', onChanged: nothing),
        const Slider(value: 0, min: -5, max: 5, label: '0', onChanged: null),
        const CupertinoSlider(value: 3, min: 1, max: 5, onChanged: nothing),
        RangeSlider(
          values: const RangeValues(2, 8),
          max: 10,
          onChanged: nothing,
        ),
      ],
      [
        'Slider value=50 range=0 to 250',
        'Slider value=0.3 range=0 to 1',
        'Slider value=5000 range=0 to 9000 reads=5 km',
        'Slider value=2 range=0 to 4 reads=Medium',
        'Slider value=0 range=-5 to 5 states=[disabled]',
        'CupertinoSlider value=3 range=1 to 5',
        'RangeSlider value=2 to 8 range=0 to 10',
      ],
    );
  });

  group('markDisabledSegments', () {
    const segments = {1: Text('Day'), 2: Text('Week'), 3: Text('Year')};
    for (final control in [
      CupertinoSlidingSegmentedControl<int>(
        children: segments,
        groupValue: 1,
        disabledChildren: const {3},
        onValueChanged: (value) => events.add('$value'),
      ),
      CupertinoSegmentedControl<int>(
        children: segments,
        groupValue: 1,
        disabledChildren: const {3},
        onValueChanged: (value) => events.add('$value'),
      ),
    ]) {
      acts('${control.runtimeType} refuses only that segment', control, (
        user,
      ) async {
        final refusal = await user.fails('tap', {'text': 'Year'});
        expect(refusal['reason'], 'disabled');
        await user.does('tap', {'text': 'Week'});
        expect(events, ['2']);
      });
    }
  });

  group('markFocus', () {
    lists(
      'the focused control says so',
      [
        const TextButton(
          autofocus: true,
          onPressed: nothing,
          child: Text('Go'),
        ),
      ],
      ['TextButton text=Go states=[focused]'],
    );
  });

  group('readValueKeys', () {
    lists(
      'a key goes to its control',
      [const Button('Go', key: ValueKey(7))],
      ['Button text=Go key=7'],
    );
    lists(
      'a named container is an entry',
      [
        const Row(key: ValueKey('card'), children: [Text('a'), Text('b')]),
      ],
      ['Row key=card', 'Text text=a', 'Text text=b'],
    );
  });

  group('markExpanded', () {
    lists(
      'the header of an open tile is expanded',
      [
        const ExpansionTile(
          initiallyExpanded: true,
          title: Text('More'),
          children: [Button('In')],
        ),
      ],
      ['ExpansionTile text=More icons states=[expanded]', 'Button text=In'],
    );
  });

  group('addPaintedParts', () {
    lists(
      "a painter's parts are entries",
      [box(const CustomPaint(painter: _Chart()))],
      ['CustomPaint text=May value=40'],
    );
  });

  group('sortInPaintOrder', () {
    testWidgets('a text comes before the control after it', (tester) async {
      final screen = await show(tester, [const Text('a'), const Button('b')]);
      expect(applyRules(screen.tree).entries.map((e) => e.text), ['a', 'b']);
    });
  });

  group('adoptLabels', () {
    lists(
      'a toggle takes the text beside it',
      [
        const Row(
          children: [Checkbox(value: false, onChanged: nothing), Text('Agree')],
        ),
      ],
      ['Checkbox text=Agree states=[unchecked]'],
    );
    lists(
      'a field takes the text above it',
      [
        const Column(children: [Text('City'), TextField()]),
        const SizedBox(height: 200),
      ],
      ['TextField text=City value='],
    );
    const captions = TableRow(children: [Text('From'), Text('To')]);
    const hinted = TextField(decoration: InputDecoration(hintText: 'City'));
    lists(
      "a table's fields take the captions of their columns",
      [
        Table(
          children: const [
            captions,
            TableRow(children: [TextField(), TextField(key: Key('to'))]),
            TableRow(children: [Text('Via'), Text('Back to')]),
            TableRow(children: [hinted, hinted]),
          ],
        ),
      ],
      [
        'TextField text=From value=',
        'TextField text=To value= key=to',
        'TextField text=Via hint=City value=',
        'TextField text=Back to hint=City value=',
      ],
    );
    lists(
      'a lone field takes the caption of its column, not the first',
      [
        Table(
          children: const [
            captions,
            TableRow(children: [SizedBox(), TextField()]),
          ],
        ),
      ],
      ['Text text=From', 'TextField text=To value='],
    );
    Widget cells(List<Widget> children) => Row(
          children: [
            for (final child in children) Expanded(child: Center(child: child)),
          ],
        );
    const unticked = Checkbox(value: false, onChanged: nothing);
    lists(
      'a row of toggles takes the row of captions over it',
      [
        cells(const [Text('Mon'), Text('Tue')]),
        cells(const [unticked, Checkbox(value: true, onChanged: nothing)]),
      ],
      [
        'Checkbox text=Mon states=[unchecked]',
        'Checkbox text=Tue states=[checked]',
      ],
    );
    lists(
      "a field with a hint does not take a toolbar's text",
      [
        cells(const [Text('Trips'), Button('Add')]),
        cells(const [hinted, Button('Go')]),
      ],
      [
        'Text text=Trips',
        'Button text=Add',
        'TextField text=City value=',
        'Button text=Go',
      ],
    );
    lists(
      'a button keeps its own',
      [
        const Row(children: [Text('Tea'), Button('Add')]),
      ],
      ['Text text=Tea', 'Button text=Add'],
    );
  });

  group('mergeKeyedCards', () {
    Widget card(Widget ink) => SizedBox(
          key: const ValueKey('tea'),
          width: 200,
          height: 200,
          child: Stack(children: [const Text('Tea'), ink]),
        );
    lists(
      'a card and the ink well over it are one entry',
      [card(const InkWell(onTap: nothing))],
      ['InkWell text=Tea key=tea'],
    );
    lists(
      'a card is more than a button in its corner',
      [card(const Positioned(bottom: 0, child: Button('Add')))],
      ['SizedBox key=tea', 'Text text=Tea', 'Button text=Add'],
    );
  });

  group('findPictures', () {
    lists(
      'an ink well over an icon shows it',
      [
        box(
          const Stack(
            children: [
              Center(child: Icon(Icons.star)),
              Positioned.fill(child: InkWell(onTap: nothing)),
            ],
          ),
        ),
      ],
      ['InkWell icon'],
    );
  });

  group('attachIcons', () {
    lists(
      'an icon goes to the text on its row',
      [
        for (final name in ['Tea', 'Jam'])
          ListTile(
            title: Text(name),
            trailing: name == 'Tea' ? const Icon(Icons.check) : null,
          ),
      ],
      ['Text text=Tea icons', 'Text text=Jam'],
    );
  });

  group('markStruck', () {
    lists(
      'a line through a text is a state',
      [
        const Text(
          'Milk',
          style: TextStyle(decoration: TextDecoration.lineThrough),
        ),
      ],
      ['Text text=Milk states=[struck through]'],
    );
  });

  group('markChosenRows', () {
    lists(
      "a wheel's middle row is selected",
      [
        box(
          ListWheelScrollView(
            itemExtent: 40,
            controller: FixedExtentScrollController(),
            children: const [Text('a'), Text('b')],
          ),
        ),
      ],
      [
        'ListWheelScrollView more=[down]',
        'Text text=a states=[selected]',
        'Text text=b',
      ],
    );
  });

  group('dropNoise', () {
    lists(
      'empty selectable text is nothing',
      [const SelectableText(''), const Text('a')],
      ['Text text=a'],
    );
  });

  group('visibility', () {
    lists(
      'a text that is painted over does not name its control',
      [
        tappable(
          Stack(
            children: [
              const Text('Old'),
              Container(width: 200, height: 40, color: Colors.white),
              const Text('New'),
            ],
          ),
        ),
      ],
      ['GestureDetector text=New'],
    );
    lists(
      'what is transparent or offstage is left out',
      [
        const Opacity(opacity: 0, child: Text('a')),
        const Offstage(child: Text('b')),
        const Text('c'),
      ],
      ['Text text=c'],
    );
    lists(
      'so is what an opaque box covers',
      [
        box(Stack(children: [const Button('a'), Container(color: Colors.red)])),
        const Text('b'),
      ],
      ['Text text=b'],
    );
    lists(
      'what no pointer reaches is blocked',
      [const IgnorePointer(child: Button('a'))],
      ['Button text=a states=[blocked]'],
    );
  });

  group('layout groups', () {
    lists(
      'twins are told apart by their rows',
      [
        for (final name in ['Tea', 'Jam'])
          Row(children: [Text(name), const Button('Add')]),
      ],
      [
        'Text text=Tea',
        'Button text=Add beside=Tea',
        'Text text=Jam',
        'Button text=Add beside=Jam',
      ],
    );

    testWidgets('a ref is not passed on with its element', (tester) async {
      Future<List<Object?>> refs(List<String> names) async {
        final Screen screen = await show(tester, [
          for (final name in names)
            Row(children: [Text(name), const Button('Add')]),
        ]);
        return [
          for (final entry in screen.listed) screen.describe(entry)['ref'],
        ];
      }

      final before = await refs(['Tea', 'Jam']);
      expect(await refs(['Tea', 'Jam']), before);
      expect(await refs(['Milk', 'Jam']), [
        isNot(before[0]),
        isNot(before[1]),
        before[2],
        before[3],
      ]);
    });
  });
}

class _Chart extends CustomPainter {
  const _Chart();

  @override
  void paint(Canvas canvas, Size size) {}

  @override
  bool shouldRepaint(_Chart old) => false;

  @override
  SemanticsBuilderCallback get semanticsBuilder => (size) => const [
        CustomPainterSemantics(
          rect: Rect.fromLTWH(0, 0, 20, 20),
          properties: SemanticsProperties(
            label: 'May',
            value: '40',
            textDirection: TextDirection.ltr,
          ),
        ),
      ];
}
