import 'dart:isolate';

import 'package:flutter/material.dart';

import 'cart.dart';
import 'prices.g.dart';

void main() => runApp(const MaterialApp(home: Home()));

class Home extends StatefulWidget {
  const Home({super.key});

  @override
  State<Home> createState() => _HomeState();
}

class _HomeState extends State<Home> {
  final _cart = Cart();
  int? _tax;

  Future<void> _workOutTax() async {
    final tax = await taxApart(_cart.total);
    setState(() => _tax = tax);
  }

  void _pay() => Navigator.push(
    context,
    MaterialPageRoute<void>(builder: (_) => Checkout(_cart)),
  );

  @override
  Widget build(BuildContext context) => Scaffold(
    body: Column(
      children: [
        Text('Total: ${_cart.total}'),
        if (_tax != null) Text('Tax: $_tax'),
        TextButton(
          onPressed: () => setState(() => _cart.add(pear())),
          child: const Text('Add'),
        ),
        TextButton(
          onPressed: () => setState(_cart.applyCoupon),
          child: const Text('Coupon'),
        ),
        TextButton(onPressed: _workOutTax, child: const Text('Tax')),
        TextButton(onPressed: _pay, child: const Text('Checkout')),
      ],
    ),
  );
}

Future<int> taxApart(int total) => Isolate.run(() => taxOn(total));

class Checkout extends StatelessWidget {
  const Checkout(this.cart, {super.key});

  final Cart cart;

  @override
  Widget build(BuildContext context) => Scaffold(
    appBar: AppBar(title: const Text('Pay')),
    body: Column(
      children: [
        Container(width: 80, height: 40, color: Colors.green),
        Text('Process ${cart.receipt}'),
        TextButton(onPressed: cart.order, child: const Text('Order')),
      ],
    ),
  );
}
