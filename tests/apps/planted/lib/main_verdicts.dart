/// Behind a sign-in, faults that are easy to miss or to take for one another.
library;

import 'dart:async';

import 'package:flutter/material.dart';

import 'backend.dart';

void main() => runZonedGuarded(
  () => runApp(const MaterialApp(home: Scaffold(body: SignIn()))),
  (_, _) {},
);

void _fail() => throw StateError('through the helper');

Future<void> _buy() async {
  await upload().catchError((_) {});
  throw Exception('unrelated to the write'); // planted
}

final _rooms = <String, Map<String, VoidCallback>>{
  'shop-secret': {
    'One': () => _fail(), // planted
    'Two': () => _fail(), // planted
    'Buy': _buy,
  },
  'lab-secret': {
    // Each fails another assertion of Flutter's, from the same line.
    for (final (name, margin) in [('Margin', -1.0), ('Colour', 0.0)])
      name: () => _boxWith(margin),
  },
};

Widget _boxWith(double margin) => Container(
  margin: EdgeInsets.all(margin),
  color: Colors.red,
  decoration: const BoxDecoration(),
);

class SignIn extends StatelessWidget {
  const SignIn({super.key});

  Future<void> _enter(NavigatorState navigator, String password) async {
    final room = _rooms[password];
    if (room == null) return;
    await upload();
    final buttons = [
      for (final MapEntry(:key, :value) in room.entries)
        TextButton(onPressed: value, child: Text(key)),
    ];
    await navigator.pushReplacement(
      MaterialPageRoute<void>(
        builder: (_) =>
            Material(child: Wrap(children: [const Text('Room'), ...buttons])),
      ),
    );
  }

  @override
  Widget build(BuildContext context) => TextField(
    obscureText: true,
    decoration: const InputDecoration(labelText: 'Password'),
    onSubmitted: (text) => _enter(Navigator.of(context), text),
  );
}
