/// The `HttpClient` that the app gets.
library;

import 'dart:async';
import 'dart:io';

import '../../src/protocol/journal.dart';
import 'exchange.dart';
import 'forwarding_client.dart';
import 'gateway.dart';
import 'latency.dart';
import 'open_streams.dart';
import 'recording.dart';
import 'routing.dart';

typedef Connector = Future<ConnectionTask<Socket>> Function(
    Uri url, String? host, int? port);

final _routed = Object(), _handshake = Object();

/// Whether a socket is being opened for a request that has been let through.
bool get isInsideRequest => Zone.current[_routed] == true;

/// `dart:io`'s own client, whatever overrides are in force.
HttpClient plainClient([SecurityContext? context]) {
  final client = _Plain().createHttpClient(context);
  _ours[client] = true;
  return client;
}

final _ours = Expando<bool>();

bool isOurClient(HttpClient client) => _ours[client] != null;

class _Plain extends HttpOverrides {}

/// Tells a server that reads `dart:io`'s record what became of a request there.
void recordMatch(String method, Uri url, Route route) {
  if (recordsRequests) return;
  journal.add({
    'kind': 'match',
    'time': DateTime.now().microsecondsSinceEpoch,
    'method': method,
    'url': '$url',
    'stub': route is Answer || route is Fail,
  });
}

/// Leaves a request to the app's [own] client unless the set-up has a say in it.
class PhoneClient extends ForwardingClient {
  PhoneClient(super.own);

  /// A client for one WebSocket, of which [onExchange] hears with its route.
  PhoneClient.forWebSocket(super.own, void Function(Exchange, Route) onExchange)
      : _onWebSocket = onExchange;

  void Function(Exchange, Route)? _onWebSocket;
  final _opening = <Future<void>>{};
  final _gateways = <HttpClient>{};
  bool _isClosed = false;

  @override
  Future<HttpClientRequest> openUrl(String method, Uri url) {
    if (_isClosed) throw StateError('Client is closed');
    // It is no request, and must throw as it does on a phone.
    if (url.host.isEmpty) return own.openUrl(method, url);
    // An app's own client has one of ours inside, and a WebSocket one round it.
    if (Zone.current[_handshake] == url) return own.openUrl(method, url);
    final opened = _open(method.toUpperCase(), url.removeFragment());
    final ended = opened.then((_) {}, onError: (Object _) {});
    _opening.add(ended);
    ended.whenComplete(() => _opening.remove(ended));
    return opened.then((request) => request);
  }

  Future<HttpClientRequest> _open(String method, Uri url) async {
    final named = _onWebSocket == null ? url : asWebSocketUrl(url);
    final exchange = Exchange(method, named)..publish();
    try {
      await waitOutLatency(exchange);
      final route = await routeRequest(method, named);
      exchange.routed(route);
      _onWebSocket?.call(exchange, route);
      // Without the seam, the request must show in `dart:io`'s record.
      if (route is Fail && recordsRequests) await route.wait();
      final client = route is PassOn ? own : _viaGateway(route, exchange);
      final request = await (_onWebSocket == null
          ? client.openUrl(method, url)
          : runZoned(() => client.openUrl(method, url),
              zoneValues: {_handshake: url}));
      return RecordedRequest(request, exchange, (socket) async {
        if (route is! Answer) await _guard(socket, '$named');
      });
    } on Object catch (error) {
      exchange.failed(error);
      rethrow;
    }
  }

  /// A socket that the app takes over is a raw one, unless we hold its messages.
  Future<void> _guard(Socket socket, String url) async {
    final method = _onWebSocket == null ? null : 'GET';
    if (method == null && recordsRequests) {
      await checkConnection(url).onError((Object error, _) {
        socket.destroy();
        throw error;
      });
    }
    cutWhenBlocked(url, socket.done, destroying(socket), method: method);
  }

  HttpClient _viaGateway(Route first, Exchange exchange) {
    Route? known = first is NeedsBody ? null : first;
    final client = plainClient();
    _gateways.add(client);
    return client
      ..autoUncompress = autoUncompress
      ..connectionTimeout = connectionTimeout
      ..userAgent = userAgent
      ..findProxy = null
      ..connectionFactory = (url, _, __) async {
        final route = known;
        known = null; // A redirect is a request of its own.
        if (route is Fail) {
          recordMatch(exchange.method, url, route);
          return ConnectionTask.fromSocket(route.wait(), () {});
        }
        final socket = connectToGateway(
          url,
          route: route,
          onRouted: (method, url, route) {
            exchange.routed(route);
            recordMatch(method, url, route);
          },
          upstream: (method) => own.openUrl(method, url),
        );
        socket.done.whenComplete(() => _gateways.remove(client)).ignore();
        return ConnectionTask.fromSocket(Future.value(socket), socket.destroy);
      };
  }

  @override
  set connectionFactory(Connector? connect) =>
      own.connectionFactory = connect == null
          ? null
          : (url, host, port) => runZoned(() => connect(url, host, port),
              zoneValues: {_routed: true});

  /// A request that is still being routed was made before this.
  @override
  void close({bool force = false}) {
    _isClosed = true;
    if (force || _opening.isEmpty) {
      for (final client in [own, if (force) ..._gateways]) {
        client.close(force: force);
      }
    } else {
      Future.wait(_opening).then((_) => own.close());
    }
  }
}
