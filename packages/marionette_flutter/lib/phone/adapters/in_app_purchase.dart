import 'dart:async';

import 'package:flutter/foundation.dart';
import 'package:flutter/services.dart';
import 'package:in_app_purchase/in_app_purchase.dart' show InAppPurchase;
import 'package:in_app_purchase_android/billing_client_wrappers.dart';
import 'package:in_app_purchase_android/in_app_purchase_android.dart';
import 'package:in_app_purchase_platform_interface/in_app_purchase_platform_interface.dart';
import 'package:in_app_purchase_storekit/in_app_purchase_storekit.dart';

void install() {
  // The first use of `instance` registers a real store, but not on this platform.
  final platform = debugDefaultTargetPlatformOverride;
  debugDefaultTargetPlatformOverride = TargetPlatform.fuchsia;
  InAppPurchase.instance;
  debugDefaultTargetPlatformOverride = platform;
  InAppPurchasePlatform.instance = _Store();
  InAppPurchasePlatformAddition.instance = _Addition();
}

const _channel = MethodChannel('marionette/in_app_purchase');

bool get _isAndroid => defaultTargetPlatform == TargetPlatform.android;
String get _source => _isAndroid ? 'google_play' : 'app_store';

IAPError _error(PlatformException error) =>
    IAPError(source: _source, code: error.code, message: error.code);

ProductDetails _product(Map<Object?, Object?> it) {
  final (price, currency) = ((it['price']! as num) / 1, '${it['currency']}');
  final symbol =
      {'USD': r'$', 'EUR': '€', 'GBP': '£'}[currency] ?? '$currency ';
  return ProductDetails(
    id: '${it['id']}',
    title: '${it['title']}',
    description: '${it['description']}',
    price: '$symbol${price.toStringAsFixed(2)}',
    rawPrice: price,
    currencyCode: currency,
    currencySymbol: symbol.trim(),
  );
}

/// Apps for Android cast a purchase to its class, to read its token.
PurchaseDetails _purchase(Map<Object?, Object?> it, PurchaseStatus status) {
  final (id, product) = ('${it['id'] ?? ''}', '${it['product']}');
  final time = it['time'] as int? ?? 0;
  final receipt = PurchaseVerificationData(
      localVerificationData: id, serverVerificationData: id, source: _source);
  final purchase = _isAndroid
      ? GooglePlayPurchaseDetails(
          purchaseID: id,
          productID: product,
          verificationData: receipt,
          transactionDate: '$time',
          status: status,
          billingClientPurchase: PurchaseWrapper(
            orderId: id,
            packageName: 'simulated',
            purchaseTime: time,
            purchaseToken: id,
            signature: 'simulated',
            products: [product],
            isAutoRenewing: false,
            originalJson: '{}',
            isAcknowledged: status != PurchaseStatus.purchased,
            purchaseState: PurchaseStateWrapper.purchased,
          ),
        )
      : PurchaseDetails(
          purchaseID: id,
          productID: product,
          verificationData: receipt,
          transactionDate: '$time',
          status: status,
        );
  return purchase..pendingCompletePurchase = status == PurchaseStatus.purchased;
}

Future<List<PurchaseDetails>> _owned(PurchaseStatus status) async => [
      for (final it
          in await _channel.invokeListMethod<Map>('restorePurchases') ?? [])
        _purchase(it, status)..pendingCompletePurchase = false,
    ];

class _Store extends InAppPurchasePlatform {
  final _updates = StreamController<List<PurchaseDetails>>.broadcast();

  @override
  Stream<List<PurchaseDetails>> get purchaseStream => _updates.stream;

  @override
  Future<bool> isAvailable() async =>
      await _channel.invokeMethod<bool>('isAvailable') ?? false;

  @override
  Future<String> countryCode() async =>
      await _channel.invokeMethod<String>('countryCode') ?? '';

  @override
  Future<ProductDetailsResponse> queryProductDetails(Set<String> ids) async {
    try {
      final found =
          await _channel.invokeListMethod<Map>('queryProductDetails', [...ids]);
      final products = [...?found?.map(_product)];
      return ProductDetailsResponse(
        productDetails: products,
        notFoundIDs: [
          ...ids.where((id) => products.every((it) => it.id != id))
        ],
      );
    } on PlatformException catch (error) {
      return ProductDetailsResponse(
          productDetails: [], notFoundIDs: [...ids], error: _error(error));
    }
  }

  @override
  Future<bool> buyNonConsumable({required PurchaseParam purchaseParam}) =>
      _buy(purchaseParam.productDetails.id, isConsumed: false);

  @override
  Future<bool> buyConsumable(
          {required PurchaseParam purchaseParam, bool autoConsume = true}) =>
      _buy(purchaseParam.productDetails.id, isConsumed: autoConsume);

  /// A stub's error, `canceled` and `pending` among them, comes on the stream.
  Future<bool> _buy(String id, {required bool isConsumed}) async {
    PurchaseDetails update;
    try {
      final bought = await _channel
          .invokeMethod<Map>('buy', {'id': id, 'isConsumed': isConsumed});
      update = _purchase({'product': id, ...?bought}, PurchaseStatus.purchased);
    } on PlatformException catch (error) {
      update = switch (error.code) {
        'canceled' => _purchase({'product': id}, PurchaseStatus.canceled),
        'pending' => _purchase({'product': id}, PurchaseStatus.pending),
        _ => _purchase({'product': id}, PurchaseStatus.error)
          ..error = _error(error),
      };
    }
    Timer.run(() => _updates.add([update])); // After the app has the answer.
    return true;
  }

  @override
  Future<void> completePurchase(PurchaseDetails purchase) =>
      _channel.invokeMethod('completePurchase', purchase.purchaseID);

  @override
  Future<void> restorePurchases({String? applicationUserName}) async =>
      _updates.add(await _owned(PurchaseStatus.restored));
}

/// What only one of the stores has. Its methods change between versions, so
/// they are taken by name.
class _Addition
    implements
        InAppPurchaseAndroidPlatformAddition,
        InAppPurchaseStoreKitPlatformAddition {
  @override
  dynamic noSuchMethod(Invocation call) => switch (call.memberName) {
        #queryPastPurchases => _owned(PurchaseStatus.purchased).then(
            (it) => QueryPurchaseDetailsResponse(pastPurchases: it.cast())),
        #consumePurchase => _channel
            .invokeMethod<void>(
                'consume', call.positionalArguments[0].productID)
            .then((_) =>
                const BillingResultWrapper(responseCode: BillingResponse.ok)),
        #isFeatureSupported => Future.value(true),
        #setDelegate ||
        #sync ||
        #showPriceConsentIfNeeded ||
        #presentCodeRedemptionSheet =>
          Future<Null>.value(),
        _ => super.noSuchMethod(call),
      };
}
