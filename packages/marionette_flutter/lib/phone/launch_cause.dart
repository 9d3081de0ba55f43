import 'channels/plugin.dart';

/// A tap on a notification or a shortcut, or a share. Before `main`, it is what
/// started the app. Later, it is a call of the app's handler.
class LaunchCause {
  LaunchCause(this._host, this._plugin);

  final PluginHost _host;
  final String _plugin;

  Future<void> send(String channel, String? method, Object event) async {
    if (_host.hasStarted) return _host.callApp(channel, method, event);
    _host.storage.store('launch_causes')[_plugin] = event;
  }

  /// The event that started the app, if one did. It is given only once.
  Object? take() {
    final store = _host.storage.store('launch_causes');
    final event = store[_plugin];
    if (event != null) store.removeAll([_plugin]);
    return event;
  }
}
