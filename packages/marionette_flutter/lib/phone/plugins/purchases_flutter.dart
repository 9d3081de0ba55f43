import '../channels/plugin.dart';
import '../conditions.dart';

const _anonymous = r'$RCAnonymousID:simulated';

/// RevenueCat, for a customer who has bought nothing and is offered nothing.
Plugin revenueCat(PluginHost host) {
  late final store = host.storage.store('purchases_flutter');
  var isConfigured = false;
  String user() => store['user'] as String? ?? _anonymous;
  Map<String, Object?> customer([Object? _]) {
    final now = Conditions.current.now.toUtc().toIso8601String();
    const none = <String, Object>{};
    return {
      'entitlements': {
        'all': none,
        'active': none,
        'verification': 'NOT_REQUESTED',
      },
      'allPurchaseDates': none,
      'allExpirationDates': none,
      'activeSubscriptions': const <Object>[],
      'allPurchasedProductIdentifiers': const <Object>[],
      'nonSubscriptionTransactions': const <Object>[],
      'originalAppUserId': user(),
      'firstSeen': now,
      'requestDate': now,
    };
  }

  return Plugin(
    'purchases_flutter',
    channels: ['purchases_flutter'],
    methods: {
      'setupPurchases': (args) {
        isConfigured = true;
        store['user'] = args['appUserId'] ?? store['user'];
        return null;
      },
      'logIn': (args) {
        store['user'] = args['appUserID'];
        return {'customerInfo': customer(), 'created': false};
      },
      'logOut': (_) => customer(store['user'] = null),
      'getCustomerInfo': customer,
      'restorePurchases': customer,
      'isConfigured': (_) => isConfigured,
      'isAnonymous': (_) => user() == _anonymous,
      'getAppUserID': (_) => user(),
      'canMakePayments': (_) => true,
      'getOfferings': (_) => {'all': const <String, Object>{}},
      'getProductInfo': (_) => const <Object>[],
    },
  );
}
