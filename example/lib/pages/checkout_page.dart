import 'package:flutter/material.dart';

import '../design/primary_button.dart';
import '../design/theme.dart';
import '../design/tip_dial.dart';
import '../shop.dart';

class CheckoutPage extends StatefulWidget {
  const CheckoutPage({super.key, required this.shop});

  final Shop shop;

  @override
  State<CheckoutPage> createState() => _CheckoutPageState();
}

class _CheckoutPageState extends State<CheckoutPage> {
  final _form = GlobalKey<FormState>();
  String _slot = 'Morning';
  bool _leaveAtDoor = false;
  int _tip = 5;

  Future<void> _order() async {
    if (!_form.currentState!.validate()) return;
    final total = widget.shop.total * (100 + _tip) ~/ 100;
    final confirmed = await showDialog<bool>(
      context: context,
      builder:
          (context) => AlertDialog(
            title: const Text('Place this order?'),
            content: Text('${price(total)} with tip. Delivery: $_slot.'),
            actions: [
              TextButton(
                onPressed: () => Navigator.pop(context, false),
                child: const Text('Cancel'),
              ),
              FilledButton(
                onPressed: () => Navigator.pop(context, true),
                child: const Text('Confirm'),
              ),
            ],
          ),
    );
    if (confirmed != true || !mounted) return;
    widget.shop.placeOrder();
    ScaffoldMessenger.of(
      context,
    ).showSnackBar(const SnackBar(content: Text('Order placed')));
    Navigator.pushNamedAndRemoveUntil(context, '/shop', (_) => false);
  }

  @override
  Widget build(BuildContext context) {
    return Scaffold(
      appBar: AppBar(title: const Text('Delivery')),
      body: Form(
        key: _form,
        child: PageColumn(
          children: [
            TextFormField(
              decoration: const InputDecoration(labelText: 'Address'),
              validator: (text) => text!.isEmpty ? 'Enter an address' : null,
            ),
            SegmentedButton<String>(
              segments: [
                for (final slot in ['Morning', 'Evening'])
                  ButtonSegment(value: slot, label: Text(slot)),
              ],
              selected: {_slot},
              onSelectionChanged: (slot) => setState(() => _slot = slot.single),
            ),
            CheckboxListTile(
              title: const Text('Leave at the door'),
              contentPadding: EdgeInsets.zero,
              value: _leaveAtDoor,
              onChanged: (leave) => setState(() => _leaveAtDoor = leave!),
            ),
            TipDial(
              percent: _tip,
              onChanged: (tip) => setState(() => _tip = tip),
            ),
            PrimaryButton('Place order', onPressed: _order),
          ],
        ),
      ),
    );
  }
}
