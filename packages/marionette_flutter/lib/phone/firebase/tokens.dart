/// ID tokens that an app can decode, and that no server accepts: they are unsigned.
library;

import 'dart:convert';

import '../../src/protocol/json.dart';
import '../conditions.dart';

/// [claims], and those of a token that is issued now and lasts an hour.
Json issued(Json claims) {
  final now = Conditions.current.now.millisecondsSinceEpoch ~/ 1000;
  return {'iss': 'simulated', 'iat': now, 'exp': now + 3600, ...claims};
}

String unsignedToken(Json claims) {
  String part(Json json) =>
      base64Url.encode(utf8.encode(jsonEncode(json))).replaceAll('=', '');
  return '${part({'alg': 'none', 'typ': 'JWT'})}.${part(claims)}.';
}

/// Empty if [token] is no JWT.
Json claimsOf(Object? token) {
  try {
    final payload = base64Url.normalize('$token'.split('.').take(2).last);
    final claims = jsonDecode(utf8.decode(base64Url.decode(payload)));
    return claims is Json ? claims : {};
  } on FormatException {
    return {};
  }
}
