/// As much of Dart's syntax as tells what becomes of a call's result.
library;

import 'dart:math';

/// What a statement does with the result of a call.
enum Use { dropped, returned, read }

class Code {
  Code(String source) : text = _withoutTexts(source);

  /// The source, with blanks in place of its comments and its strings.
  final String text;

  late final _lineStarts = [0, ...'\n'.allMatches(text).map((it) => it.end)];

  /// Null if the file has become shorter since it was compiled.
  int? offsetOf(int line, int column) {
    final start = _lineStarts.elementAtOrNull(line - 1);
    return start == null || start + column > text.length
        ? null
        : start + column - 1;
  }

  static final _heads = RegExp(
      r'^(\s*(else\b|(if|for|while)\s*\(\)|(case\b[^:]*|default\s*):))*\s*');
  static final _chain = RegExp(r'^(await\s+)?((const|new)\s+)?[\w$]+'
      r'(\s*(\(\)|[!?]?\s*\.\s*[\w$]+))*\s*$');
  static final _passesOn = RegExp(
      r'^(await\b.*|[\w$]+\s*\(\)'
      r'(\s*\.(catchError|onError|timeout|whenComplete|ignore)\(\))*\s*)$',
      dotAll: true);

  /// [offset] is that of a call's name, or of the `await` before the call.
  Use useAt(int offset) {
    final (start, end) = (_startOf(offset), _endOf(offset));
    if (_ignoresByThen(offset)) return Use.dropped;
    final statement = _flat(start, end).replaceFirst(_heads, '');
    final expression = statement.replaceFirst(RegExp(r'^return\s+'), '');
    if (!_chain.hasMatch(expression) ||
        !_passesOn.hasMatch(_flat(offset, end))) {
      return Use.read;
    }
    if (expression != statement || _endsIn(start, '=>')) return Use.returned;
    final isWhole = text.startsWith(';', end) && !_endsIn(start, '(');
    return isWhole || _endsIn(start, 'unawaited(') ? Use.dropped : Use.read;
  }

  bool _ignoresByThen(int offset) =>
      RegExp(r'\s*\.then(<\w+>)?\(\s*\((\w+ )?_\)')
          .matchAsPrefix(text, _afterCall(offset)) !=
      null;

  int _afterCall(int offset) => min(text.length,
      _endOf(max(offset, text.indexOf('(', offset)) + 1, stops: '') + 1);

  /// The type that the call at [offset] states for its result, if it does.
  String? typeArgumentAt(int offset) {
    final call =
        RegExp(r'(?:await\s+[\w$.\s]*?)?([\w$]+)\s*(?:<([^()]*)>)?\s*\(')
            .matchAsPrefix(text, offset);
    final types = call?[2] == null ? null : tidy(call![2]!);
    return switch (call?[1]) {
      'invokeListMethod' => 'List<${types ?? 'dynamic'}>',
      'invokeMapMethod' => 'Map<${types ?? 'dynamic, dynamic'}>',
      _ => types,
    };
  }

  /// The type of the variable that gets the result at [offset], or of its cast.
  String? declaredTypeAt(int offset) {
    final cast = RegExp(r'\)?\s*as\s+([\w<>?, ]+)')
        .matchAsPrefix(text, _afterCall(offset));
    final variable =
        RegExp(r'^\s*(?:final\s+)?(?!final|var)(\w+(?:<.*>)?\??)\s+\w+\s*=')
            .firstMatch(text.substring(_startOf(offset), offset));
    final type = variable?[1] ?? cast?[1];
    return type == null ? null : tidy(type);
  }

  /// What the function round [offset] gives once it has been awaited. Null for
  /// a closure, a constructor and a function that declares nothing.
  String? returnTypeAt(int offset) {
    var start = _startOf(offset);
    while (start > 0) {
      if (_endsIn(start, '=>') || _endsIn(start, '{')) {
        final end = start - (_endsIn(start, '{') ? 1 : 2);
        final head = _flat(_startOf(end), end, keepsTypes: true).trim();
        if (!_statement.hasMatch(head)) return _returnTypeIn(head);
      }
      final isInside = _isOpener(start - 1) || _endsIn(start, '=>');
      start = isInside ? _startOf(start - 1) : _openerBefore(start) + 1;
    }
    return null;
  }

