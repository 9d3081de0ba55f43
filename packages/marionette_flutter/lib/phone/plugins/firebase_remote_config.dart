import 'dart:convert';

import 'package:flutter/foundation.dart';

import '../channels/plugin.dart';
import '../conditions.dart';
import '../firebase/errors.dart';
import '../storage.dart';

const _channel = 'plugins.flutter.io/firebase_remote_config';

/// The app's defaults, and over them the values that `stub_plugin` has set and
/// the app has fetched and activated. Before Pigeon, a method's name began with
/// `RemoteConfig#`, and its arguments were a map.
Plugin firebaseRemoteConfig(PluginHost host) {
  final config = RemoteConfig(host.storage);
  final methods = <String, Handler>{
    'fetch': (_) => config.fetch(),
    'activate': (_) => config.activate(),
    'fetchAndActivate': (_) => (config..fetch()).activate(),
    'getAll': (_) => config.parameters,
    'getProperties': (_) => config.properties,
    'setDefaults': (args) => config.keep('defaults',
        _asTexts((args is Map ? args['defaults'] : args[1]) as Map)),
    'setConfigSettings': (args) => config.keep(
        'settings',
        args is Map
            ? [args['fetchTimeout'], args['minimumFetchInterval']]
            : args[1]['value']),
    ...answer(null, ['ensureInitialized', 'setCustomSignals']),
  };
  return Plugin(
    'firebase_remote_config',
    channels: [
      'dev.flutter.pigeon.firebase_remote_config_platform_interface.',
      _channel
    ],
    streams: {'${_channel}_updated': () => null},
    quiet: {
      for (final name in ['getAll', 'getProperties']) ...[
        name,
        'RemoteConfig#$name'
      ],
    },
    methods: {
      ...methods,
      for (final name in methods.keys) 'RemoteConfig#$name': methods[name]!,
    },
    events: {
      'set': (values) async {
        config.keep('server', {...config['server'], ..._asTexts(values)});
        await host.emit('${_channel}_updated', null, [...values.keys]);
      },
    },
    fail: failAsFirebase,
  );
}

Map<Object?, String> _asTexts(Map<Object?, Object?> values) => values.map(
    (key, value) => MapEntry(key, value is String ? value : jsonEncode(value)));

class RemoteConfig {
  RemoteConfig(this._storage);

  final Storage _storage;

  Store get _store => _storage.store('remote_config');

  /// The values at a stage: `defaults`, `server`, `fetched` or `active`.
  Map<Object?, Object?> operator [](String stage) =>
      _store[stage] as Map? ?? {};

  Null keep(String name, Object? value) {
    _store[name] = value;
  }

  Null fetch() {
    keep('fetchedAt', Conditions.current.now.millisecondsSinceEpoch);
    keep('fetched', this['server']);
  }

  bool activate() {
    final isNew = !mapEquals(this['active'], this['fetched']);
    keep('active', this['fetched']);
    return isNew;
  }

  Map<Object?, Object?> get parameters => {
        for (final (stage, source) in [
          ('defaults', 'default'),
          ('active', 'remote')
        ])
          for (final MapEntry(:key, :value) in this[stage].entries)
            key: {'value': utf8.encode('$value'), 'source': source},
      };

  Map<String, Object?> get properties {
    final [timeout, interval] = _store['settings'] as List? ?? [60, 43200];
    return {
      'fetchTimeout': timeout,
      'minimumFetchInterval': interval,
      'lastFetchTime': _store['fetchedAt'] ?? 0,
      'lastFetchStatus': _store['fetchedAt'] == null ? 'noFetchYet' : 'success',
    };
  }

  /// What the package knows as soon as Firebase is initialised.
  Map<String, Object?> get constants =>
      {...properties, 'parameters': parameters};
}
