import 'dart:convert';

import '../channels/plugin.dart';
import '../storage.dart';

const _channel = 'plugins.it_nomads.com/flutter_secure_storage';

/// The options by which iOS and Android keep one store from another.
const _namespaces = [
  'accountName',
  'groupId',
  'sharedPreferencesName',
  'preferencesKeyPrefix',
  'storageNamespace',
];

Plugin secureStorage(PluginHost host) {
  Store store(dynamic args) {
    final options = args['options'] as Map<Object?, Object?>? ?? {};
    final names = [
      for (final option in _namespaces)
        if (options[option] case final String name)
          if (name.isNotEmpty && name != 'flutter_secure_storage_service') name,
    ];
    return host.storage.store(
      'secure_storage${base64Url.encode(utf8.encode(names.join(' ')))}',
    );
  }

  Null remove(dynamic args, Iterable<String> keys) {
    store(args).removeAll(keys);
    return null;
  }

  return Plugin(
    'flutter_secure_storage',
    channels: [_channel],
    streams: {'$_channel/events': () => null},
    methods: {
      'write': (args) {
        store(args)[args['key'] as String] = args['value'];
        return null;
      },
      'read': (args) => store(args)[args['key'] as String],
      'readAll': (args) =>
          {for (final key in store(args).keys) key: store(args)[key]},
      'containsKey': (args) => store(args).keys.contains(args['key']),
      'delete': (args) => remove(args, [args['key'] as String]),
      'deleteAll': (args) => remove(args, store(args).keys),
      'isProtectedDataAvailable': (_) => true,
    },
  );
}
