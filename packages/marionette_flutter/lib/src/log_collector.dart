import 'dart:collection';

/// A source of log lines for `get_logs`.
abstract class LogCollector {
  /// Starts passing lines to [onLog].
  void start(void Function(String line) onLog);

  /// Stops passing lines.
  void dispose();
}

/// A collector that the app feeds by calling [addLog].
class PrintLogCollector implements LogCollector {
  static const _mostWaiting = 1000;

  final _waiting = Queue<String>();
  void Function(String line)? _onLog;

  /// Adds a line. The newest thousand are kept until [start] is called.
  void addLog(String message) {
    if (_onLog case final onLog?) return onLog(message);
    if (_waiting.length == _mostWaiting) _waiting.removeFirst();
    _waiting.add(message);
  }

  @override
  void start(void Function(String line) onLog) {
    _onLog = onLog;
    while (_waiting.isNotEmpty) {
      onLog(_waiting.removeFirst());
    }
  }

  @override
  void dispose() => _onLog = null;
}
