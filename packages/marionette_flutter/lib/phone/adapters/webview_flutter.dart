import 'dart:async';

import 'package:flutter/services.dart';
import 'package:flutter/widgets.dart';
import 'package:plugin_platform_interface/plugin_platform_interface.dart';
import 'package:webview_flutter_platform_interface/webview_flutter_platform_interface.dart';

import '../placeholder.dart';

void install() => WebViewPlatform.instance = _WebViews();

class _WebViews extends WebViewPlatform {
  @override
  PlatformWebViewController createPlatformWebViewController(params) =>
      _Controller(params);

  @override
  PlatformNavigationDelegate createPlatformNavigationDelegate(_) => _Delegate();

  @override
  PlatformWebViewCookieManager createPlatformCookieManager(_) => _Cookies();

  @override
  PlatformWebViewWidget createPlatformWebViewWidget(params) => _View(params);
}

/// Takes every setting, and does nothing with it.
class _Inert with MockPlatformInterfaceMixin {
  static final _setting = RegExp('"(set|enable|add|remove|clear|scroll)');

  @override
  dynamic noSuchMethod(Invocation call) =>
      _setting.hasMatch('${call.memberName}')
          ? Future<Null>.value()
          : super.noSuchMethod(call);
}

/// Loads nothing, but says that it has, so that the app's spinner goes.
class _Controller extends _Inert implements PlatformWebViewController {
  _Controller(this.params);

  @override
  final PlatformWebViewControllerCreationParams params;
  final page = ValueNotifier<String?>(null);
  _Delegate? _delegate;

  String? _url;

  final _behind = <String>[], _ahead = <String>[];

  /// The newest view, to which `stub_plugin` sends a page's navigation.
  static _Controller? _newest;

  /// The page goes to [url], as by a link or a redirect, unless the app objects.
  static Future<void> _navigate(MethodCall call) async {
    final (view, url) = (_newest!, '${call.arguments}');
    if (call.method != 'navigate') throw MissingPluginException();
    final decision = await view._delegate?.onRequest
        ?.call(NavigationRequest(url: url, isMainFrame: true));
    if (decision != NavigationDecision.prevent) await view._show(url);
  }

  Future<void> _show(String url) {
    _newest = this;
    _scripts.setMethodCallHandler(_navigate);
    _behind.addAll([_url].nonNulls.where((old) => old != url));
    if (url != _url) _ahead.clear();
    return _arrive(url);
  }

  Future<void> _step(List<String> from, List<String> to) async {
    if (from.isEmpty) return;
    to.add(_url!);
    await _arrive(from.removeLast());
  }

  @override
  Future<void> goBack() => _step(_behind, _ahead);

  @override
  Future<void> goForward() => _step(_ahead, _behind);

  Future<void> _arrive(String url) async {
    _url = url;
    Timer.run(() {
      if (url != page.value) _delegate?.onUrl?.call(UrlChange(url: url));
      page.value = url;
      _delegate?.onStarted?.call(url);
      _delegate?.onProgress?.call(100);
      _delegate?.onFinished?.call(url);
    });
  }

  @override
  Future<void> loadRequest(LoadRequestParams params) => _show('${params.uri}');

  @override
  Future<void> loadHtmlString(String html, {String? baseUrl}) =>
      _show(baseUrl ?? 'about:blank');

  @override
  Future<void> loadFlutterAsset(String key) => _show(key);

  @override
  Future<void> loadFile(String path) => _show('${Uri.file(path)}');

  @override
  Future<void> reload() async {
    if (_url case final url?) await _show(url);
  }

  @override
  Future<void> setPlatformNavigationDelegate(handler) async =>
      _delegate = handler as _Delegate;

  @override
  Future<String?> currentUrl() async => _url;

  @override
  Future<bool> canGoBack() async => _behind.isNotEmpty;

  @override
  Future<bool> canGoForward() async => _ahead.isNotEmpty;

  @override
  Future<Offset> getScrollPosition() async => Offset.zero;

  @override
  Future<String?> getTitle() async => null;

  @override
  Future<String?> getUserAgent() async => null;

  /// No script is run. Nobody serves this channel, so the reply names the call,
  /// and a stub can answer it.
  static const _scripts = OptionalMethodChannel('marionette/webview_flutter');

  @override
  Future<void> runJavaScript(String script) =>
      _scripts.invokeMethod('runJavaScript', script);

  @override
  Future<Object> runJavaScriptReturningResult(String script) async =>
      await _scripts.invokeMethod<Object>(
        'runJavaScriptReturningResult',
        script,
      ) ??
      (throw UnsupportedError('A simulated web view runs no JavaScript.'));

  /// Not in every version of the plugin.
  @override
  dynamic noSuchMethod(Invocation call) =>
      call.memberName == #supportsSetScrollBarsEnabled
          ? false
          : super.noSuchMethod(call);
}

class _Delegate extends _Inert implements PlatformNavigationDelegate {
  PageEventCallback? onStarted, onFinished;
  ProgressCallback? onProgress;
  UrlChangeCallback? onUrl;
  NavigationRequestCallback? onRequest;

  @override
  Future<void> setOnNavigationRequest(callback) async => onRequest = callback;

  @override
  Future<void> setOnUrlChange(callback) async => onUrl = callback;

  @override
  Future<void> setOnPageStarted(callback) async => onStarted = callback;

  @override
  Future<void> setOnPageFinished(callback) async => onFinished = callback;

  @override
  Future<void> setOnProgress(callback) async => onProgress = callback;
}

class _Cookies extends _Inert implements PlatformWebViewCookieManager {
  /// All managers share them.
  static final _jar = <(String, String, String), WebViewCookie>{};

  @override
  Future<void> setCookie(WebViewCookie cookie) async =>
      _jar[(cookie.domain, cookie.path, cookie.name)] = cookie;

  @override
  Future<List<WebViewCookie>> getCookies(Uri url) async => [
        for (final cookie in _jar.values)
          if ('.${url.host}'.endsWith(
            cookie.domain.startsWith('.') ? cookie.domain : '.${cookie.domain}',
          ))
            cookie,
      ];

  @override
  Future<bool> clearCookies() async {
    final hadSome = _jar.isNotEmpty;
    _jar.clear();
    return hadSome;
  }
}

class _View extends PlatformWebViewWidget {
  _View(super.params) : super.implementation();

  @override
  Widget build(BuildContext context) => ValueListenableBuilder(
        valueListenable: (params.controller as _Controller).page,
        builder: (context, url, child) => SimulatedView(
          'Web view',
          // A file's folder differs from one launch to the next.
          detail: url != null && url.startsWith('file:')
              ? url.split('/').last
              : url,
        ),
      );
}
