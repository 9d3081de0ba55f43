// Who takes a gesture, what a search may move, and what counts as gone.

import 'package:flutter/cupertino.dart';
import 'package:flutter/gestures.dart';
import 'package:flutter/material.dart';
import 'package:flutter/services.dart';
import 'package:flutter_test/flutter_test.dart';

import 'support.dart';

Widget _go([String caption = 'Go']) => Button(caption, onTap: does(caption));

Widget _rows(int count, {ScrollController? controller}) => ListView.builder(
      controller: controller,
      itemCount: count,
      itemBuilder: (_, i) => ListTile(title: Text('Row $i'), onTap: does(i)),
    );

void main() {
  group('landing', () {
    acts(
      'an open menu swallows the tap',
      Column(
        children: [
          _go(),
          MenuAnchor(
            consumeOutsideTap: true,
            menuChildren: const [Text('Item')],
            builder: (context, menu, child) => Button('Menu', onTap: menu.open),
          ),
        ],
      ),
      (user) async {
        await user.does('tap', {'text': 'Menu'});
        final refusal = await user.fails('tap', {'text': 'Go'});
        expect(refusal['obstacle'], {'kind': 'menu'});
        expect(refusal['sent'], true);
        expect(events, isEmpty);
        await user.does('tap', {'text': 'Go'});
        expect(events, ['Go']);
      },
    );

    acts(
      'a switch under MergeSemantics takes its tap',
      MergeSemantics(
        child: ListTile(
          title: const Text('Sync'),
          trailing: Switch(value: false, onChanged: (_) => does('Sync')()),
        ),
      ),
      (user) async {
        await user.does('tap', {'type': 'Switch'});
        expect(events, ['Sync']);
      },
    );

    acts(
      'an eager recogniser round a button wins',
      RawGestureDetector(
        gestures: {
          EagerGestureRecognizer:
              GestureRecognizerFactoryWithHandlers<EagerGestureRecognizer>(
            EagerGestureRecognizer.new,
            nothing,
          ),
        },
        child: Column(children: [const SizedBox(height: 200), _go()]),
      ),
      (user) async {
        expect(
          (await user.fails('tap', {'text': 'Go'}))['code'],
          'intercepted',
        );
        expect(events, isEmpty);
      },
    );

    acts(
      'a detector for the mouse is clicked',
      GestureDetector(
        supportedDevices: const {PointerDeviceKind.mouse},
        onTap: does('click'),
        child: const Text('Go'),
      ),
      (user) async {
        await user.does('tap', {'text': 'Go'});
        expect(events, ['click']);
      },
    );

    acts(
      'a Cupertino action with no callback is disabled',
      CupertinoAlertDialog(
        title: const Text('Sure?'),
        actions: [
          const CupertinoDialogAction(child: Text('No')),
          CupertinoDialogAction(
            onPressed: does('yes'),
            child: const Text('Yes'),
          ),
        ],
      ),
      (user) async {
        expect((await user.fails('tap', {'text': 'No'}))['code'], 'disabled');
        final done = await user.does('tap', {'text': 'Yes'});
        expect(done['outcome'], isNull);
        expect(events, ['yes']);
      },
    );

    acts(
      'a gesture that a control would take for another is not sent',
      Column(
        children: [
          FilledButton(onPressed: does('plain'), child: const Text('Plain')),
          InkWell(onLongPress: does('held'), child: const Text('Hold')),
          IconButton(
            tooltip: 'Tip',
            onPressed: does('tip'),
            icon: const Icon(Icons.add),
          ),
        ],
      ),
      (user) async {
        const press = {'duration': 600};
        for (final (tool, text) in [('long_press', 'Plain'), ('tap', 'Hold')]) {
          final refusal = await user.fails(tool, {'text': text, ...press});
          expect([refusal['code'], refusal['sent']], ['unsuitable', null]);
        }
        await user.does('long_press', {'text': 'Tip', ...press});
        await user.does('long_press', {'text': 'Hold', ...press});
        expect(events, ['held']);
      },
    );

    acts(
      'a press too short to be long is said to have been a tap',
      ListTile(
        title: const Text('Row'),
        onTap: does('tap'),
        onLongPress: nothing,
      ),
      (user) async {
        final refusal = await user.fails('long_press', {
          'text': 'Row',
          'duration': 50,
        });
        expect(refusal['gestures'], contains('tap'));
        expect(events, ['tap']);
      },
    );

    acts(
      "a row is reordered by its desktop's handle",
      Theme(
        data: ThemeData(platform: TargetPlatform.linux),
        child: ReorderableListView(
          // ignore: deprecated_member_use
          onReorder: (from, to) => events.add('$from to $to'),
          children: [
            for (final name in ['A', 'B', 'C'])
              ListTile(key: ValueKey(name), title: Text(name)),
          ],
        ),
      ),
      (user) async {
        expect(user.lines.where((line) => line.contains('drag')), hasLength(3));
        await user.does('drag', {'text': 'A', 'to': 'C'});
        expect(events, ['0 to 3']);
      },
    );

    acts('a drag that only scrolls has not carried its row', _rows(50), (
      user,
    ) async {
      final refusal = await user.fails('drag', {
        'text': 'Row 5',
        'to': 'Row 1',
      });
      expect(refusal['other'], containsPair('type', 'ListView'));
    });

    acts(
      'a row with a short text is swiped all the way',
      Keep(
        true,
        (isThere, set) => ListView(
          children: [
            if (isThere)
              Dismissible(
                key: const Key('row'),
                background: Container(color: Colors.red),
                onDismissed: (_) => set(false),
                child: const InkWell(onTap: nothing, child: Text('Hi')),
              ),
          ],
        ),
      ),
      (user) async {
        await user.does('swipe', {
          'text': 'Hi',
          'direction': 'right',
          'duration': 300,
        });
        expect(find.byType(Dismissible), findsNothing);
      },
    );

    acts(
      'a detector round a disabled field takes the tap',
      Column(
        children: [
          GestureDetector(
            onTap: does('pick'),
            child: TextFormField(enabled: false, initialValue: '1 May'),
          ),
        ],
      ),
      (user) async {
        await user.does('tap', {'text': '1 May'});
        expect(events, ['pick']);
      },
    );

    acts(
      'a button beside a ticking price keeps its ref, and is tapped',
      Ticking(
        (n) => Column(
          children: [
            for (final name in ['Jam', 'Tea'])
              Row(
                children: [
                  Text('$name $n'),
                  SizedBox(width: n % 3),
                  Button('Add', onTap: does(name)),
                ],
              ),
          ],
        ),
      ),
      (user) async {
        Future<Object?> ref() async => ((await user.does('tap', {
              'text': 'Add',
              'index': 0,
              'timeout': 5,
            }))['target']! as Map)['ref'];
        expect(await ref(), await ref());
        expect(events, ['Jam', 'Jam']);
      },
    );

    acts(
      'modifiers are held during a click, and the wheel is claimed or not',
      Column(
        children: [
          Button(
            'Go',
            onTap: () =>
                events.add('${HardwareKeyboard.instance.isShiftPressed}'),
          ),
          box(_rows(50), height: 300),
        ],
      ),
      (user) async {
        await user.does('tap', {
          'text': 'Go',
          'modifiers': ['shift'],
        });
        await user.does('tap', {'text': 'Go'});
        expect(events, ['true', 'false']);
        final idle = await user.does('hover', {'text': 'Go', 'wheel': 560});
        expect(idle['untaken'], true);
        await user.does('hover', {'type': 'ListView', 'wheel': 560});
        expect(user.lines, contains('ListTile text=Row 10'));
      },
    );
  });

  group('typing', () {
    Widget pin({required bool dots}) => Keep(
          '',
          (code, set) => Align(
            alignment: Alignment.topLeft,
            child: Stack(
              key: const Key('pin'),
              children: [
                Opacity(
                  opacity: 0,
                  child: box(TextField(onChanged: set), height: 50),
                ),
                Row(
                  children: [
                    for (final digit in code.padRight(4, '_').split(''))
                      Text(dots ? '•' : digit),
                  ],
                ),
              ],
            ),
          ),
        );
    for (final dots in [true, false]) {
      acts('the boxes of a code, with dots: $dots', pin(dots: dots), (
        user,
      ) async {
        final done = await user.does('enter_text', {
          'key': 'pin',
          'input': '4711',
        });
        expect([
          done['value'],
          done['hidden'],
        ], dots ? [null, 4] : ['4711', null]);
        expect(
          user.tester
              .state<EditableTextState>(find.byType(EditableText))
              .textEditingValue
              .text,
          '4711',
        );
      });
    }

    acts(
      'what was typed before the focus was lost is told',
      TextField(
        onChanged: (text) => text.length == 2 ? primaryFocus!.unfocus() : null,
      ),
      (user) async {
        final refusal = await user.fails('enter_text', {
          'type': 'TextField',
          'input': 'abcd',
        });
        expect([refusal['count'], refusal['value']], [2, 'ab']);
      },
    );
  });

  group('gone', () {
    acts(
      'is not what is covered, nor what a misspelt scope lacks',
      Builder(
        builder: (context) => Row(
          key: const Key('row'),
          children: [
            const Text('Tea'),
            Button(
              'Ask',
              onTap: () => showDialog<void>(
                context: context,
                builder: (_) => const AlertDialog(title: Text('Sure?')),
              ),
            ),
          ],
        ),
      ),
      (user) async {
        const gone = {'state': 'gone', 'text': 'Tea'};
        await user.does('wait_for', {...gone, 'text': 'Jam', 'within': 'row'});
        expect(
          (await user.fails('wait_for', {...gone, 'within': 'rwo'}))['reason'],
          'no_scope',
        );
        await user.does('tap', {'text': 'Ask'});
        for (final scope in [null, 'row']) {
          expect(
            (await user.fails('wait_for', {
              ...gone,
              'within': scope,
            }))['reason'],
            'only_covered',
          );
        }
      },
    );
  });

  group('searching', () {
    const search = {'timeout': 20};
    final picker = CupertinoDatePicker(
      mode: CupertinoDatePickerMode.date,
      initialDateTime: DateTime(2024, 1, 31),
      onDateTimeChanged: (date) => events.add('$date'.substring(0, 10)),
    );

    acts('turns no wheel in vain', picker, (user) async {
      final refusal = await user.fails('scroll_to', {
        'text': 'Nope',
        ...search,
      });
      expect(refusal['search'], containsPair('wheels', 3));
      expect(events, isEmpty);
    });

    acts('turns only the wheel that has the row', picker, (user) async {
      await user.does('scroll_to', {'text': '1999', ...search});
      expect(events, ['1999-01-31']);
    });

    final ignored = ScrollController()..addListener(does('moved'));
    acts(
      'leaves a list that takes no pointers',
      IgnorePointer(child: _rows(99, controller: ignored)),
      (user) async {
        await user.fails('scroll_to', {'text': 'Row 70'});
        expect(events, isEmpty);
      },
    );

    acts(
      'brings a row into the part of a list that a panel leaves free',
      Stack(
        children: [
          _rows(99),
          Positioned.fill(top: 200, child: Container(color: Colors.grey)),
        ],
      ),
      (user) async {
        await user.does('scroll_to', {'text': 'Row 30', ...search});
        await user.does('tap', {'text': 'Row 30'});
        expect(events, ['30']);
      },
    );

    var isLoading = false;
    acts(
      'waits for pages that show no spinner',
      Keep(
        30,
        (count, set) => NotificationListener<ScrollNotification>(
          onNotification: (scroll) {
            if (scroll.metrics.extentAfter > 0 || isLoading) return false;
            isLoading = true;
            Future.delayed(const Duration(seconds: 2), () {
              isLoading = false;
              set(count + 30);
            });
            return false;
          },
          child: _rows(count),
        ),
      ),
      (user) => user.does('scroll_to', {'text': 'Row 70', ...search}),
    );

    acts(
      'pans a viewer on both axes',
      InteractiveViewer(
        constrained: false,
        child: Container(
          width: 3000,
          height: 3000,
          alignment: const Alignment(0.8, 0.9),
          child: _go(),
        ),
      ),
      (user) async {
        await user.does('scroll_to', {'text': 'Go', ...search});
        await user.does('tap', {'text': 'Go'});
        expect(events, ['Go']);
      },
    );
  });

  group('naming', () {
    acts(
      'a day is found within its month',
      DateRangePickerDialog(
        firstDate: DateTime(2027),
        lastDate: DateTime(2027, 3),
        currentDate: DateTime(2027),
      ),
      (user) async {
        await user.does('tap', {'text': '28', 'within': 'January 2027'});
        expect(user.lines.join(), contains('Jan 28'));
      },
    );

    for (final (shown, asked) in [
      ('\u200fSave\u200e', 'Save'),
      ('Cafe\u0301', 'Café'),
      ('Việt', 'Vie\u0323\u0302t'),
      ('Ein\u00adstellungen', 'Einstellungen'),
      ('\u1112\u1161\u11ab', '한'),
    ]) {
      acts('$asked matches as it reads', _go(shown), (user) async {
        await user.does('tap', {'text': asked});
        expect(events, [shown]);
      });
    }

    const id = '3f2a9c1e-77aa-4b0c-9d55-0c1e2f3a4b5c';
    acts(
      'a key that is made anew is not saved',
      Button('Milk', key: const ValueKey(id), onTap: does('milk')),
      (user) async {
        expect((await user.perform('tap', {'key': id}))['selector'], {
          'text': 'Milk',
        });
      },
    );
  });
}
