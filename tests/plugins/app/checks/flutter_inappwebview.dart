import 'package:flutter_inappwebview/flutter_inappwebview.dart';

import '../support.dart';

final Checks checks = {
  '': () async {
    Uri? loaded;
    view.value = InAppWebView(
      initialUrlRequest: URLRequest(url: WebUri('https://example.com/login')),
      onWebViewCreated: (it) =>
          it.addJavaScriptHandler(handlerName: 'a', callback: (_) {}),
      onLoadStop: (_, url) => loaded = url,
      shouldOverrideUrlLoading: (_, action) async {
        if (action.request.url!.scheme == 'https')
          return NavigationActionPolicy.ALLOW;
        heard.value = 'redirected to ${action.request.url}';
        return NavigationActionPolicy.CANCEL;
      },
    );
    await until(() => loaded != null);
  },
};
