import '../../src/protocol/json.dart';
import '../channels/plugin.dart';
import '../conditions.dart';

/// A store that has every product, at 0.99 unless one is added, and a person who
/// always pays. Our adapter puts the package on this channel.
Plugin inAppPurchase(PluginHost host) {
  late final products = host.storage.store('store_products');
  late final owned = host.storage.store('store_purchases');
  late final counts = host.storage.store('store');
  Json purchase(String product, {required bool isKept}) {
    final count = counts['purchases'] = (counts['purchases'] as int? ?? 0) + 1;
    final it = {
      'id': 'simulated-$count',
      'product': product,
      'time': Conditions.current.now.millisecondsSinceEpoch,
    };
    if (isKept) owned[product] = it;
    return it;
  }

  String idOf(Json event) =>
      event['id'] as String? ??
      (throw const BadEvent("it needs the product's id"));

  return Plugin(
    'in_app_purchase',
    channels: ['marionette/in_app_purchase'],
    methods: {
      'isAvailable': (_) => true,
      'countryCode': (_) => 'US',
      'queryProductDetails': (ids) => [
            for (final id in ids as List)
              {
                'id': id,
                'title': id,
                'description': 'Simulated',
                'price': 0.99,
                'currency': 'USD',
                ...?products['$id'] as Map?,
              },
          ],
      'buy': (args) => Left('bought', '${args['id']}',
          purchase('${args['id']}', isKept: args['isConsumed'] != true)),
      'consume': (id) {
        owned.removeAll(['$id']);
        return null;
      },
      'restorePurchases': (_) => [for (final id in owned.keys) owned[id]],
      'completePurchase': (_) => null,
    },
    events: {
      'addProduct': (event) {
        event.requireFields({
          for (final name in ['id', 'title', 'description', 'currency'])
            name: String,
          'price': num,
        });
        products[idOf(event)] = event;
      },
      'own': (event) =>
          purchase(idOf(event..requireFields({'id': String})), isKept: true),
    },
  );
}
