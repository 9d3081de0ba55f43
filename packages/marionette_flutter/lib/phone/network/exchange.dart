/// A request and its response, as the journal and a HAR file have them.
library;

import 'dart:async';
import 'dart:convert';
import 'dart:io';
import 'dart:isolate';
import 'dart:typed_data';

import '../../src/protocol/journal.dart';
import '../../src/protocol/json.dart';
import '../conditions.dart';
import '../isolates.dart';
import 'routing.dart';

/// Keeps all of a body up to a limit, and only the beginning of a longer one.
class Body {
  static const _longest = 2 << 20, _beginning = 100000;

  final _kept = BytesBuilder();
  int size = 0;

  void add(List<int> bytes) {
    final was = size;
    size += bytes.length;
    if (was > _longest || _kept.length < was) return;
    _kept.add(size > _longest ? bytes.take(_beginning).toList() : bytes);
    if (size > _longest) _kept.add(_kept.takeBytes().take(_beginning).toList());
  }

  String get text => utf8.decode(_kept.toBytes(), allowMalformed: true);

  Json toJson(int most) {
    final bytes = _kept.toBytes();
    final start = Uint8List.sublistView(bytes, 0, most.clamp(0, bytes.length));
    return {'start': base64Encode(start), 'size': size};
  }
}

/// The isolate that makes the request fills this in, and [publish]es it.
class Exchange {
  Exchange(this.method, this.url);

  static const _mostMessages = 2000;
  static var _made = 0;

  final (int, int) _id = (Isolate.current.controlPort.hashCode, _made++);
  final String method;
  final Uri url;
  final _started = DateTime.now(), _offset = Conditions.current.clockOffset;
  final sent = Body(), received = Body();
  List<List<String>> _sentHeaders = [], _receivedHeaders = [];
  final _messages = <Json>[];
  int _lostMessages = 0;
  int? _status, _ms;
  String? _error;
  bool isStubbed = false, _isHeld = false, _isReading = false;
  bool _isDue = false, _isFarOff = false;

  /// Whether the server has ended the response's body.
  bool hasEnded = false;

  /// The error that the app is to get, if a stub or the seal fails the request.
  SocketException? injected;

  String? get _contentType => _receivedHeaders
      .where((header) => header.first == 'content-type')
      .firstOrNull
      ?.last;

  bool get _isEventStream => '$_contentType'.startsWith('text/event-stream');

  void routed(Route route) {
    isStubbed = route is Answer || route is Fail;
    _isHeld = route is Fail && route.reason == 'held';
    if (route is Fail) injected = route.error;
  }

  void requested(HttpHeaders headers) {
    _sentHeaders = _pairs(headers);
    publish();
  }

  void answered(HttpClientResponse response) {
    _status = response.statusCode;
    _receivedHeaders = _pairs(response.headers);
    _end();
  }

  /// The app has begun to read the response's body, or has ended.
  set isReading(bool isReading) {
    _isReading = isReading;
    _end();
  }

  /// Whether it is held up for longer than an action waits for its requests.
  set isFarOff(bool isFarOff) {
    _isFarOff = isFarOff;
    publish();
  }

  void read(List<int> bytes) {
    received.add(bytes);
    if (_isEventStream) _publishSoon(); // It may never end.
  }

  void failed(Object error) {
    _error = cut('$error', 1000);
    _isReading = false;
    _end();
  }

  /// A WebSocket's message, which the app has [sent] or received.
  void addMessage(Object? data, {required bool sent}) {
    final bytes = data is String ? utf8.encode(data) : data! as List<int>;
    (sent ? this.sent : received).add(bytes);
    _publishSoon();
    if (_messages.length == _mostMessages || received.size > Body._longest) {
      _lostMessages++;
      return;
    }
    _messages.add({
      'sent': sent,
      if (!sent && data is String) 'text': data,
      if (!sent && data is! String) 'bytes': base64Encode(bytes),
    });
  }

  /// A worker sends a copy of it all, so it does not for each message.
  void _publishSoon() {
    if (!isWorker || _isDue) return;
    _isDue = true;
    Zone.root.createTimer(const Duration(milliseconds: 100), () {
      _isDue = false;
      publish();
    });
  }

  void _end() {
    _ms = DateTime.now().difference(_started).inMilliseconds;
    publish();
  }

  void publish() {
    if (recordsRequests) tellMain(_publish, this);
  }

  static void _publish(Exchange exchange) => requestLog._put(exchange);

  static List<List<String>> _pairs(HttpHeaders headers) {
    final pairs = <List<String>>[];
    headers
        .forEach((name, values) => pairs.addAll(values.map((v) => [name, v])));
    return pairs;
  }
}

/// Whether our client sees all requests, as it does behind the seam. Otherwise
/// the server reads `dart:io`'s own record.
bool recordsRequests = false;

RequestLog requestLog = RequestLog();

/// The newest requests of all isolates.
class RequestLog {
  static const _most = 2000, _allBodies = 20 << 20;

  final _kept = <(int, int), (Exchange, Json)>{};

  int _count = 0, dropped = 0;

  Iterable<Json> get entries => _kept.values.map((kept) => kept.$2);

  Iterable<Exchange> get exchanges => _kept.values.map((kept) => kept.$1);

  void _put(Exchange it) {
    final known = _kept[it._id]?.$2;
    final entry = known ?? {'kind': 'request', 'id': 'r${++_count}'};
    entry.addAll({
      'method': it.method,
      'url': '${it.url}',
      'status': it._status,
      'error': it._error,
      'ms': it._ms,
      'stub': it.isStubbed,
      'held': it._isHeld,
      'type': it._contentType,
      'pending': !it._isFarOff &&
          (it._ms == null || (it._isReading && !it._isEventStream)),
    });
    _kept[it._id] = (it, entry);
    if (known != null) return;
    journal.add(entry);
    _trim();
  }

  /// The oldest requests lose their bodies first, and then their entries.
  void _trim() {
    if (_kept.length > _most) {
      _kept.remove(_kept.keys.first);
      dropped++;
    }
    final bodies = [
      for (final it in exchanges) ...[it.sent, it.received]
    ];
    var excess = bodies.fold(-_allBodies, (sum, b) => sum + b._kept.length);
    for (final body in bodies.takeWhile((_) => excess > 0)) {
      excess -= body._kept.takeBytes().length;
    }
  }

  /// The headers and the first [most] bytes of the bodies of the request [id].
  Json? details(String id, int most) {
    final it =
        _kept.values.where((kept) => kept.$2['id'] == id).firstOrNull?.$1;
    if (it == null) return null;
    return {
      'started': it._started.add(it._offset).microsecondsSinceEpoch,
      'sent': {'headers': it._sentHeaders, ...it.sent.toJson(most)},
      'received': {'headers': it._receivedHeaders, ...it.received.toJson(most)},
      'messages': it._messages,
      'lostMessages': it._lostMessages,
      'isOpen': !it.hasEnded,
    };
  }
}
