import 'dart:io';

/// Passes settings on to the app's [own] client, and requests to [openUrl].
abstract class ForwardingClient implements HttpClient {
  ForwardingClient(this.own);

  final HttpClient own;

  @override
  Future<HttpClientRequest> open(
    String method,
    String host,
    int port,
    String path,
  ) =>
      openUrl(
        method,
        Uri(
          scheme: 'http',
          host: host,
          port: port,
        ).resolveUri(Uri.parse(path.startsWith('/') ? '/.$path' : path)),
      );

  @override
  Future<HttpClientRequest> get(String host, int port, String path) =>
      open('get', host, port, path);

  @override
  Future<HttpClientRequest> getUrl(Uri url) => openUrl('get', url);

  @override
  Future<HttpClientRequest> post(String host, int port, String path) =>
      open('post', host, port, path);

  @override
  Future<HttpClientRequest> postUrl(Uri url) => openUrl('post', url);

  @override
  Future<HttpClientRequest> put(String host, int port, String path) =>
      open('put', host, port, path);

  @override
  Future<HttpClientRequest> putUrl(Uri url) => openUrl('put', url);

  @override
  Future<HttpClientRequest> delete(String host, int port, String path) =>
      open('delete', host, port, path);

  @override
  Future<HttpClientRequest> deleteUrl(Uri url) => openUrl('delete', url);

  @override
  Future<HttpClientRequest> patch(String host, int port, String path) =>
      open('patch', host, port, path);

  @override
  Future<HttpClientRequest> patchUrl(Uri url) => openUrl('patch', url);

  @override
  Future<HttpClientRequest> head(String host, int port, String path) =>
      open('head', host, port, path);

  @override
  Future<HttpClientRequest> headUrl(Uri url) => openUrl('head', url);

  @override
  Duration get idleTimeout => own.idleTimeout;

  @override
  set idleTimeout(Duration value) => own.idleTimeout = value;

  @override
  Duration? get connectionTimeout => own.connectionTimeout;

  @override
  set connectionTimeout(Duration? value) => own.connectionTimeout = value;

  @override
  int? get maxConnectionsPerHost => own.maxConnectionsPerHost;

  @override
  set maxConnectionsPerHost(int? value) => own.maxConnectionsPerHost = value;

  @override
  bool get autoUncompress => own.autoUncompress;

  @override
  set autoUncompress(bool value) => own.autoUncompress = value;

  @override
  String? get userAgent => own.userAgent;

  @override
  set userAgent(String? value) => own.userAgent = value;

  @override
  set authenticate(Future<bool> Function(Uri, String, String?)? value) =>
      own.authenticate = value;

  @override
  set authenticateProxy(
    Future<bool> Function(String, int, String, String?)? value,
  ) =>
      own.authenticateProxy = value;

  @override
  set badCertificateCallback(
    bool Function(X509Certificate, String, int)? value,
  ) =>
      own.badCertificateCallback = value;

  @override
  set findProxy(String Function(Uri)? value) => own.findProxy = value;

  @override
  set keyLog(void Function(String)? value) => own.keyLog = value;

  @override
  void addCredentials(
    Uri url,
    String realm,
    HttpClientCredentials credentials,
  ) =>
      own.addCredentials(url, realm, credentials);

  @override
  void addProxyCredentials(
    String host,
    int port,
    String realm,
    HttpClientCredentials credentials,
  ) =>
      own.addProxyCredentials(host, port, realm, credentials);
}
