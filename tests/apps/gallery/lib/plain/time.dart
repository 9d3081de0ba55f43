import 'dart:async';
import 'dart:convert';
import 'dart:developer';
import 'dart:io';

import 'package:flutter/services.dart';
import 'package:flutter/widgets.dart';

import '../stage.dart';
import 'kit.dart';

final Scenes timeScenes = {
  'late': () => FutureBuilder(
    future: Future<void>.delayed(const Duration(milliseconds: 800)),
    builder: (_, wait) => column([
      KitButton('Enabled later', _isOver(wait) ? does('enabled') : null),
      if (_isOver(wait)) button('Late') else const Text('Loading'),
    ]),
  ),
  'spinner': () => Keep(
    0,
    (count, set) => column([
      const KitSpinner(),
      Text('Count $count'),
      KitButton('Add', () => set(count + 1)),
    ]),
  ),
  'timed': () {
    if (argument == 'first') {
      WidgetsBinding.instance.addTimingsCallback(
        (frames) =>
            frames.map((f) => f.buildDuration.inMicroseconds).forEach(did),
      );
    }
    return KitSpinner(
      builder: (turn) => Wrap(
        children: [for (var i = 0; i < 40; i++) button('$i ${turn > 0.5}')],
      ),
    );
  },
  'timed download': () {
    final clock = Stopwatch()..start();
    _download(argument, 1).then((_) => did(clock.elapsedMicroseconds));
    return const Text('Getting');
  },
  'restless': () => column([
    KitSpinner(builder: (turn) => Text('Turn $turn')),
    button('Still'),
    KitSpinner(
      builder: (turn) => Padding(
        padding: EdgeInsets.only(left: turn * 500),
        child: button('Runaway'),
      ),
    ),
  ]),
  'sliding': () => TweenAnimationBuilder(
    tween: Tween(begin: 0.0, end: 400.0),
    duration: const Duration(milliseconds: 700),
    onEnd: does('arrived'),
    builder: (_, left, _) => Stack(
      children: [Positioned(left: left, child: button('Slider'))],
    ),
  ),
  'lifecycle': () => Keep(
    0,
    (count, set) => column([
      Text('Count $count'),
      KitButton('Add', () => set(count + 1)),
      KitButton('Hide', () => _become(AppLifecycleState.hidden)),
      KitButton('Show', () => _become(AppLifecycleState.resumed)),
    ]),
  ),
  'logs': () => Keep(
    false,
    (broken, set) => Wrap(
      children: [
        KitButton('Print', () {
          print('printed');
          debugPrint('debugged');
          log('long ${'x' * 400} end', name: 'shop');
          log('careful', level: 900);
        }),
        KitButton('Throw', () => throw StateError('in a callback')),
        KitButton('Throw later', () async {
          await Future<void>.delayed(Duration.zero);
          throw StateError('in a future');
        }),
        KitButton('Hush', () => FlutterError.onError = (_) {}),
        KitButton('Overflow', () => set(true)),
        KitButton('Flood', () {
          for (var i = 0; i < int.parse(argument); i++) {
            print('line $i');
          }
        }),
        if (broken) const Row(children: [SizedBox(width: 5000, height: 9)]),
      ],
    ),
  ),
  'faults': () => column([
    button('Plain'),
    KitButton('Exit', () => exit(0)),
    KitButton('Exit soon', () => Timer(_soon, () => exit(0))),
    KitButton('Throw soon', () => Timer(_soon, () => throw StateError('soon'))),
    KitButton('Break', () {
      debugger();
      did('resumed');
    }),
    KitButton('Loop', () => _loop(int.parse(argument))),
  ]),
  'toil': () => Keep(
    'Idle',
    (status, set) => column([
      Text(status),
      KitButton('Work', () async {
        final [url, seconds] = argument.split(' ');
        _loop(int.parse(seconds));
        await _post(url);
        set('Done');
      }),
    ]),
  ),
  'network': () => Keep(
    'Idle',
    (status, set) => column([
      Text(status),
      KitButton('Send', () async => set('Got ${await _post(argument)}')),
    ]),
  ),
  'downloads': () => Keep(
    'Idle',
    (status, set) => column([
      const KitSpinner(),
      Text(status),
      KitButton('Get', () async {
        final [url, times] = argument.split(' ');
        set('Getting');
        set('Got ${await _download(url, int.parse(times))}');
      }),
    ]),
  ),
};

const _soon = Duration(milliseconds: 400);

void _loop(int seconds) {
  final clock = Stopwatch()..start();
  while (clock.elapsed.inSeconds < seconds) {}
}

bool _isOver(AsyncSnapshot<void> wait) =>
    wait.connectionState == ConnectionState.done;

void _become(AppLifecycleState state) =>
    ServicesBinding.instance.channelBuffers.push(
      SystemChannels.lifecycle.name,
      const StringCodec().encodeMessage('$state'),
      (_) {},
    );

Future<int> _post(String url) async {
  final client = HttpClient()..findProxy = (_) => 'DIRECT';
  final request = await client.postUrl(Uri.parse(url));
  request.headers.set('Authorization', 'Bearer hunter2-token');
  request.write(jsonEncode({'user': 'ada', 'password': 'hunter2-body'}));
  final response = await request.close();
  await response.drain<void>();
  client.close();
  return response.statusCode;
}

/// All at once. Returns how many bytes came.
Future<int> _download(String url, int times) async {
  final client = HttpClient()
    ..findProxy = ((_) => 'DIRECT')
    ..maxConnectionsPerHost = 20;
  Future<int> get(_) async {
    final response = await (await client.getUrl(Uri.parse(url))).close();
    return response.fold<int>(0, (sum, bytes) => sum + bytes.length);
  }

  final sizes = await Future.wait(List.generate(times, get));
  client.close();
  return sizes.fold<int>(0, (sum, size) => sum + size);
}
