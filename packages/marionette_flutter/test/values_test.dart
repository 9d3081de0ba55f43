// `set_value` on each kind of control, by what the app's own callback was given.

import 'package:flutter/cupertino.dart';
import 'package:flutter/material.dart';
import 'package:flutter_test/flutter_test.dart';

import 'support.dart';

/// Tests that setting the control of [type] to [value] leaves the app holding
/// [held], and that setting it again sends nothing.
void _sets<T>(
  String type,
  T initial,
  Widget Function(T value, ValueChanged<T> set) build,
  Object value,
  Object? held,
) {
  var now = initial;
  acts(
    '$type from $initial to $value',
    Keep(initial, (value, set) {
      return build(now = value, (next) {
        events.add('$next');
        set(next);
      });
    }),
    (user) async {
      final args = {'type': type, 'value': value, 'timeout': 5};
      expect((await user.does('set_value', args))['already'], isNull);
      expect(now, held);
      events.clear();
      expect((await user.does('set_value', args))['already'], true);
      expect(events, isEmpty);
    },
  );
}

Widget _top(Widget child) => Column(children: [child]);

void main() {
  for (final (type, menu) in <(String, Widget)>[
    (
      'DropdownButton',
      DropdownButton(
        value: 0,
        onChanged: nothing,
        items: [
          for (var i = 0; i < 2; i++)
            DropdownMenuItem(value: i, child: Text('Size $i')),
        ],
      ),
    ),
    (
      'DropdownMenu',
      DropdownMenu(
        initialSelection: 0,
        dropdownMenuEntries: [
          for (var i = 0; i < 2; i++)
            DropdownMenuEntry(value: i, label: 'Size $i'),
        ],
      ),
    ),
  ]) {
    acts(
      'a $type that lacks the value names its own, and is closed again',
      _top(menu),
      (user) async {
        final refusal = await user.fails('set_value', {
          'type': type,
          'value': 'Huge',
          'timeout': 5,
        });
        expect(refusal['name'], 'a value such as "Size 0", "Size 1"');
        await user.does('wait_for', {'text': 'Size 1', 'state': 'gone'});
      },
    );
  }
  _sets(
    'Switch',
    false,
    (v, set) => _top(Switch(value: v, onChanged: set)),
    true,
    true,
  );
  _sets<bool?>(
    'Checkbox',
    true,
    (v, set) => _top(Checkbox(tristate: true, value: v, onChanged: set)),
    'false',
    false,
  );
  _sets(
    'FilterChip',
    false,
    (v, set) => _top(
      FilterChip(label: const Text('New'), selected: v, onSelected: set),
    ),
    true,
    true,
  );
  _sets(
    'Slider',
    0.0,
    (v, set) => _top(Slider(value: v, max: 250, onChanged: set)),
    37.5,
    closeTo(37.5, 1e-4),
  );
  _sets(
    'Slider',
    9.0,
    (v, set) => Directionality(
      textDirection: TextDirection.rtl,
      child: _top(Slider(value: v, max: 10, divisions: 10, onChanged: set)),
    ),
    '30%',
    3,
  );
  acts(
    'a slider takes what it lists, and is waited for by its percentage too',
    Keep(0.0, (v, set) => _top(Slider(value: v, max: 2 / 3, onChanged: set))),
    (user) async {
      expect(user.lines, ['Slider value=0 range=0 to 0.66667']);
      await user.does('set_value', {'type': 'Slider', 'value': 0.66667});
      for (final value in ['0.66667', '100%']) {
        await user.does('wait_for', {
          'type': 'Slider',
          'state': 'present',
          'value': value,
        });
      }
    },
  );
  _sets(
    'CupertinoSlider',
    0.5,
    (v, set) => _top(CupertinoSlider(value: v, onChanged: set)),
    0.9,
    closeTo(0.9, 1e-3),
  );
  _sets(
    'RangeSlider',
    const RangeValues(10, 20),
    (v, set) =>
        _top(RangeSlider(values: v, max: 100, divisions: 100, onChanged: set)),
    [60, 80],
    const RangeValues(60, 80),
  );
  _sets(
    'CupertinoPicker',
    0,
    (_, set) => CupertinoPicker(
      itemExtent: 32,
      onSelectedItemChanged: set,
      children: [for (var i = 0; i < 99; i++) Text('$i kg')],
    ),
    '70 kg',
    70,
  );
  _sets<int?>(
    'DropdownButton',
    0,
    (v, set) => _top(
      DropdownButton(
        value: v,
        onChanged: set,
        items: [
          for (var i = 0; i < 60; i++)
            DropdownMenuItem(value: i, child: Text('Size $i')),
        ],
      ),
    ),
    'Size 44',
    44,
  );
  _sets<int?>(
    'DropdownMenu',
    0,
    (v, set) => _top(
      DropdownMenu(
        initialSelection: v,
        onSelected: set,
        dropdownMenuEntries: [
          for (var i = 0; i < 4; i++)
            DropdownMenuEntry(value: i, label: 'Size $i'),
        ],
      ),
    ),
    'Size 2',
    2,
  );
  for (final (value, date) in [
    ('2024-11-03', DateTime(2024, 11, 3)),
    ('1987-02-28', DateTime(1987, 2, 28)),
  ]) {
    _sets(
      'CalendarDatePicker',
      DateTime(2025, 1, 31),
      (v, set) => CalendarDatePicker(
        initialDate: DateTime(2025, 1, 31),
        firstDate: DateTime(1950),
        lastDate: DateTime(2030),
        onDateChanged: set,
      ),
      value,
      date,
    );
  }
  for (final (mode, value, moment) in [
    (CupertinoDatePickerMode.date, '1999-02-28', DateTime(1999, 2, 28)),
    (CupertinoDatePickerMode.time, '9:45 pm', DateTime(2024, 1, 31, 21, 45)),
    (
      CupertinoDatePickerMode.dateAndTime,
      '2024-03-02 00:05',
      DateTime(2024, 3, 2, 0, 5),
    ),
  ]) {
    _sets(
      'CupertinoDatePicker',
      DateTime(2024, 1, 31, 10),
      (_, set) => CupertinoDatePicker(
        mode: mode,
        initialDateTime: DateTime(2024, 1, 31, 10),
        onDateTimeChanged: set,
      ),
      value,
      moment,
    );
  }

  for (final is24 in [false, true]) {
    acts(
      'a button opens a time picker, with 24 hours: $is24',
      Builder(
        builder: (context) => Button(
          'When',
          onTap: () async {
            final time = await showTimePicker(
              context: context,
              initialTime: const TimeOfDay(hour: 9, minute: 0),
              builder: (context, child) => MediaQuery(
                data: MediaQuery.of(
                  context,
                ).copyWith(alwaysUse24HourFormat: is24),
                child: child!,
              ),
            );
            events.add('$time');
          },
        ),
      ),
      (user) async {
        final done = await user.does('set_value', {
          'text': 'When',
          'value': '14:37',
          'timeout': 5,
        });
        expect(done['value'], '14:37');
        expect(events, ['TimeOfDay(14:37)']);
        await user.does('tap', {'text': 'When'});
        expect(user.lines, contains(contains('text=hour dial value=09:00')));
      },
    );
  }

  acts(
    'what cannot be set is refused, and says what it holds',
    Column(
      children: [
        const Switch(value: false, onChanged: nothing),
        Keep(
          0.0,
          (v, set) => Slider(value: v, max: 10, divisions: 2, onChanged: set),
        ),
        Button('Delete', onTap: does('deleted')),
      ],
    ),
    (user) async {
      Future<List<Object?>> set(String type, Object value) async {
        final refusal = await user.fails('set_value', {
          'type': type,
          'value': value,
        });
        return [refusal['reason'], refusal['value']];
      }

      expect(await set('Switch', true), ['value_rejected', 'false']);
      expect(await set('Switch', 3), ['bad_value', null]);
      expect(await set('Slider', 11), ['bad_value', null]);
      expect(await set('Slider', 4), ['value_rejected', '5']);
      expect(await set('Button', 'x'), ['holds_no_value', null]);
      expect(events, isEmpty);
    },
  );
}
