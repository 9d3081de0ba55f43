import 'network/exchange.dart';

/// What each isolate of a headless app is given as it starts.
IsolateSetup isolateSetup = IsolateSetup(const {}, null);

class IsolateSetup {
  IsolateSetup(this._adapters, this._seedRandom);

  /// By its name, what points a package's platform interface at our plugin.
  final Map<String, void Function()> _adapters;

  /// Seeds the source of every `Random()`, that of `shuffle` included. Its name
  /// is private, so the server makes this function.
  final void Function(int seed)? _seedRandom;

  static List<String>? _failed;

  void enter(int seed) {
    isolateSetup = this;
    recordsRequests = true;
    _seedRandom?.call(seed);
  }

  /// Returns the names of the adapters that threw.
  List<String> registerPlugins() => _failed ??= [
        for (final MapEntry(key: name, value: install) in _adapters.entries)
          if (!_succeeds(install)) name,
      ];

  static bool _succeeds(void Function() install) {
    try {
      install();
      return true;
    } on Object {
      return false;
    }
  }
}
