import 'package:flutter/material.dart';

import '../design/primary_button.dart';
import '../design/theme.dart';
import '../shop.dart';

class SignInPage extends StatefulWidget {
  const SignInPage({super.key, required this.shop});

  final Shop shop;

  @override
  State<SignInPage> createState() => _SignInPageState();
}

class _SignInPageState extends State<SignInPage> {
  String _email = '';
  String _password = '';
  String? _problem;
  bool _stay = true;

  void _submit() {
    setState(() => _problem = widget.shop.signIn(_email, _password));
    if (_problem == null) Navigator.pushReplacementNamed(context, '/shop');
  }

  @override
  Widget build(BuildContext context) {
    final theme = Theme.of(context);
    final ready = _email.contains('@') && _password.isNotEmpty;
    return Scaffold(
      body: PageColumn(
        children: [
          Icon(Icons.storefront, size: 56, color: theme.colorScheme.primary),
          Text(
            'Welcome to Larder',
            textAlign: TextAlign.center,
            style: theme.textTheme.headlineMedium,
          ),
          TextField(
            key: const ValueKey('email'),
            keyboardType: TextInputType.emailAddress,
            textInputAction: TextInputAction.next,
            decoration: const InputDecoration(labelText: 'Email'),
            onChanged: (text) => setState(() => _email = text),
          ),
          TextField(
            key: const ValueKey('password'),
            obscureText: true,
            decoration: InputDecoration(
              labelText: 'Password',
              errorText: _problem,
            ),
            onChanged: (text) => setState(() => _password = text),
            onSubmitted: (_) => _submit(),
          ),
          SwitchListTile(
            title: const Text('Stay signed in'),
            contentPadding: EdgeInsets.zero,
            value: _stay,
            onChanged: (stay) => setState(() => _stay = stay),
          ),
          PrimaryButton(
            'Sign in',
            identifier: 'submit_button',
            onPressed: ready ? _submit : null,
          ),
        ],
      ),
    );
  }
}
