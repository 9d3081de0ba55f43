/// Answers a request from a stub, or passes it on once that is ruled out.
library;

import 'dart:convert';
import 'dart:io';
import 'dart:typed_data';

import '../setup/stubs.dart';
import 'memory_server.dart';
import 'open_streams.dart';
import 'routing.dart';

/// A connection for one request to [url]. It is routed once its body is there,
/// unless its [route] is known. [onRouted] hears of that, and [upstream] opens
/// the request at the real server.
Socket connectToGateway(
  Uri url, {
  Route? route,
  required void Function(String method, Uri url, Route route) onRouted,
  required Future<HttpClientRequest> Function(String method) upstream,
}) =>
    connectTo((request) async {
      final isSocket = WebSocketTransformer.isUpgradeRequest(request);
      final named = isSocket ? asWebSocketUrl(url) : url;
      final body = BytesBuilder(copy: false);
      if (!isSocket) await request.forEach(body.add);
      final bytes = body.takeBytes();
      final chosen = route ??
          await routeRequest(
            request.method,
            named,
            body: utf8.decode(bytes, allowMalformed: true),
          );
      onRouted(request.method, url, chosen);
      // The next request must be routed anew.
      if (!isSocket) request.response.persistentConnection = false;
      switch (chosen) {
        case Fail():
          await chosen.wait();
        case Answer(:final stub):
          if (stub.delay > Duration.zero) {
            await Future<void>.delayed(stub.delay);
          }
          await (isSocket && stub.isForWebSockets
              ? _accept(request, '$named', stub)
              : _answer(request.response, '$named', stub));
        case PassOn() || NeedsBody():
          await _passOn(request, bytes, await upstream(request.method));
      }
    });

Uri asWebSocketUrl(Uri url) => Uri.parse(
      '$url'
          .replaceFirst('http', 'ws')
          .replaceFirst(RegExp(r':0(?=[/?]|$)'), ''),
    );

Future<void> _answer(
    HttpResponse response, String url, RequestStub stub) async {
  response.statusCode = stub.status;
  response.headers.removeAll('content-type');
  for (final (name, value) in stub.headers) {
    // `dart:io` sends only ASCII.
    response.headers.add(name, value.replaceAllMapped(_notAscii, _escaped));
  }
  if (stub.isEventStream && !stub.endsStream) {
    response
      ..bufferOutput = false
      ..add([...stub.body, if (stub.body.isEmpty) ...utf8.encode(':\n')]);
    return hearStubs(url, response.done, (later) => response.add(later.body));
  }
  final hasBody = stub.status != 204 && stub.status != 304;
  response.contentLength = hasBody ? stub.body.length : 0;
  if (hasBody) response.add(stub.body);
  await response.close();
}

final _notAscii = RegExp(r'[^\x00-\x7e]+');

String _escaped(Match text) => Uri.encodeComponent(text[0]!);

Future<void> _accept(HttpRequest request, String url, RequestStub stub) async {
  final socket = await WebSocketTransformer.upgrade(
    request,
    protocolSelector: (offered) => offered.firstWhere(
      (protocol) => stub.headers.contains(('sec-websocket-protocol', protocol)),
      orElse: () => offered.first,
    ),
  );
  var heard = 0;
  void sendDue() {
    for (final message in stub.messages.where((it) => it.after == heard)) {
      socket.add(message.data);
    }
    heard++;
  }

  if (stub.body.isNotEmpty) socket.add(messageOf(stub));
  sendDue();
  final ended = socket.forEach((_) => sendDue());
  hearStubs(url, ended, (later) => socket.add(messageOf(later)));
}

Future<void> _passOn(
    HttpRequest from, List<int> body, HttpClientRequest to) async {
  to.followRedirects = false;
  to.headers.clear();
  _copy(from.headers, to.headers);
  if (body.isNotEmpty) (to..contentLength = body.length).add(body);
  final (real, response) = (await to.close(), from.response);
  response
    ..statusCode = real.statusCode
    ..reasonPhrase = real.reasonPhrase
    ..bufferOutput = false
    ..headers.removeAll('content-type');
  _copy(real.headers, response.headers);
  if (real.statusCode == HttpStatus.switchingProtocols) {
    final (ours, theirs) =
        (await response.detachSocket(), await real.detachSocket());
    await Future.wait([
      theirs.cast<List<int>>().pipe(ours),
      ours.cast<List<int>>().pipe(theirs),
    ]);
    return;
  }
  if (real.compressionState ==
      HttpClientResponseCompressionState.decompressed) {
    response.headers.removeAll('content-encoding');
  } else {
    response.contentLength = real.contentLength;
  }
  response.persistentConnection = false;
  await real.pipe(response);
}

/// Each side frames its own body.
void _copy(HttpHeaders from, HttpHeaders to) => from.forEach((name, values) {
      if (name == 'content-length' || name == 'transfer-encoding') return;
      to.set(name, name == 'connection' ? values.join(', ') : values);
    });
