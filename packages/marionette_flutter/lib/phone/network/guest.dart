/// Puts the stubs in the way of an app that has no seam: one that we did not
/// launch, one on a device, or one under `flutter test`.
library;

import 'dart:async';
import 'dart:io';

import '../setup/setup.dart';
import 'client.dart';
import 'gateway.dart';
import 'routing.dart';

/// Clients that need no adopting.
final _covered = Expando<bool>();

HttpOverrides? get _global => Zone.root.run(() => HttpOverrides.current);

/// Covers the clients that are made from now on, until the app replaces
/// `HttpOverrides.global`.
void coverNewClients() {
  final current = _global;
  if (current is! _Overrides) HttpOverrides.global = _Overrides(() => current);
}

/// Covers the clients that [body] makes, whatever the app makes global.
R coverZone<R>(R Function() body) =>
    HttpOverrides.runWithHttpOverrides(body, _Overrides(() => _global));

/// Invoked by the server for each client that it finds in the heap, with its
/// private settings, which its real connections keep. Returns whether it was new.
@pragma('vm:entry-point')
bool adopt(
  HttpClient client,
  SecurityContext? context,
  bool Function(X509Certificate, String, int)? accepts,
  String Function(Uri)? findProxy,
  Connector? connector,
) {
  if (_covered[client] != null || isOurClient(client)) return false;
  _covered[client] = true;
  Future<ConnectionTask<Socket>> real(Uri url, String? host, int? port) =>
      connector?.call(url, host, port) ??
      (host == null && url.isScheme('https')
          ? SecureSocket.startConnect(
              url.host,
              url.port == 0 ? 443 : url.port,
              context: context,
              onBadCertificate: (it) =>
                  accepts?.call(it, url.host, url.port) ?? false,
            )
          : Socket.startConnect(
              host ?? url.host, port ?? (url.port == 0 ? 80 : url.port)));
  bool isOurs(Uri url) =>
      isStrict ||
      (likelyStubFor(url) ?? likelyStubFor(asWebSocketUrl(url))) != null;

  client
    ..idleTimeout = Duration.zero
    ..findProxy =
        ((url) => isOurs(url) ? 'DIRECT' : findProxy?.call(url) ?? 'DIRECT')
    ..connectionFactory = (url, host, port) async {
      if (host != null || setup.requests.isEmpty) return real(url, host, port);
      // A connection learns its method only once it is open. So it can fail to
      // open only for a stub that takes all methods, or for want of a server.
      final likely = likelyStubFor(url);
      if (likely != null && likely.fail != null && likely.method == null) {
        final failure = Fail.as(setup.use(likely));
        recordMatch('*', url, failure);
        return ConnectionTask.fromSocket(failure.wait(), () {});
      }
      final task = isOurs(url) ? null : await real(url, null, null);
      Socket gateway(Object? _) => connectToGateway(
            url,
            onRouted: recordMatch,
            upstream: (method) {
              final upstream = plainClient()
                ..autoUncompress = false
                ..idleTimeout = Duration.zero
                ..findProxy = null
                ..connectionFactory =
                    (_, __, ___) async => task ?? await real(url, null, null);
              return upstream.openUrl(method, url);
            },
          );
      return ConnectionTask.fromSocket(
        Future<Object?>.value(task?.socket).then(gateway),
        () => task?.cancel(),
      );
    };
  return true;
}

class _Overrides extends HttpOverrides {
  _Overrides(this._apps);

  final HttpOverrides? Function() _apps;
  bool _isInside = false;

  /// The app's overrides may pass the call on to those that they replaced.
  T _ask<T>(T Function(HttpOverrides overrides) call) {
    if (_isInside) return call(_Plain());
    _isInside = true;
    try {
      return call(_apps() ?? _Plain());
    } finally {
      _isInside = false;
    }
  }

  @override
  HttpClient createHttpClient(SecurityContext? context) {
    final own = _ask((it) => it.createHttpClient(context));
    _covered[own] = true;
    return own is PhoneClient ? own : PhoneClient(own);
  }

  @override
  String findProxyFromEnvironment(Uri url, Map<String, String>? environment) =>
      _ask((it) => it.findProxyFromEnvironment(url, environment));
}

class _Plain extends HttpOverrides {}
