import 'dart:async';
import 'dart:convert';
import 'dart:io';

import '../conditions.dart';
import '../exits.dart';
import 'exchange.dart';
import 'open_streams.dart';

/// Records a WebSocket's messages. Under the seal, those to a real server are
/// lost, as they are on a network that has just gone.
class PhoneWebSocket extends StreamView<dynamic> implements WebSocket {
  PhoneWebSocket(WebSocket own, Exchange exchange, {required bool isReal})
      : this._(own, exchange, isReal, StreamController());

  PhoneWebSocket._(this._own, this._exchange, this._isReal,
      StreamController<dynamic> incoming)
      : super(incoming.stream) {
    void receive(Object? data) {
      _exchange.addMessage(data, sent: false);
      incoming.add(data);
    }

    final ended = Completer<void>();
    incoming.onListen = () {
      final reading =
          _own.listen(receive, onError: incoming.addError, onDone: () {
        ended.complete();
        incoming.close();
      });
      incoming
        ..onPause = reading.pause
        ..onResume = reading.resume
        ..onCancel = reading.cancel;
    };
    if (_isReal) {
      hearStubs('${_exchange.url}', ended.future,
          (stub) => incoming.add(messageOf(stub)));
    }
  }

  final WebSocket _own;
  final Exchange _exchange;
  final bool _isReal;

  bool _mayLeave(Object? data) {
    final isHeld = _isReal && Conditions.current.isSealed;
    if (_isReal) {
      recordExit(Way.message, '${_exchange.url}',
          blocked: isHeld ? 'held' : null);
    }
    if (!isHeld && (data is String || data is List<int>)) {
      _exchange.addMessage(data, sent: true);
    }
    return !isHeld;
  }

  @override
  void add(Object? data) {
    if (_mayLeave(data)) _own.add(data);
  }

  @override
  void addUtf8Text(List<int> bytes) => add(utf8.decode(bytes));

  @override
  Future<void> addStream(Stream<Object?> stream) =>
      _own.addStream(stream.where(_mayLeave));

  @override
  void addError(Object error, [StackTrace? stack]) =>
      _own.addError(error, stack);

  @override
  Future<dynamic> close([int? code, String? reason]) =>
      _own.close(code, reason);

  @override
  Future<dynamic> get done => _own.done;

  @override
  Duration? get pingInterval => _own.pingInterval;

  @override
  set pingInterval(Duration? value) => _own.pingInterval = value;

  @override
  int get readyState => _own.readyState;

  @override
  String get extensions => _own.extensions;

  @override
  String? get protocol => _own.protocol;

  @override
  int? get closeCode => _own.closeCode;

  @override
  String? get closeReason => _own.closeReason;
}
