/// The frames of a stack trace, and the source that each points into.
library;

import 'dart:convert';
import 'dart:io';

import '../../src/protocol/json.dart';
import '../conditions.dart';
import 'code.dart';

class Frame {
  Frame._(Match match)
      : function = match[1]!,
        uri = match[2]!,
        line = int.parse(match[3]!),
        column = int.parse(match[4] ?? '1');

  static final _pattern =
      RegExp(r'^#\d+ +(.+) \((\S+?):(\d+)(?::(\d+))?\)$', multiLine: true);

  /// The innermost first.
  static Iterable<Frame> allIn(String stack) =>
      _pattern.allMatches(stack).map(Frame._);

  final String function, uri;
  final int line, column;

  @override
  String toString() => '$function ($uri:$line:$column)';

  String? get package => RegExp(r'^package:(\w+)/').firstMatch(uri)?[1];

  /// Our code has many homes: a package of either name, or a copy in the app.
  bool get isOurs => uri
      .contains(RegExp('^package:marionette_|/(.dart_tool|test)/marionette/'));
}

/// Gives the code of the library with a URI, or null if it cannot be read.
typedef CodeReader = Code? Function(String uri);

final _read = <String, (DateTime, Code)>{};

/// Reads from the host's disk, which only a headless app and a test are on.
Code? readCode(String uri) {
  try {
    final file = File.fromUri(_resolve(Uri.parse(uri)));
    final changed = file.lastModifiedSync();
    if (_read[uri]?.$1 != changed) {
      _read[uri] = (changed, Code(file.readAsStringSync()));
    }
    return _read[uri]!.$2;
  } on Object {
    return null;
  }
}

Uri _resolve(Uri uri) => uri.isScheme('package')
    ? _libraries[uri.pathSegments.first]!
        .resolve(uri.pathSegments.skip(1).join('/'))
    : uri;

/// Each package's `lib`, by the project's configuration or its workspace's.
final Map<Object?, Uri> _libraries = () {
  var folder = Directory(phoneFolder ?? '.').absolute.uri.normalizePath();
  File config() =>
      File.fromUri(folder.resolve('.dart_tool/package_config.json'));
  while (!config().existsSync() && folder.resolve('..') != folder) {
    folder = folder.resolve('..');
  }
  final packages =
      (jsonDecode(config().readAsStringSync()) as Json)['packages'];
  return {
    for (final package in (packages! as List).cast<Json>())
      package['name']: config()
          .uri
          .resolve('${package['rootUri']}/'.replaceFirst(RegExp(r'//$'), '/'))
          .resolve('${package['packageUri'] ?? ''}'),
  };
}();
