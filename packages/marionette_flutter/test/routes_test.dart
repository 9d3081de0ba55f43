// What a page is called, and whose code a widget is.

import 'package:flutter/material.dart';
import 'package:flutter_test/flutter_test.dart';
import 'package:marionette_flutter/src/rules/screen.dart';
import 'package:marionette_flutter/src/tree/source.dart';

/// Has the fields of go_router's `RouteMatchList`.
class _MatchList {
  _MatchList(String path, this.fullPath, this.matches) : uri = Uri.parse(path);

  final Uri uri;
  final String fullPath;
  final List<Object> matches;
}

class _Match {}

class _Shell {
  _Shell(this.matches);

  final List<Object> matches;
}

class _Pushed {
  final matches = _MatchList('/tea/7?hot=1', '/tea/:id', [_Match()]);
}

class _Delegate extends RouterDelegate<Object> with ChangeNotifier {
  _Delegate(this.currentConfiguration);

  @override
  final Object currentConfiguration;

  @override
  Widget build(BuildContext context) => Navigator(
        pages: const [MaterialPage<void>(child: Text('Tea'))],
        onDidRemovePage: (_) {},
      );

  @override
  Future<bool> popRoute() async => false;

  @override
  Future<void> setNewRoutePath(Object configuration) async {}
}

void main() {
  void names(String description, List<Object> matches, List<String> expected) =>
      testWidgets(description, (tester) async {
        final delegate = _Delegate(_MatchList('/shop/2', '/shop/:n', matches));
        await tester.pumpWidget(MaterialApp.router(routerDelegate: delegate));
        final routes = Screen.read().routes;
        expect([routes.page, routes.pattern], expected);
      });

  const shop = ['/shop/2', '/shop/:n'], tea = ['/tea/7', '/tea/:id'];
  names('a router with no match yet has its address', [], shop);
  names(
      'a page in a shell has the address',
      [
        _Shell([_Match()])
      ],
      shop);
  names(
      'a pushed page has its own',
      [
        _Shell([_Match()]),
        _Pushed()
      ],
      tea);
  names(
      'a page pushed in nested shells has its own',
      [
        _Shell([
          _Shell([_Match(), _Pushed()])
        ])
      ],
      tea);

  test("the design libraries are Flutter's, wherever they lie", () {
    for (final file in [
      'file:///vendor/material_ui/lib/src/scaffold.dart',
      'file:///vendor/cupertino_ui-1.0.0/lib/src/button.dart',
      'package:material_ui/src/scaffold.dart',
    ]) {
      expect(Source.isAuthors(file), isFalse, reason: file);
    }
    expect(Source.isAuthors('file:///my_material_ui/lib/src/a.dart'), isTrue);
    expect(Source.isAuthors('file:///app/lib/material_ui/a.dart'), isTrue);
  });
}
