/// Whether a request is the one that a stub or a check is for.
library;

import 'dart:convert';

import '../../src/protocol/glob.dart';

final _escapes = RegExp('(%[0-9a-fA-F]{2})+');

/// A URL or a pattern without its escapes, since clients differ in what they
/// escape. In a query, a `+` is a space.
String plainUrl(String url) {
  final [path, ...query] = url.split('#').first.split('?');
  final spaced = [path, for (final part in query) part.replaceAll('+', ' ')];
  return spaced.join('?').replaceAllMapped(_escapes, (escapes) {
    final bytes = escapes[0]!.split('%').skip(1);
    return utf8.decode(
      [for (final byte in bytes) int.parse(byte, radix: 16)],
      allowMalformed: true,
    ).replaceAll('+', ' ');
  });
}

/// Both are [plainUrl]s. A pattern with no query takes a URL with any.
bool matchesUrl(String pattern, String url) => matchesGlob(
      pattern,
      pattern.contains(RegExp('[?=&]')) ? url : url.split('?').first,
    );

/// A URL of a HAR file. Only what is hidden in it may differ, and that stays
/// within its own parameter.
RegExp recordedUrl(String url) =>
    RegExp('^${url.split('[hidden]').map(RegExp.escape).join('[^&]*')}\$');

/// Whether [body] is the text that is [wanted], or JSON with its fields, and
/// with no others if it is to be [whole]. With [wildFields], a `*` stands for
/// any text inside the fields too.
bool matchesBody(Object? wanted, String body,
    {bool wildFields = false, bool whole = false}) {
  if (wanted is String && matchesGlob(wanted, body)) return true;
  bool contains(Object? value, Object? wanted) => switch ((value, wanted)) {
        (final Map<Object?, Object?> map, final Map<Object?, Object?> fields) =>
          (!whole || map.length == fields.length) &&
              fields.keys.every(
                (key) =>
                    map.containsKey(key) && contains(map[key], fields[key]),
              ),
        (final List<Object?> list, final List<Object?> items) =>
          list.length == items.length &&
              items.indexed.every((item) => contains(list[item.$1], item.$2)),
        (_, final String text) when wildFields && text.contains('*') =>
          matchesGlob(text, '$value'),
        _ => value == wanted,
      };
  try {
    return contains(
      jsonDecode(body),
      wanted is String ? jsonDecode(wanted) : wanted,
    );
  } on FormatException {
    return false;
  }
}
