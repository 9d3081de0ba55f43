import 'package:flutter/material.dart';
import 'package:flutter/services.dart';

import '../plain/scrolling.dart';
import '../stage.dart';

TextField field(String label, {int lines = 1, bool enabled = true}) =>
    TextField(
      decoration: InputDecoration(labelText: label),
      maxLines: lines,
      enabled: enabled,
      onChanged: (text) => did('$label=$text'),
      onSubmitted: (text) => did('submitted $text'),
    );

Widget textButton(String caption, VoidCallback? onPressed) =>
    TextButton(onPressed: onPressed, child: Text(caption));

final Scenes pageScenes = {
  'modals': () => here(
    (context) => column([
      textButton('Save', does('page save')),
      textButton('Only below', does('below')),
      textButton(
        'Sheet',
        () => showModalBottomSheet<void>(
          context: context,
          builder: (_) => column([
            textButton('Save', does('sheet save')),
            Expanded(child: rows('Item', 200)),
          ]),
        ),
      ),
      textButton(
        'Dialog',
        () => showDialog<void>(
          context: context,
          builder: (_) => AlertDialog(
            title: const Text('Sure?'),
            actions: [textButton('Save', does('dialog save'))],
          ),
        ),
      ),
      Expanded(child: rows('Row', 200)),
    ]),
  ),
  'fields': () => column([
    Keep(
      '',
      (name, set) => column([
        TextField(
          decoration: const InputDecoration(hintText: 'Your name'),
          onChanged: set,
        ),
        textButton('Go on', name.isEmpty ? null : does('go $name')),
      ]),
    ),
    TextField(
      decoration: const InputDecoration(labelText: 'PIN'),
      inputFormatters: [
        FilteringTextInputFormatter.digitsOnly,
        LengthLimitingTextInputFormatter(4),
      ],
    ),
    field('Line'),
    field('Lines', lines: 3),
    whenPoked((pokes) => field('Locked', enabled: pokes > 0)),
    const TextField(
      readOnly: true,
      decoration: InputDecoration(labelText: 'Fixed'),
    ),
  ]),
  'absorbed': () => GestureDetector(
    behavior: HitTestBehavior.opaque,
    onTap: does('unfocus'),
    child: column([
      AbsorbPointer(
        child: column([field('Email'), textButton('Sign in', does('sign in'))]),
      ),
      field('Off', enabled: false),
      InkWell(
        onTap: does('open'),
        child: Row(
          children: [
            const Text('Order 7'),
            AbsorbPointer(child: textButton('Cancel', does('cancel'))),
          ],
        ),
      ),
      InkWell(
        onTap: does('pick'),
        child: IgnorePointer(child: field('Date')),
      ),
      InkWell(
        onTap: does('toggle'),
        child: Row(
          children: [
            IgnorePointer(child: Checkbox(value: true, onChanged: did)),
            const Text('Remember'),
          ],
        ),
      ),
      Keep(
        false,
        (on, set) => InkWell(
          onTap: () => set(!on),
          child: Row(
            children: [
              Icon(on ? Icons.check_box : Icons.check_box_outline_blank),
              const Text('Breakfast'),
            ],
          ),
        ),
      ),
      TextField(
        key: const ValueKey('brief'),
        maxLength: 9,
        onChanged: (_) => FocusManager.instance.primaryFocus!.unfocus(),
      ),
    ]),
  ),
  'code': () => Row(
    children: [
      for (var i = 0; i < 3; i++)
        Expanded(
          child: here(
            (context) => TextField(
              key: ValueKey('digit$i'),
              onChanged: (digit) {
                did('$i=$digit');
                FocusScope.of(context).nextFocus();
              },
            ),
          ),
        ),
    ],
  ),
  'password': () {
    final password = TextEditingController(text: argument);
    return Keep(
      true,
      (hidden, set) => Form(
        child: column([
          TextFormField(
            controller: password,
            obscureText: hidden,
            decoration: const InputDecoration(labelText: 'Password'),
            autovalidateMode: AutovalidateMode.always,
            validator: (text) => text!.length < 20 ? 'Too short' : null,
          ),
          textButton('Reveal', () => set(false)),
          textButton('Leak', () {
            did(password.text);
            debugPrint('password is ${password.text}');
            throw StateError('bad password ${password.text}');
          }),
        ]),
      ),
    );
  },
  'typical': () => Scaffold(
    appBar: AppBar(title: const Text('Profile')),
    body: column([
      const Text('About you'),
      field('Name'),
      field('Email'),
      SwitchListTile(
        title: const Text('Newsletter'),
        value: true,
        onChanged: did,
      ),
      CheckboxListTile(
        title: const Text('Public'),
        value: false,
        onChanged: did,
      ),
      for (final name in ['Orders', 'Addresses', 'Payment', 'Help'])
        ListTile(title: Text(name), dense: true, onTap: does(name)),
      Keep(
        0,
        (saves, set) => Row(
          children: [
            FilledButton(
              onPressed: () => set(saves + 1),
              child: const Text('Save'),
            ),
            textButton('Cancel', does('cancel')),
            textButton('Sign out', does('out')),
            Text('Saved $saves times'),
          ],
        ),
      ),
      const Text('Version 1.0'),
    ]),
  ),
  'flawed': () => column([
    const SizedBox(
      width: 100,
      child: Row(children: [SizedBox(width: 150, height: 20)]),
    ),
    const SizedBox(
      width: 60,
      child: Text('Much too long to fit', overflow: TextOverflow.ellipsis),
    ),
    IconButton(onPressed: does('bin'), icon: const Icon(Icons.delete)),
    for (var i = 0; i < 3; i++)
      GestureDetector(onTap: does('tiny'), child: Text('Tiny $i')),
    const Text('Faint', style: TextStyle(color: Color(0xFFDDDDDD))),
  ]),
  'adaptive': () => here(
    (context) => column([
      Text(
        '${MediaQuery.sizeOf(context).width.round()} wide, '
        '${MediaQuery.textScalerOf(context).scale(10).round()} high, '
        '${MediaQuery.platformBrightnessOf(context).name}, '
        '${View.of(context).platformDispatcher.locale}',
      ),
      const Row(children: [SizedBox(width: 350, height: 20)]),
      textButton('Mark', does('mark')),
    ]),
  ),
  'tiles': () => ListView.builder(
    itemCount: 2000,
    itemBuilder: (_, i) => ListTile(title: Text('Row $i'), onTap: does(i)),
  ),
  'own state': () => const Basket(),
};

class Basket extends StatefulWidget {
  const Basket({super.key});

  @override
  State<Basket> createState() => _BasketState();
}

class _BasketState extends State<Basket> {
  final _items = ['Tea'];

  @override
  Widget build(BuildContext context) => Text('${_items.length} in the basket');
}
