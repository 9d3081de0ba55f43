import 'package:flutter/material.dart';

typedef Product = ({String name, int pence, IconData icon});

const _staples = <Product>[
  (name: 'Tea', pence: 320, icon: Icons.emoji_food_beverage),
  (name: 'Jam', pence: 275, icon: Icons.breakfast_dining),
  (name: 'Coffee', pence: 590, icon: Icons.coffee),
  (name: 'Croissants', pence: 240, icon: Icons.bakery_dining),
  (name: 'Eggs', pence: 310, icon: Icons.egg),
  (name: 'Noodles', pence: 165, icon: Icons.ramen_dining),
  (name: 'Rice', pence: 199, icon: Icons.rice_bowl),
  (name: 'Biscuits', pence: 145, icon: Icons.cookie),
  (name: 'Ice cream', pence: 425, icon: Icons.icecream),
  (name: 'Cake', pence: 650, icon: Icons.cake),
];

final List<Product> catalogue = [
  ..._staples,
  for (var n = 1; n <= 2000; n++)
    (name: 'Hamper $n', pence: 1500 + n % 20 * 50, icon: Icons.redeem),
];

String price(int pence) => '£${(pence / 100).toStringAsFixed(2)}';

class Shop extends ChangeNotifier {
  final Map<Product, int> basket = {};

  int get itemCount => basket.values.fold(0, (sum, count) => sum + count);

  int get total =>
      basket.entries.fold(0, (sum, line) => sum + line.key.pence * line.value);

  /// Returns what is wrong, or null. Any address will do with "open sesame".
  String? signIn(String email, String password) {
    debugPrint('Sign-in attempt by $email');
    return password == 'open sesame' ? null : 'Wrong password';
  }

  void add(Product product, [int quantity = 1]) {
    basket[product] = (basket[product] ?? 0) + quantity;
    notifyListeners();
  }

  void remove(Product product) {
    basket.remove(product);
    notifyListeners();
  }

  void placeOrder() {
    debugPrint('Order placed: $itemCount items, ${price(total)}');
    basket.clear();
    notifyListeners();
  }
}
