import 'package:flutter/material.dart';

import '../design/primary_button.dart';
import '../design/theme.dart';
import '../shop.dart';

class BasketPage extends StatelessWidget {
  const BasketPage({super.key, required this.shop});

  final Shop shop;

  @override
  Widget build(BuildContext context) {
    return Scaffold(
      appBar: AppBar(title: const Text('Your basket')),
      body: ListenableBuilder(
        listenable: shop,
        builder:
            (context, _) => PageColumn(
              children: [
                if (shop.basket.isEmpty) const Text('Nothing here yet.'),
                for (final MapEntry(key: product, value: count)
                    in shop.basket.entries)
                  Card.filled(
                    margin: EdgeInsets.zero,
                    child: ListTile(
                      leading: Icon(product.icon),
                      title: Text(product.name),
                      subtitle: Text('$count × ${price(product.pence)}'),
                      trailing: IconButton(
                        tooltip: 'Remove',
                        icon: const Icon(Icons.delete_outline),
                        onPressed: () => shop.remove(product),
                      ),
                    ),
                  ),
                Text(
                  'Total ${price(shop.total)}',
                  key: const ValueKey('total'),
                  textAlign: TextAlign.end,
                  style: Theme.of(context).textTheme.titleLarge,
                ),
                PrimaryButton(
                  'Check out',
                  onPressed:
                      shop.basket.isEmpty
                          ? null
                          : () => Navigator.pushNamed(context, '/checkout'),
                ),
              ],
            ),
      ),
    );
  }
}
