import 'package:webview_flutter/webview_flutter.dart';

import '../support.dart';

final Checks checks = {
  '': () async {
    String? loaded;
    final controller = WebViewController();
    await controller.setNavigationDelegate(
      NavigationDelegate(
        onPageFinished: (url) => loaded = url,
        onNavigationRequest: (request) {
          if (request.url.startsWith('https'))
            return NavigationDecision.navigate;
          heard.value = 'redirected to ${request.url}';
          return NavigationDecision.prevent;
        },
      ),
    );
    await controller.loadRequest(Uri.parse('https://example.com/login'));
    view.value = WebViewWidget(controller: controller);
    await until(() => loaded != null);
  },
};
