/// A request and a response that fill in an [Exchange] as the app uses them.
library;

import 'dart:async';
import 'dart:convert';
import 'dart:io';

import 'exchange.dart';
import 'open_streams.dart';

class RecordedRequest implements HttpClientRequest {
  /// [_guardSocket] gets the connection if the app takes it over, and may throw.
  RecordedRequest(this._own, this._exchange, this._guardSocket) {
    done.ignore(); // A failure is recorded even if the app does not wait.
  }

  final HttpClientRequest _own;
  final Exchange _exchange;
  final Future<void> Function(Socket socket) _guardSocket;

  @override
  late final Future<HttpClientResponse> done = _own.done.then(
    (response) {
      _exchange.answered(response);
      return _RecordedResponse(response, this);
    },
    onError: (Object error, StackTrace stack) {
      // `dart:io` words a connection's error anew, and so loses its identity.
      final given = _exchange.injected ?? error;
      _exchange.failed(given);
      Error.throwWithStackTrace(given, stack);
    },
  );

  @override
  Future<HttpClientResponse> close() {
    _own.close().ignore();
    _exchange.requested(headers);
    return done.then((response) => response);
  }

  @override
  void add(List<int> data) {
    _own.add(data);
    _exchange.sent.add(data);
  }

  @override
  Future<void> addStream(Stream<List<int>> stream) => _own.addStream(
        stream.map((data) {
          _exchange.sent.add(data);
          return data;
        }),
      );

  @override
  void write(Object? object) => add(encoding.encode('$object'));

  @override
  void writeAll(Iterable<Object?> objects, [String separator = '']) =>
      write(objects.join(separator));

  @override
  void writeCharCode(int charCode) => write(String.fromCharCode(charCode));

  @override
  void writeln([Object? object = '']) => write('$object\n');

  @override
  void addError(Object error, [StackTrace? stack]) =>
      _own.addError(error, stack);

  @override
  Future<void> flush() => _own.flush();

  @override
  void abort([Object? exception, StackTrace? stack]) =>
      _own.abort(exception, stack);

  @override
  bool get persistentConnection => _own.persistentConnection;

  @override
  set persistentConnection(bool value) => _own.persistentConnection = value;

  @override
  bool get followRedirects => _own.followRedirects;

  @override
  set followRedirects(bool value) => _own.followRedirects = value;

  @override
  int get maxRedirects => _own.maxRedirects;

  @override
  set maxRedirects(int value) => _own.maxRedirects = value;

  @override
  int get contentLength => _own.contentLength;

  @override
  set contentLength(int value) => _own.contentLength = value;

  @override
  bool get bufferOutput => _own.bufferOutput;

  @override
  set bufferOutput(bool value) => _own.bufferOutput = value;

  @override
  Encoding get encoding => _own.encoding;

  @override
  set encoding(Encoding value) => _own.encoding = value;

  @override
  String get method => _own.method;

  @override
  Uri get uri => _own.uri;

  @override
  HttpHeaders get headers => _own.headers;

  @override
  List<Cookie> get cookies => _own.cookies;

  @override
  HttpConnectionInfo? get connectionInfo => _own.connectionInfo;
}

class _RecordedResponse extends Stream<List<int>>
    implements HttpClientResponse {
  _RecordedResponse(this._own, this._request);

  final HttpClientResponse _own;
  final RecordedRequest _request;

  @override
  StreamSubscription<List<int>> listen(
    void Function(List<int> event)? onData, {
    Function? onError,
    void Function()? onDone,
    bool? cancelOnError,
  }) {
    final exchange = _request._exchange..isReading = true;
    final body = StreamController<List<int>>(sync: true);
    final reading = _own.listen(
      (bytes) {
        exchange.read(bytes);
        body.add(bytes);
      },
      onError: (Object error, StackTrace stack) {
        exchange.failed(error);
        body.addError(error, stack);
      },
      onDone: () {
        exchange.hasEnded = true;
        body.close();
      },
    );
    if (!exchange.isStubbed) {
      cutWhenBlocked('${exchange.url}', body.done, method: 'GET', (why) {
        reading.cancel();
        if (body.isClosed) return false;
        exchange.failed(why.error);
        body
          ..addError(why.error)
          ..close();
        return true;
      });
    }
    body
      ..onPause = reading.pause
      ..onResume = reading.resume
      ..onCancel = () {
        exchange.isReading = false;
        return reading.cancel();
      };
    return body.stream.listen(
      onData,
      onError: onError,
      onDone: onDone,
      cancelOnError: cancelOnError,
    );
  }

  @override
  Future<HttpClientResponse> redirect(
      [String? method, Uri? url, bool? followLoops]) async {
    final isSeeOther =
        statusCode == HttpStatus.seeOther && _request.method == 'POST';
    method ??= isSeeOther ? 'GET' : _request.method;
    final to = _request.uri
        .resolveUri(url ?? Uri.parse(headers.value('location') ?? ''));
    // Only a request that may leave is left to `dart:io`, which copies its headers.
    await checkConnection('$to', method: method);
    return _own.redirect(method, url, followLoops);
  }

  @override
  Future<Socket> detachSocket() async {
    final socket = await _own.detachSocket();
    await _request._guardSocket(socket);
    return socket;
  }

  @override
  int get statusCode => _own.statusCode;

  @override
  String get reasonPhrase => _own.reasonPhrase;

  @override
  int get contentLength => _own.contentLength;

  @override
  HttpClientResponseCompressionState get compressionState =>
      _own.compressionState;

  @override
  bool get persistentConnection => _own.persistentConnection;

  @override
  bool get isRedirect => _own.isRedirect;

  @override
  List<RedirectInfo> get redirects => _own.redirects;

  @override
  HttpHeaders get headers => _own.headers;

  @override
  List<Cookie> get cookies => _own.cookies;

  @override
  X509Certificate? get certificate => _own.certificate;

  @override
  HttpConnectionInfo? get connectionInfo => _own.connectionInfo;
}
