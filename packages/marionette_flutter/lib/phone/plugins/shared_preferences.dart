import '../channels/plugin.dart';
import '../storage.dart';

Plugin sharedPreferences(PluginHost host) => _preferences(
      'plugins.flutter.io/shared_preferences',
      () => host.storage.store('shared_preferences'),
      prefix: 'flutter.',
    );

/// It has no channel of its own, so our adapter gives it one. As on Android, it
/// is another store.
Plugin sharedPreferencesAsync(PluginHost host) => _preferences(
      'marionette/shared_preferences_async',
      () => host.storage.store('shared_preferences_async'),
      prefix: '',
    );

/// [prefix] is that of the keys that a call without a filter is about.
Plugin _preferences(String channel, Store Function() store,
    {required String prefix}) {
  Iterable<String> keys(dynamic filter) {
    final allowed = filter?['allowList'] as List<Object?>?;
    final start = filter?['prefix'] as String? ?? prefix;
    return store().keys.where(
        (key) => key.startsWith(start) && (allowed?.contains(key) ?? true));
  }

  bool remove(Iterable<String> keys) {
    store().removeAll(keys);
    return true;
  }

  return Plugin('shared_preferences', channels: [
    channel
  ], methods: {
    for (final type in ['', 'Bool', 'Int', 'Double', 'String', 'StringList'])
      'set$type': (args) {
        store()[args['key'] as String] = args['value'];
        return true;
      },
    for (final filter in ['', 'WithPrefix', 'WithParameters']) ...{
      'getAll$filter': (args) =>
          {for (final key in keys(args)) key: store()[key]},
      'clear$filter': (args) => remove(keys(args)),
    },
    'remove': (args) => remove([args['key'] as String]),
    'commit': (_) => true,
  });
}
