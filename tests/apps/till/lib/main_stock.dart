import 'dart:convert';
import 'dart:io';

import 'package:flutter/material.dart';

Future<String> _stock() async {
  final url = Uri.parse('${const String.fromEnvironment('BACKEND')}/stock');
  final response = await (await HttpClient().getUrl(url)).close();
  return utf8.decodeStream(response);
}

String _soldOut() => 'Sold out';

void main() => runApp(
  MaterialApp(
    home: FutureBuilder(
      future: _stock(),
      builder: (_, stock) =>
          Text(stock.hasError ? _soldOut() : 'Stock: ${stock.data}'),
    ),
  ),
);
