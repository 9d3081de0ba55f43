/// Starts, or fails to, in the way that the stub of `acme/config` names.
library;

import 'dart:async';

import 'package:flutter/services.dart';
import 'package:flutter/widgets.dart';

import 'errands.dart';
import 'pages.dart';

const _vault = MethodChannel('acme/vault');

Future<void> _unlock() async {
  await const EventChannel('acme/keys').receiveBroadcastStream().first;
}

void main() => runZonedGuarded(() async {
  WidgetsFlutterBinding.ensureInitialized();
  await _vault.invokeMethod<void>('warmUp');
  final way = await call('acme/config', 'way');
  if (way == 'asks') {
    final size = await _vault.invokeMethod<double>('size');
    return runApp(errandsApp('Size $size'));
  }
  if (way == 'waits') {
    runApp(const SizedBox());
    await _unlock();
  }
  runApp(errandsApp('Started'));
}, (_, _) {});
