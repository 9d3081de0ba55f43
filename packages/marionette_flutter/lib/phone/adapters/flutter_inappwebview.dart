import 'dart:async';

import 'package:flutter/services.dart';
import 'package:flutter/widgets.dart';
import 'package:flutter_inappwebview_platform_interface/flutter_inappwebview_platform_interface.dart';
import 'package:plugin_platform_interface/plugin_platform_interface.dart';

import '../placeholder.dart';

void install() => InAppWebViewPlatform.instance = _WebViews();

class _WebViews extends InAppWebViewPlatform {
  @override
  PlatformInAppWebViewWidget createPlatformInAppWebViewWidget(params) =>
      _View(params);

  @override
  PlatformInAppWebViewController createPlatformInAppWebViewControllerStatic() =>
      _Controller(null);

  @override
  PlatformPullToRefreshController createPlatformPullToRefreshController(_) =>
      _PullToRefresh();
}

/// Takes every setting, and does nothing with it.
class _Inert with MockPlatformInterfaceMixin {
  static final _setting = RegExp(
      '"(set|add|remove|clear|scroll|begin|end|stop|pause|resume|dispose)');

  @override
  dynamic noSuchMethod(Invocation call) =>
      _setting.hasMatch('${call.memberName}')
          ? Future<Null>.value()
          : super.noSuchMethod(call);
}

class _PullToRefresh extends _Inert
    implements PlatformPullToRefreshController {}

/// No script is run. Nobody serves this channel, so the reply names the call,
/// and a stub can answer it.
const _channel = OptionalMethodChannel('marionette/flutter_inappwebview');

/// Loads nothing, but says that it has, so that the app's spinner goes.
class _Controller extends _Inert implements PlatformInAppWebViewController {
  _Controller(this._view);

  final PlatformInAppWebViewWidgetCreationParams? _view;
  final page = ValueNotifier<WebUri?>(null);
  late final forApp = _view!.controllerFromPlatform!(this);

  Future<void> show(WebUri? url) async {
    if (url == null) return;
    _channel.setMethodCallHandler(_navigate);
    Timer.run(() {
      page.value = url;
      _view?.onLoadStart?.call(forApp, url);
      _view?.onUpdateVisitedHistory?.call(forApp, url, false);
      _view?.onProgressChanged?.call(forApp, 100);
      _view?.onLoadStop?.call(forApp, url);
    });
  }

  /// The page goes to a URL, as by a link or a redirect, unless the app objects.
  Future<void> _navigate(MethodCall call) async {
    if (call.method != 'navigate') throw MissingPluginException();
    final url = WebUri('${call.arguments}');
    final policy = await _view?.shouldOverrideUrlLoading?.call(forApp,
        NavigationAction(isForMainFrame: true, request: URLRequest(url: url)));
    if (policy != NavigationActionPolicy.CANCEL) await show(url);
  }

  /// Parameters change between versions, so these are taken by name.
  @override
  dynamic noSuchMethod(Invocation call) => switch (call.memberName) {
        #loadUrl => show(call.namedArguments[#urlRequest].url),
        #loadFile => show(WebUri(call.namedArguments[#assetFilePath])),
        #loadData => show(WebUri('about:blank')),
        #reload => show(page.value),
        #getUrl => Future<WebUri?>.value(page.value),
        #getTitle => Future<Null>.value(),
        #canGoBack || #canGoForward || #isLoading => Future.value(false),
        #evaluateJavascript => _channel.invokeMethod<Object>(
            'evaluateJavascript', call.namedArguments[#source]),
        #removeJavaScriptHandler => null,
        _ => super.noSuchMethod(call),
      };
}

class _View extends PlatformInAppWebViewWidget {
  _View(super.params) : super.implementation();

  @override
  Widget build(BuildContext context) => _Page(params);

  @override
  T controllerFromPlatform<T>(controller) =>
      params.controllerFromPlatform!(controller) as T;

  @override
  void dispose() {}
}

class _Page extends StatefulWidget {
  const _Page(this.params);

  final PlatformInAppWebViewWidgetCreationParams params;

  @override
  State<_Page> createState() => _PageState();
}

class _PageState extends State<_Page> {
  late final _controller = _Controller(widget.params);

  @override
  void initState() {
    super.initState();
    final params = widget.params;
    WidgetsBinding.instance.addPostFrameCallback((_) {
      _controller.show(params.initialUrlRequest?.url ??
          WebUri(params.initialFile ?? 'about:blank'));
      params.onWebViewCreated?.call(_controller.forApp);
    });
  }

  @override
  Widget build(BuildContext context) => ValueListenableBuilder(
        valueListenable: _controller.page,
        builder: (context, url, child) =>
            SimulatedView('Web view', detail: url?.toString()),
      );
}
