import 'package:flutter/cupertino.dart';
import 'package:flutter/material.dart';

import '../stage.dart';

/// As [Keep], reporting each new value under [name].
Widget told<T>(
  String name,
  T initial,
  Widget Function(T value, ValueChanged<T?> set) builder,
) => Keep<T>(
  initial,
  (value, set) => builder(value, (next) {
    did('$name=$next');
    set(next as T);
  }),
);

final Scenes controlScenes = {
  'template': () => Keep(
    0,
    (count, set) => Scaffold(
      appBar: AppBar(title: const Text('Home')),
      body: Center(child: Text('$count')),
      floatingActionButton: FloatingActionButton(
        onPressed: () => set(count + 1),
        tooltip: 'Increment',
        child: const Icon(Icons.add),
      ),
    ),
  ),
  'buttons': () => column([
    ElevatedButton(onPressed: does('elevated'), child: const Text('Elevated')),
    const FilledButton(onPressed: null, child: Text('Off')),
    OutlinedButton.icon(
      onPressed: does('icon'),
      icon: const Icon(Icons.send),
      label: const Text('Send'),
    ),
    IconButton(onPressed: does('trash'), icon: const Icon(Icons.delete)),
    ActionChip(label: const Text('Chip'), onPressed: does('chip')),
    InputChip(label: const Text('Tag'), onDeleted: does('untag')),
    ListTile(
      title: const Text('Title'),
      subtitle: const Text('Subtitle'),
      onTap: does('tile'),
      trailing: IconButton(
        tooltip: 'More',
        onPressed: does('more'),
        icon: const Icon(Icons.more_vert),
      ),
    ),
    ListTile(
      title: const Text('Tea'),
      subtitle: const Text('£3'),
      trailing: TextButton(onPressed: does('buy'), child: const Text('Buy')),
    ),
    ListTile(title: const Text('Locked'), enabled: false, onTap: does('no')),
    CupertinoButton(onPressed: does('ios'), child: const Text('Cupertino')),
    const CupertinoButton(onPressed: null, child: Text('Cupertino off')),
  ]),
  'toggles': () => column([
    told(
      'agree',
      false,
      (on, set) => Row(
        children: [
          Checkbox(value: on, onChanged: set),
          const Text('Agree'),
        ],
      ),
    ),
    told(
      'wifi',
      true,
      (on, set) =>
          SwitchListTile(title: const Text('Wi-Fi'), value: on, onChanged: set),
    ),
    told(
      'size',
      1,
      (size, set) => RadioGroup<int>(
        groupValue: size,
        onChanged: set,
        child: const Row(
          children: [
            Radio<int>(value: 1, key: ValueKey('small')),
            Expanded(child: RadioListTile<int>(value: 2, title: Text('Large'))),
          ],
        ),
      ),
    ),
    told(
      'volume',
      0.2,
      (value, set) =>
          Slider(key: const ValueKey('volume'), value: value, onChanged: set),
    ),
    told(
      'range',
      const RangeValues(0.2, 0.6),
      (values, set) => RangeSlider(values: values, onChanged: set),
    ),
    told(
      'vegan',
      false,
      (on, set) =>
          FilterChip(label: const Text('Vegan'), selected: on, onSelected: set),
    ),
    told(
      'slot',
      {'Day'},
      (slot, set) => SegmentedButton(
        segments: const [
          ButtonSegment(value: 'Day', label: Text('Day')),
          ButtonSegment(value: 'Night', label: Text('Night')),
        ],
        selected: slot,
        onSelectionChanged: set,
      ),
    ),
    const Switch(key: ValueKey('fixed'), value: true, onChanged: null),
    const ExpansionTile(title: Text('Details'), children: [Text('Inside')]),
    const LinearProgressIndicator(value: 0.4),
  ]),
  'cupertino': () => column([
    told(
      'dark',
      false,
      (on, set) => CupertinoListTile(
        title: const Text('Dark'),
        trailing: CupertinoSwitch(value: on, onChanged: set),
      ),
    ),
    told(
      'box',
      true,
      (on, set) => CupertinoCheckbox(value: on, onChanged: set),
    ),
    told(
      'level',
      0.5,
      (value, set) => CupertinoSlider(value: value, onChanged: set),
    ),
    told(
      'view',
      'Map',
      (view, set) => CupertinoSlidingSegmentedControl(
        groupValue: view,
        onValueChanged: set,
        children: const {'Map': Text('Map'), 'List': Text('List')},
      ),
    ),
    CupertinoContextMenu(
      actions: [
        CupertinoContextMenuAction(
          onPressed: does('copy'),
          child: const Text('Copy'),
        ),
      ],
      child: const Text('Photo'),
    ),
    CupertinoTextField(placeholder: 'City', onChanged: did),
    CupertinoSearchTextField(onChanged: did),
    told(
      'tab',
      0,
      (tab, set) => CupertinoTabBar(
        currentIndex: tab,
        onTap: set,
        items: const [
          BottomNavigationBarItem(icon: Icon(Icons.home), label: 'Start'),
          BottomNavigationBarItem(icon: Icon(Icons.star), label: 'Stars'),
        ],
      ),
    ),
  ]),
  'navigation': () => DefaultTabController(
    length: 2,
    child: Scaffold(
      appBar: AppBar(
        title: const Text('Mail'),
        actions: [
          PopupMenuButton<String>(
            onSelected: did,
            itemBuilder: (_) => const [
              PopupMenuItem(value: 'archive', child: Text('Archive')),
              PopupMenuItem(enabled: false, child: Text('Print')),
            ],
          ),
        ],
        bottom: const TabBar(
          tabs: [
            Tab(text: 'Inbox'),
            Tab(text: 'Sent'),
          ],
        ),
      ),
      drawer: Drawer(
        child: ListTile(title: const Text('Settings'), onTap: does('settings')),
      ),
      body: const TabBarView(children: [Text('No mail'), Text('Nothing sent')]),
      bottomNavigationBar: told(
        'section',
        0,
        (index, set) => NavigationBar(
          selectedIndex: index,
          onDestinationSelected: set,
          destinations: const [
            NavigationDestination(icon: Icon(Icons.mail), label: 'Letters'),
            NavigationDestination(icon: Icon(Icons.people), label: 'People'),
          ],
        ),
      ),
    ),
  ),
  'bare tabs': () => BottomNavigationBar(
    onTap: did,
    showUnselectedLabels: false,
    items: const [
      BottomNavigationBarItem(icon: Icon(Icons.home), label: 'Start'),
      BottomNavigationBarItem(icon: Icon(Icons.star), label: 'Stars'),
    ],
  ),
  'wheel': () => SizedBox(
    height: 200,
    child: CupertinoPicker(
      itemExtent: 32,
      onSelectedItemChanged: did,
      children: [for (var i = 0; i < 60; i++) Text('$i min')],
    ),
  ),
  'menus': () => column([
    told(
      'fruit',
      'Pear',
      (fruit, set) => DropdownButton(
        value: fruit,
        onChanged: set,
        items: [
          for (final name in ['Pear', 'Plum'])
            DropdownMenuItem(value: name, child: Text(name)),
        ],
      ),
    ),
    DropdownMenu<String>(
      label: const Text('Colour'),
      onSelected: did,
      dropdownMenuEntries: const [
        DropdownMenuEntry(value: 'red', label: 'Red'),
        DropdownMenuEntry(value: 'blue', label: 'Blue'),
      ],
    ),
    MenuAnchor(
      menuChildren: [
        MenuItemButton(onPressed: does('copy'), child: const Text('Copy')),
      ],
      builder: (_, menu, _) =>
          TextButton(onPressed: menu.open, child: const Text('Edit')),
    ),
    here(
      (context) => TextButton(
        onPressed: () async => did(
          await showDatePicker(
            context: context,
            initialDate: DateTime(2030, 5, 10),
            firstDate: DateTime(2030),
            lastDate: DateTime(2031),
          ),
        ),
        child: const Text('Date'),
      ),
    ),
    here(
      (context) => TextButton(
        onPressed: () => ScaffoldMessenger.of(context).showSnackBar(
          SnackBar(
            content: const Text('Deleted'),
            action: SnackBarAction(label: 'Undo', onPressed: does('undo')),
          ),
        ),
        child: const Text('Snack'),
      ),
    ),
    const Tooltip(message: 'Helpful words', child: Text('Why?')),
  ]),
  'table': () => SingleChildScrollView(
    child: DataTable(
      columns: const [
        DataColumn(label: Text('Name')),
        DataColumn(label: Text('Action')),
      ],
      rows: [
        for (final name in ['Ada', 'Grace', 'Edith'])
          DataRow(
            cells: [
              DataCell(Text(name)),
              DataCell(
                TextButton(onPressed: does(name), child: const Text('Edit')),
              ),
            ],
          ),
      ],
    ),
  ),
  'reorder': () => Keep(
    const ['One', 'Two', 'Three'],
    (names, set) => ReorderableListView(
      onReorderItem: (from, to) {
        final next = [...names]
          ..removeAt(from)
          ..insert(to, names[from]);
        did(next.join(' '));
        set(next);
      },
      children: [
        for (final name in names)
          ListTile(key: ValueKey(name), title: Text(name)),
      ],
    ),
  ),
};
