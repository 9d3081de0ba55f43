/// HTTP and WebSockets. `compiler/relink.dart` says how a class in
/// this folder replaces its namesake.
library;

import 'dart:async';
import 'dart:io' as io;

import '../network/client.dart';
import '../network/exchange.dart';
import '../network/routing.dart';
import '../network/web_socket.dart';

final _plainType = plainClient().runtimeType;

abstract final class HttpClient {
  /// A client of the app's own making has one of ours inside it.
  static io.HttpClient construct({io.SecurityContext? context}) {
    final client = io.HttpClient(context: context);
    return client.runtimeType == _plainType ? PhoneClient(client) : client;
  }
}

abstract class _Overrides extends io.HttpOverrides {
  @override
  io.HttpClient createHttpClient(io.SecurityContext? context) =>
      PhoneClient(super.createHttpClient(context));
}

abstract class HttpOverrides extends _Overrides {
  static R runZoned<R>(
    R Function() body, {
    io.HttpClient Function(io.SecurityContext?)? createHttpClient,
    String Function(Uri, Map<String, String>?)? findProxyFromEnvironment,
  }) =>
      io.HttpOverrides.runZoned(
        body,
        createHttpClient: createHttpClient ??
            io.HttpOverrides.current?.createHttpClient ??
            (context) => PhoneClient(plainClient(context)),
        findProxyFromEnvironment: findProxyFromEnvironment,
      );
}

abstract final class WebSocket {
  static Future<io.WebSocket> connect(
    String url, {
    Iterable<String>? protocols,
    Map<String, dynamic>? headers,
    io.CompressionOptions compression =
        io.CompressionOptions.compressionDefault,
    io.HttpClient? customClient,
    int? maxPayloadLength, // Not in older SDKs.
  }) async {
    late (Exchange, Route) routed;
    final given =
        customClient ?? (io.HttpClient()..userAgent = io.WebSocket.userAgent);
    final client = PhoneClient.forWebSocket(
      given is PhoneClient ? given.own : given,
      (exchange, route) => routed = (exchange, route),
    );
    final socket = await (Function.apply(io.WebSocket.connect, [
      url
    ], {
      #protocols: protocols,
      #headers: headers,
      #compression: compression,
      #customClient: client,
      if (maxPayloadLength != null) #maxPayloadLength: maxPayloadLength,
    }) as Future<io.WebSocket>);
    return PhoneWebSocket(socket, routed.$1, isReal: routed.$2 is! Answer);
  }
}
