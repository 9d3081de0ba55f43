/// An HTTP server with no socket, so that `dart:io` itself parses what a client
/// sends to a stub.
library;

import 'dart:async';
import 'dart:io';
import 'dart:typed_data';

/// A connection whose request goes to [handler]. The client speaks plain HTTP
/// on it, whatever its URL's scheme, and gets any error that [handler] throws.
Socket connectTo(Future<void> Function(HttpRequest request) handler) {
  final (toClient, toServer) = (
    StreamController<Uint8List>(),
    StreamController<Uint8List>(),
  );
  HttpServer.listenOn(_Listener(_Pipe(toServer, toClient)))
    ..idleTimeout = null
    ..defaultResponseHeaders.clear()
    ..listen((request) async {
      try {
        await handler(request);
      } on Object catch (error) {
        if (toClient.isClosed) return;
        toClient
            .addError(error is IOException ? error : HttpException('$error'));
        await toServer.close();
      }
    }, onError: (Object _) {}); // The client has gone, and knows why.
  return _Pipe(toClient, toServer);
}

mixin _OnLoopback {
  InternetAddress get address => InternetAddress.loopbackIPv4;
  InternetAddress get remoteAddress => address;
  int get port => 0;
  int get remotePort => 0;

  @override
  dynamic noSuchMethod(Invocation invocation) => super.noSuchMethod(invocation);
}

class _Listener extends StreamView<Socket>
    with _OnLoopback
    implements ServerSocket {
  _Listener(Socket only)
      : super((StreamController<Socket>()..add(only)).stream);
}

/// One end of the connection.
class _Pipe extends StreamView<Uint8List> with _OnLoopback implements Socket {
  _Pipe(this._incoming, this._outgoing) : super(_incoming.stream);

  final StreamController<Uint8List> _incoming, _outgoing;
  final _closed = Completer<void>();

  @override
  void add(List<int> bytes) {
    if (!_outgoing.isClosed) _outgoing.add(Uint8List.fromList(bytes));
  }

  @override
  Future<void> addStream(Stream<List<int>> stream) => stream.forEach(add);

  @override
  Future<void> flush() async {}

  @override
  Future<void> close() async {
    _outgoing.close().ignore();
    if (!_closed.isCompleted) _closed.complete();
  }

  @override
  Future<void> get done => _closed.future;

  @override
  void destroy() {
    close();
    _incoming.close().ignore();
  }

  @override
  bool setOption(SocketOption option, bool enabled) => true;
}
