/// It works until its phone is disturbed. Each line that ends in the name of a
/// disturbance has a fault which that one provokes.
library;

import 'package:flutter/material.dart';
import 'package:flutter/services.dart';

import 'backend.dart';

void main() => runApp(const MaterialApp(home: Scaffold(body: Fragile())));

const _permissions = MethodChannel('flutter.baseflow.com/permissions/methods');

class Fragile extends StatefulWidget {
  const Fragile({super.key});

  @override
  State<Fragile> createState() => _FragileState();
}

class _FragileState extends State<Fragile> {
  late final AppLifecycleListener _lifecycle;
  var _isAsking = false;

  @override
  void initState() {
    super.initState();
    _lifecycle = AppLifecycleListener(
      onRestart: () => throw StateError('stale'), // background
    );
  }

  @override
  void dispose() {
    _lifecycle.dispose();
    super.dispose();
  }

  Future<void> _ask() async {
    if (_isAsking) throw StateError('asked twice'); // double_tap
    _isAsking = true;
    final answers = await _permissions.invokeMapMethod<int, int>(
      'requestPermissions',
      [1],
    );
    await Future<void>.delayed(const Duration(milliseconds: 400));
    _isAsking = false;
    if (answers![1] != 1) throw StateError('no camera'); // denied_permission
  }

  void _open() => Navigator.push(
    context,
    MaterialPageRoute<void>(builder: (_) => const Material(child: Quota())),
  );

  @override
  Widget build(BuildContext context) => Column(
    children: [
      const Row(children: [SizedBox(width: 350, height: 9)]), // small_phone
      const SizedBox(
        height: 30,
        child: Column(children: [Text('Hello')]), // large_text
      ),
      TextButton(onPressed: _ask, child: const Text('Camera')),
      TextButton(onPressed: _open, child: const Text('Quota')),
      const Expanded(
        child: Column(children: [SizedBox(width: 9, height: 350)]), // landscape
      ),
    ],
  );
}

class Quota extends StatefulWidget {
  const Quota({super.key});

  @override
  State<Quota> createState() => _QuotaState();
}

class _QuotaState extends State<Quota> {
  var _text = 'Loading';

  @override
  void initState() {
    super.initState();
    _load();
  }

  Future<void> _load() async {
    // It copes with being offline, and that is no fault.
    final status = await quotaStatus().catchError((_) => 0);
    if (status == 500) throw StateError('no quota'); // server_error
    setState(() => _text = 'Status $status'); // back_during_request
  }

  @override
  Widget build(BuildContext context) => Column(
    children: [
      Text(_text),
      const TextField(decoration: InputDecoration(labelText: 'Note')),
      if (MediaQuery.viewInsetsOf(context).bottom > 0)
        const Row(children: [SizedBox(width: 400, height: 9)]), // keyboard
    ],
  );
}
