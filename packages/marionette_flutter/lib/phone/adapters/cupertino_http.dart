/// URLSession is part of iOS. These classes replace their namesakes as the
/// seam's do, so that its requests go through the phone.
library;

import 'package:cupertino_http/cupertino_http.dart' as cupertino;
import 'package:http/http.dart';
import 'package:http/io_client.dart';

void install() {}

abstract final class CupertinoClient {
  static cupertino.CupertinoClient constructDefaultSessionConfiguration() =>
      _Client(_Configuration());

  static cupertino.CupertinoClient constructFromSessionConfiguration(
          cupertino.URLSessionConfiguration configuration) =>
      _Client(configuration);
}

abstract final class URLSessionConfiguration {
  static cupertino.URLSessionConfiguration
      constructDefaultSessionConfiguration() => _Configuration();

  static cupertino.URLSessionConfiguration
      constructEphemeralSessionConfiguration() => _Configuration();

  static cupertino.URLSessionConfiguration constructBackgroundSession(
          String identifier) =>
      _Configuration();
}

abstract final class URLCache {
  static cupertino.URLCache? get sharedURLCache => _Cache();

  static cupertino.URLCache constructWithCapacity(
          {int memoryCapacity = 0, int diskCapacity = 0, Uri? directory}) =>
      _Cache();
}

class _Cache implements cupertino.URLCache {
  @override
  Null noSuchMethod(Invocation invocation) => null;
}

/// Only its headers have an effect.
class _Configuration implements cupertino.URLSessionConfiguration {
  @override
  Map<String, String>? httpAdditionalHeaders;

  @override
  Null noSuchMethod(Invocation invocation) => null;
}

class _Client extends BaseClient implements cupertino.CupertinoClient {
  _Client(this._configuration);

  final cupertino.URLSessionConfiguration _configuration;
  final _inner = IOClient();

  @override
  Future<StreamedResponse> send(BaseRequest request) {
    _configuration.httpAdditionalHeaders
        ?.forEach((name, value) => request.headers[name] ??= value);
    return _inner.send(request);
  }

  @override
  void close() => _inner.close();
}
