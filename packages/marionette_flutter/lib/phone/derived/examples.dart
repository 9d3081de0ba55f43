import 'code.dart';

/// The plainest value of [type], as a stub writes it. Pigeon's classes and enums
/// are looked up in [code].
Object? exampleOf(String type, Code code, [Set<String> within = const {}]) {
  final name = type.split(RegExp('[<?]')).first;
  return switch (name) {
    'bool' => false,
    'int' || 'num' => 0,
    'double' => {r'$double': 0},
    'String' => '',
    'List' || 'Iterable' => const <Object>[],
    'Map' => const <String, Object>{},
    'Uint8List' => {r'$bytes': ''},
    _ => within.contains(name) ? null : _pigeons(name, code, {...within, name}),
  };
}

Object? _pigeons(String name, Code code, Set<String> within) {
  final pattern = RegExp.escape(name);
  final tag = RegExp('value is $pattern\\) {\\s*buffer.putUint8\\((\\d+)\\)')
      .firstMatch(code.text)?[1];
  final isEnum = code.text.contains(RegExp('enum $pattern\\b'));
  // Older Pigeons send an enum as its bare index.
  if (tag == null) return isEnum ? 0 : null;
  return {
    r'$type': int.parse(tag),
    'value': isEnum
        ? 0
        : [
            for (final type in _fieldsOf(pattern, code))
              type.endsWith('?') ? null : exampleOf(type, code, within),
          ],
  };
}

/// Their types. Pigeon declares fields in the order in which it sends them.
Iterable<String> _fieldsOf(String pattern, Code code) {
  final body = RegExp('class $pattern\\b.*?\\n}', dotAll: true)
      .firstMatch(code.text)?[0];
  return RegExp(r'^  (?:final )?(\w+(?:<.*>)?\??)\s+\w+;', multiLine: true)
      .allMatches(body ?? '')
      .map((field) => field[1]!);
}