  static final _statement = RegExp(
      r'^(if|else|for|await|while|do|switch|case|default|try|on|catch|finally)\b|^$');
  static final _declaration = RegExp(r'^(?:@[\w.]+(?:\(\))?\s+|static\s+)*'
      r'(?!return\b|static\b)(\w+(?:<.*>)?\??)\s+(?:get\s+[\w$]+|[\w$]+(?:<.*>)?\s*\(\))'
      r'\s*(?:async)?$');

  static String? _returnTypeIn(String head) {
    final type = _declaration.firstMatch(tidy(head))?[1];
    if (type == 'Future') return 'dynamic';
    return type?.replaceFirstMapped(
        RegExp(r'^Future(?:Or)?<(.*)>\??$'), (it) => it[1]!);
  }

  static String tidy(String type) => type
      .replaceAll(RegExp(r'\s+'), ' ')
      .replaceAll(RegExp(r'(?<=<) | (?=>)'), '')
      .trim();

  bool _endsIn(int end, String ending) =>
      end >= ending.length && text.startsWith(ending, end - ending.length);

  bool _isOpener(int at) => '([{'.contains(text[at]);
  bool _isCloser(int at) => ')]}'.contains(text[at]);

  /// The offset of the bracket that is still open at [offset], or -1.
  int _openerBefore(int offset) {
    var (at, depth) = (offset, 0);
    while (--at >= 0) {
      if (_isCloser(at)) depth++;
      if (_isOpener(at) && depth-- == 0) break;
    }
    return at;
  }

  /// Where the statement, the argument list or the arrow's body begins.
  int _startOf(int offset) {
    var at = offset;
    while (at > 0 && !'([{};'.contains(text[at - 1]) && !_endsIn(at, '=>')) {
      at = _isCloser(at - 1) ? _openerBefore(at - 1) : at - 1;
    }
    return at < 0 ? 0 : at;
  }

  int _endOf(int offset, {String stops = ';,'}) {
    var (at, depth) = (offset, 0);
    for (; at < text.length; at++) {
      if (_typeArguments.matchAsPrefix(text, at) case final types?) {
        at = types.end;
      }
      if (_isOpener(at)) depth++;
      if (_isCloser(at) && depth-- == 0) break;
      if (depth == 0 && stops.contains(text[at])) break;
    }
    return at;
  }

  static final _typeArguments = RegExp(r'<[\w\s,?<>.]*>(?=\s*\()');

  /// The text with nothing inside its brackets.
  String _flat(int start, int end, {bool keepsTypes = false}) {
    final flat = StringBuffer();
    var depth = 0;
    for (var at = start; at < end; at++) {
      if (_isCloser(at)) depth--;
      if (depth == 0) flat.write(text[at]);
      if (_isOpener(at)) depth++;
    }
    return keepsTypes ? '$flat' : '$flat'.replaceAll(_typeArguments, '');
  }
}

final _textStart = RegExp('//|/\\*|(\\br)?(\'\'\'|"""|\'|")');

String _withoutTexts(String source) {
  final code = StringBuffer();
  var at = 0;
  while (true) {
    final start = _textStart.allMatches(source, at).firstOrNull;
    code.write(source.substring(at, start?.start));
    if (start == null) return '$code';
    at = _endOfText(source, start);
    code.write(source.substring(start.start, at).replaceAll(_notABreak, ' '));
  }
}

final _notABreak = RegExp('[^\n]');

/// The offset after the comment or the string that begins with [start].
int _endOfText(String source, Match start) {
  final closer = start[2] ?? (start[0] == '//' ? '\n' : '*/');
  final isPlain = start[2] == null || start[1] != null;
  var (at, depth) = (start.end, 0);
  while (at < source.length) {
    if (depth == 0 && source.startsWith(closer, at)) return at + closer.length;
    final inner = depth > 0 ? _textStart.matchAsPrefix(source, at) : null;
    if (inner != null) {
      at = _endOfText(source, inner);
    } else if (!isPlain && source.startsWith(depth > 0 ? '{' : r'${', at)) {
      at += depth++ > 0 ? 1 : 2;
    } else {
      if (depth > 0 && source[at] == '}') depth--;
      at += !isPlain && source[at] == r'\' ? 2 : 1;
    }
  }
  return source.length;
}
