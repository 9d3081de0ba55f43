/// Cronet is part of Android. These classes replace their namesakes as the
/// seam's do, so that its requests go through the phone.
library;

import 'package:cronet_http/cronet_http.dart' as cronet;
import 'package:http/http.dart';
import 'package:http/io_client.dart';

void install() {}

abstract final class CronetEngine {
  static cronet.CronetEngine build({
    Object? cacheMode,
    Object? cacheMaxSize,
    Object? enableBrotli,
    Object? enableHttp2,
    Object? enablePublicKeyPinningBypassForLocalTrustAnchors,
    Object? enableQuic,
    Object? storagePath,
    String? userAgent,
    Object? quicHints,
  }) =>
      _Engine(userAgent);
}

abstract final class CronetClient {
  static cronet.CronetClient constructDefaultCronetEngine() => _Client(null);

  static cronet.CronetClient constructFromCronetEngine(
          cronet.CronetEngine engine,
          {bool closeEngine = false}) =>
      _Client((engine as _Engine)._userAgent);
}

class _Engine implements cronet.CronetEngine {
  _Engine(this._userAgent);

  final String? _userAgent;

  @override
  Null noSuchMethod(Invocation invocation) => null;
}

class _Client extends BaseClient implements cronet.CronetClient {
  _Client(this._userAgent);

  final String? _userAgent;
  final _inner = IOClient();

  @override
  Future<_Response> send(BaseRequest request) async {
    if (_userAgent != null) request.headers['user-agent'] ??= _userAgent;
    return _Response(await _inner.send(request));
  }

  @override
  void close() => _inner.close();
}

class _Response extends StreamedResponse
    implements cronet.CronetStreamedResponse {
  _Response(StreamedResponse real)
      : url = (real as BaseResponseWithUrl).url,
        super(real.stream, real.statusCode,
            contentLength: real.contentLength,
            request: real.request,
            headers: real.headers,
            isRedirect: real.isRedirect,
            reasonPhrase: real.reasonPhrase);

  @override
  final Uri url;

  @override
  String get negotiatedProtocol => 'http/1.1';

  @override
  int get receivedByteCount => contentLength ?? 0;

  @override
  bool get wasCached => false;

  @override
  Object? noSuchMethod(Invocation invocation) => super.noSuchMethod(invocation);
}
