import 'package:flutter/widgets.dart';
import 'package:marionette_flutter/marionette_flutter.dart';

import 'shop.dart';

/// Short cuts for an agent. Each becomes an MCP tool of its own.
void registerAgentActions(Shop shop, GlobalKey<NavigatorState> navigator) {
  registerMarionetteExtension(
    name: 'appNavigation.goToPage',
    description: 'Opens a page of the shop, without signing in.',
    inputSchema: const ExtensionInputSchema(
      properties: {
        'page': ExtensionParam.string(
          enumValues: ['sign-in', 'shop', 'basket', 'checkout'],
        ),
      },
      required: ['page'],
    ),
    callback: (params) async {
      final route = '/${params['page']}';
      navigator.currentState!.pushNamedAndRemoveUntil(route, (_) => false);
      return MarionetteExtensionResult.success({'route': route});
    },
  );

  registerMarionetteExtension(
    name: 'basket.add',
    description: 'Puts a product in the basket.',
    inputSchema: const ExtensionInputSchema(
      properties: {
        'product': ExtensionParam.string(description: 'Its name, such as Tea'),
        'quantity': ExtensionParam.integer(
          minimum: 1,
          maximum: 20,
          defaultValue: 1,
        ),
      },
      required: ['product'],
    ),
    callback: (params) async {
      final name = params['product'];
      final product = catalogue.where((p) => p.name == name).firstOrNull;
      if (product == null) {
        return MarionetteExtensionResult.invalidParams('No product "$name".');
      }
      shop.add(product, int.parse(params['quantity']!));
      return MarionetteExtensionResult.success({'items': shop.itemCount});
    },
  );
}
