import 'package:flutter/material.dart';

import '../shop.dart';

class ShopPage extends StatelessWidget {
  const ShopPage({super.key, required this.shop});

  final Shop shop;

  @override
  Widget build(BuildContext context) {
    return Scaffold(
      appBar: AppBar(title: const Text('Larder')),
      body: ListView.builder(
        padding: const EdgeInsets.only(bottom: 88),
        itemCount: catalogue.length,
        itemBuilder: (context, index) {
          final product = catalogue[index];
          return ListTile(
            leading: CircleAvatar(child: Icon(product.icon)),
            title: Text(product.name),
            subtitle: Text(price(product.pence)),
            trailing: IconButton(
              tooltip: 'Add',
              icon: const Icon(Icons.add_shopping_cart),
              onPressed: () => shop.add(product),
            ),
          );
        },
      ),
      floatingActionButtonLocation: FloatingActionButtonLocation.centerFloat,
      floatingActionButton: ListenableBuilder(
        listenable: shop,
        builder:
            (context, _) => FloatingActionButton.extended(
              key: const ValueKey('basket'),
              icon: const Icon(Icons.shopping_basket),
              label: Text('Basket (${shop.itemCount})'),
              onPressed: () => Navigator.pushNamed(context, '/basket'),
            ),
      ),
    );
  }
}
