/// What a call of a plugin that we do not know expects, read from the source of
/// the code that makes the call.
library;

import 'code.dart';
import 'examples.dart';
import 'frames.dart';

sealed class Derived {
  const Derived(this.package);

  /// That of the code which made the call, without its platform's suffix.
  final String package;
}

/// The app listens to a stream, which may stay silent.
class Listens extends Derived {
  const Listens(super.package);
}

/// The app reads no answer, so [result] decides nothing for it.
class Succeeds extends Derived {
  const Succeeds(super.package, this.result);

  /// Null, or true for a plugin that passes on whether the call worked.
  final bool? result;
}

class Expects extends Derived {
  const Expects(super.package, this.type, this.example);

  /// Null if the code does not say.
  final String? type;
  final Object? example;
}

const _channels = 'package:flutter/src/services/platform_channel.dart';
const _mostCallers = 8;

/// [stack] is that of the call's message. Null if its source cannot be read.
Derived? derive(String stack,
    {required bool isPigeon, CodeReader read = readCode}) {
  final all = Frame.allIn(stack).toList();
  final below = all.indexWhere((frame) => frame.uri == _channels);
  if (below < 0) return null;
  final frames = all.skip(below).where((frame) =>
      frame.uri != _channels &&
      !frame.uri.startsWith('dart:') &&
      !frame.isOurs);
  final package = _nameOf(frames.firstOrNull?.package);
  if (all.any((frame) =>
      frame.uri == _channels && frame.function.startsWith('EventChannel.'))) {
    return Listens(package);
  }
  final sites = frames
      .take(_mostCallers)
      .map((frame) => _Site.of(frame, read))
      .takeWhile((site) => site != null)
      .nonNulls;
  final first = sites.firstOrNull;
  if (first == null) return null;
  final answer = _Answer();
  if (isPigeon) {
    // A constructor, which tells the platform of a new object, has no type.
    answer.passThrough(first.returnType ?? 'void');
  }
  answer.follow(sites.skip(isPigeon ? 1 : 0));
  final type = answer.type;
  if (answer.isUnread && !answer.mustHaveValue) return Succeeds(package, null);
  if (answer.isUnread && _isBool(type)) return Succeeds(package, true);
  return Expects(
      package, type, type == null ? null : exampleOf(type, first.code));
}

String _nameOf(String? package) => (package ?? 'app').replaceFirst(
    RegExp(r'_(platform_interface|android\w*|ios|darwin|(av)?foundation)$'),
    '');

bool _isBool(String? type) => type == 'bool' || type == 'bool?';
bool _isNothing(String? type) => type == 'void' || type == 'Null';

/// Whether it says anything about a value: a type parameter does not.
bool _isTelling(String? type) =>
    type != null && !RegExp(r'^(dynamic|Object|[A-Z])\??$').hasMatch(type);

/// A call's answer on its way from function to function.
class _Answer {
  String? type;
  bool isUnread = false, mustHaveValue = false;

  void follow(Iterable<_Site> sites) {
    for (final site in sites.takeWhile((_) => !isUnread)) {
      _learn(site.code.typeArgumentAt(site.offset));
      if (isUnread) return;
      switch (site.code.useAt(site.offset)) {
        case Use.dropped:
          isUnread = true;
        case Use.returned:
          passThrough(site.returnType);
        case Use.read:
          _learn(site.code.declaredTypeAt(site.offset));
          // A plugin that looks at its platform's verdict, and hands it on.
          if (!_isBool(site.returnType) || !_isBool(type ??= 'bool')) return;
          mustHaveValue = true;
      }
    }
  }

  void passThrough(String? returnType) {
    _learn(returnType);
    if (_isTelling(returnType) && !isUnread && !returnType!.endsWith('?')) {
      mustHaveValue = true;
    }
  }

  void _learn(String? stated) {
    if (_isNothing(stated)) {
      isUnread = true;
    } else if (_isTelling(stated)) {
      type ??= stated;
    }
  }
}

class _Site {
  _Site(this.code, this.offset);

  static _Site? of(Frame frame, CodeReader read) {
    final code = read(frame.uri);
    final offset = code?.offsetOf(frame.line, frame.column);
    return offset == null ? null : _Site(code!, offset);
  }

  final Code code;
  final int offset;

  late final String? returnType = code.returnTypeAt(offset);
}
