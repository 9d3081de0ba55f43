/// Raw and secure sockets, and the names of hosts.
library;

import 'dart:io' as io;

import '../network/client.dart';
import '../network/open_streams.dart';

abstract final class InternetAddress {
  /// Apps look a name up to learn whether they are online. It is a read.
  static Future<List<io.InternetAddress>> lookup(
    String host, {
    io.InternetAddressType type = io.InternetAddressType.any,
  }) async {
    final failure = isInsideRequest ? null : await lookupFailure(host);
    // A replay is online without a network. This address is reserved for examples.
    if (failure?.reason == 'unrecorded') {
      return [io.InternetAddress('192.0.2.1')];
    }
    await failure?.wait();
    return io.InternetAddress.lookup(host, type: type);
  }
}

String _urlOf(String scheme, Object? host, int port) =>
    '$scheme://${host is io.InternetAddress ? host.host : host}:$port';

/// Opens a raw socket, if that is let through, and cuts it when it no longer is.
Future<T> _open<T>(String url, Future<T> Function() open) async {
  if (isInsideRequest) return open();
  await checkConnection(url);
  final Object? opened = await open();
  final socket =
      opened is io.ConnectionTask ? opened.socket : Future.value(opened);
  socket.then((socket) {
    if (socket is io.Socket) {
      return cutWhenBlocked(url, socket.done, destroying(socket));
    }
    // The raw kinds do not tell of their end, so they are not kept alive.
    final weak = WeakReference<Object>(socket as Object);
    cutWhenBlocked(url, null, (_) => _close(weak.target));
  }).ignore();
  return opened as T;
}

bool _close(Object? raw) {
  try {
    if (raw is io.RawSocket) raw.remotePort;
  } on io.SocketException {
    return false;
  }
  (raw as dynamic)?.close();
  return raw != null;
}

abstract final class RawDatagramSocket {
  static Future<io.RawDatagramSocket> bind(Object? host, int port,
          {bool reuseAddress = true, bool reusePort = false, int ttl = 1}) =>
      _open(
          _urlOf('udp', host, port),
          () => io.RawDatagramSocket.bind(host, port,
              reuseAddress: reuseAddress, reusePort: reusePort, ttl: ttl));
}

abstract final class RawSynchronousSocket {
  static io.RawSynchronousSocket connectSync(Object? host, int port) {
    checkConnectionNow(_urlOf('tcp', host, port));
    return io.RawSynchronousSocket.connectSync(host, port);
  }
}

abstract final class Socket {
  static Future<io.Socket> connect(Object? host, int port,
          {Object? sourceAddress, int sourcePort = 0, Duration? timeout}) =>
      _open(
          _urlOf('tcp', host, port),
          () => io.Socket.connect(host, port,
              sourceAddress: sourceAddress,
              sourcePort: sourcePort,
              timeout: timeout));

  static Future<io.ConnectionTask<io.Socket>> startConnect(
          Object? host, int port,
          {Object? sourceAddress, int sourcePort = 0}) =>
      _open(
          _urlOf('tcp', host, port),
          () => io.Socket.startConnect(host, port,
              sourceAddress: sourceAddress, sourcePort: sourcePort));
}

abstract final class RawSocket {
  static Future<io.RawSocket> connect(Object? host, int port,
          {Object? sourceAddress, int sourcePort = 0, Duration? timeout}) =>
      _open(
          _urlOf('tcp', host, port),
          () => io.RawSocket.connect(host, port,
              sourceAddress: sourceAddress,
              sourcePort: sourcePort,
              timeout: timeout));

  static Future<io.ConnectionTask<io.RawSocket>> startConnect(
          Object? host, int port,
          {Object? sourceAddress, int sourcePort = 0}) =>
      _open(
          _urlOf('tcp', host, port),
          () => io.RawSocket.startConnect(host, port,
              sourceAddress: sourceAddress, sourcePort: sourcePort));
}

abstract final class SecureSocket {
  static Future<io.SecureSocket> connect(Object? host, int port,
          {io.SecurityContext? context,
          bool Function(io.X509Certificate)? onBadCertificate,
          void Function(String)? keyLog,
          List<String>? supportedProtocols,
          Duration? timeout}) =>
      _open(
          _urlOf('tls', host, port),
          () => io.SecureSocket.connect(host, port,
              context: context,
              onBadCertificate: onBadCertificate,
              keyLog: keyLog,
              supportedProtocols: supportedProtocols,
              timeout: timeout));

  static Future<io.ConnectionTask<io.SecureSocket>> startConnect(
          Object? host, int port,
          {io.SecurityContext? context,
          bool Function(io.X509Certificate)? onBadCertificate,
          void Function(String)? keyLog,
          List<String>? supportedProtocols}) =>
      _open(
          _urlOf('tls', host, port),
          () => io.SecureSocket.startConnect(host, port,
              context: context,
              onBadCertificate: onBadCertificate,
              keyLog: keyLog,
              supportedProtocols: supportedProtocols));

  /// The plain socket is given up for this one.
  static Future<io.SecureSocket> secure(io.Socket socket,
          {Object? host,
          io.SecurityContext? context,
          bool Function(io.X509Certificate)? onBadCertificate,
          void Function(String)? keyLog,
          List<String>? supportedProtocols}) =>
      _open(
          _urlOf('tls', host ?? socket.remoteAddress, socket.remotePort),
          () => io.SecureSocket.secure(socket,
              host: host,
              context: context,
              onBadCertificate: onBadCertificate,
              keyLog: keyLog,
              supportedProtocols: supportedProtocols));
}

abstract final class RawSecureSocket {
  static Future<io.RawSecureSocket> connect(Object? host, int port,
          {io.SecurityContext? context,
          bool Function(io.X509Certificate)? onBadCertificate,
          void Function(String)? keyLog,
          List<String>? supportedProtocols,
          Duration? timeout}) =>
      _open(
          _urlOf('tls', host, port),
          () => io.RawSecureSocket.connect(host, port,
              context: context,
              onBadCertificate: onBadCertificate,
              keyLog: keyLog,
              supportedProtocols: supportedProtocols,
              timeout: timeout));

  static Future<io.ConnectionTask<io.RawSecureSocket>> startConnect(
          Object? host, int port,
          {io.SecurityContext? context,
          bool Function(io.X509Certificate)? onBadCertificate,
          void Function(String)? keyLog,
          List<String>? supportedProtocols}) =>
      _open(
          _urlOf('tls', host, port),
          () => io.RawSecureSocket.startConnect(host, port,
              context: context,
              onBadCertificate: onBadCertificate,
              keyLog: keyLog,
              supportedProtocols: supportedProtocols));
}
