import 'package:in_app_purchase/in_app_purchase.dart';

import '../support.dart';

final Checks checks = {
  '': () async {
    same(await _store.isAvailable(), true);
    final product = (await _store.queryProductDetails({'pro'}))
        .productDetails
        .single;
    same(product.price, r'$0.99');
    await _store.buyConsumable(
      purchaseParam: PurchaseParam(productDetails: product),
    );
    same(
      (await _store.purchaseStream.first).single.status,
      PurchaseStatus.purchased,
    );
    same(await _restored('pro'), null);
    await _store.buyNonConsumable(
      purchaseParam: PurchaseParam(productDetails: product),
    );
    final purchase = (await _store.purchaseStream.first).single;
    same(purchase.pendingCompletePurchase, true);
    await _store.completePurchase(purchase);
    same(await _restored('pro'), PurchaseStatus.restored);
  },
  'gold': () async {
    final product = (await _store.queryProductDetails({'gold'}))
        .productDetails
        .single;
    return '${product.title} ${product.price} ${await _restored('gold')}';
  },
  'failing': () async {
    final product = ProductDetails(
      id: 'a',
      title: '',
      description: '',
      price: '',
      rawPrice: 1,
      currencyCode: 'USD',
    );
    await _store.buyNonConsumable(
      purchaseParam: PurchaseParam(productDetails: product),
    );
    return (await _store.purchaseStream.first).single.status;
  },
};

InAppPurchase get _store => InAppPurchase.instance;

Future<PurchaseStatus?> _restored(String id) async {
  final next = _store.purchaseStream.first;
  await _store.restorePurchases();
  return (await next).where((it) => it.productID == id).firstOrNull?.status;
}
