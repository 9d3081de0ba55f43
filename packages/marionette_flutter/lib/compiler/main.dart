/// Stands between `flutter run` and the SDK's compiler, as the program that
/// `--frontend-server-starter-path` names, and relinks each result.
///
/// It also adds our package to the app's, leaves the host's plugins out, and
/// keeps a cache of its own, so that the developer's holds nothing of ours.
library;

import 'dart:convert';
import 'dart:io';

import 'relink.dart';

const _mostCaches = 3;

/// What the server has written for this launch.
extension type _Settings(Map<String, Object?> json) {
  List<String> get compiler => (json['compiler']! as List).cast();
  List<String> get onPhone => (json['onPhone']! as List).cast();
  String get caches => json['caches']! as String;

  /// Packages to add, each in place of any of its name.
  List<Map<String, Object?>> get packages => (json['packages']! as List).cast();
}

final _folder = Platform.environment['MARIONETTE_PHONE']!;
final _settings = _Settings(_readJson('$_folder/compiler.json'));

Map<String, Object?> _readJson(String path) =>
    jsonDecode(File(path).readAsStringSync()) as Map<String, Object?>;

Future<void> main(List<String> given) async {
  final arguments = _withoutRegistrant(given);
  String? replace(String option, String Function(String? old) value) {
    final at = arguments.indexOf(option);
    final old = at < 0 ? null : arguments[at + 1];
    if (at >= 0) arguments.removeRange(at, at + 2);
    arguments.insertAll(0, [option, value(old)]);
    return old;
  }

  final cache = _cacheFor(arguments);
  final packages = _Packages(replace('--packages', (_) => _Packages.path)!)
    ..refresh();
  // The tool reads a single build's result from where it asked for it.
  final isSingleBuild = arguments.contains('--depfile');
  final output = replace(
    '--output-dill',
    (old) => isSingleBuild ? old! : '$_folder/$pid.dill',
  )!;
  replace(
    '--initialize-from-dill',
    (old) => cache.existsSync() ? cache.path : old ?? cache.path,
  );
  if (isSingleBuild) File('$_folder/build_output').writeAsStringSync(output);

  final [program, ...start] = _settings.compiler;
  final compiler = await Process.start(program, [...start, ...arguments]);
  compiler.stderr.listen(stderr.add);
  _lines(stdin).listen((line) {
    compiler.stdin.writeln(line);
    if (line.startsWith('recompile') && packages.refresh()) {
      compiler.stdin.writeln(Uri.file(_Packages.path));
    }
  }, onDone: compiler.stdin.close);
  if (!Platform.isWindows) ProcessSignal.sigterm.watch().listen(compiler.kill);
  final results = _Results(cache, isSingleBuild ? output : null);
  await _lines(compiler.stdout).map(results.passOn).forEach(stdout.writeln);
  await stdout.flush();
  exit(await compiler.exitCode);
}

Stream<String> _lines(Stream<List<int>> bytes) => const LineSplitter().bind(
      const Utf8Decoder(allowMalformed: true).bind(bytes),
    );

List<String> _withoutRegistrant(List<String> arguments) {
  bool isAboutIt(int at) =>
      at < arguments.length &&
      arguments[at].endsWith('dart_plugin_registrant.dart');
  return [
    for (final (at, argument) in arguments.indexed)
      if (!isAboutIt(at) && !(argument == '--source' && isAboutIt(at + 1)))
        argument,
  ];
}

/// Compiled code holds the values of constants, so each set has its own cache.
File _cacheFor(List<String> arguments) {
  final deciding = RegExp('^(-D|--enable-|--track-)');
  final key = (arguments.where(deciding.hasMatch).toSet().toList()..sort())
      .join('\n')
      .codeUnits
      .fold(0x811c9dc5, (hash, unit) => (hash ^ unit) * 0x100000001b3);
  return File('${_settings.caches}/${(key >>> 1).toRadixString(16)}.dill');
}

/// The app's package configuration, with ours added.
class _Packages {
  _Packages(this._apps);

  static final path = '$_folder/${pid}_package_config.json';

  final String _apps;
  String? _written;

  /// Returns whether the app's has changed, as it does at a `pub get`.
  bool refresh() {
    final config = _readJson(_apps), base = File(_apps).absolute.uri;
    final added = {for (final package in _settings.packages) package['name']};
    final text = jsonEncode({
      ...config,
      'packages': [
        for (final package
            in (config['packages']! as List).cast<Map<String, Object?>>())
          if (!added.contains(package['name']))
            {...package, 'rootUri': '${base.resolve('${package['rootUri']}')}'},
        ..._settings.packages,
      ],
    });
    if (text == _written) return false;
    File(path).writeAsStringSync(_written = text);
    return true;
  }
}

/// The compiler begins an answer with `result KEY`, and ends it with `KEY FILE
/// ERRORS`.
class _Results {
  _Results(this._cache, this._output);

  final File _cache;
  final String? _output;
  final _relinker = Relinker(_settings.onPhone);
  String? _key;

  /// Null until the first program has been compiled.
  bool? _hasSeam;

  String passOn(String line) {
    if (_key == null && line.startsWith('result ')) _key = line.substring(7);
    if (_key == null || !line.startsWith('$_key ')) return line;
    final key = _key!, end = line.lastIndexOf(' ');
    _key = null;
    if (!line.endsWith(' 0') || _hasSeam == false) return line;
    final compiled = File(line.substring(key.length + 1, end));
    final relinked = _output ?? '$_folder/$pid.relinked.dill';
    try {
      final pieces = _relinker.relink(compiled.readAsBytesSync());
      if (_hasSeam == null) _keep(compiled);
      final draft = File('$relinked.draft').openSync(mode: FileMode.writeOnly);
      pieces.forEach(draft.writeFromSync);
      draft.closeSync();
      File(draft.path).renameSync(relinked);
      _hasSeam = true;
      return '$key $relinked 0';
    } on Object catch (error) {
      final why = error is FormatException ? error.message : '$error';
      if (_hasSeam ??= false) {
        // Code without the seam must never run in an app that passes for sealed.
        stderr.writeln('marionette.dart:1:1: Error: $why Use hot_restart.');
        return '$key ${compiled.path} 1';
      }
      File('$_folder/no_seam').writeAsStringSync(why);
      return line;
    }
  }

  void _keep(File compiled) {
    _cache.parent.createSync(recursive: true);
    // Freeing so large a file takes a while, for which the tool need not wait.
    if (_cache.existsSync()) {
      _cache.renameSync('$_folder/$pid.old.dill').delete().ignore();
    }
    compiled.renameSync(_cache.path);
    final newestFirst = _cache.parent.listSync()
      ..sort((a, b) => b.statSync().modified.compareTo(a.statSync().modified));
    for (final old in newestFirst.skip(_mostCaches)) {
      old.delete().ignore(); // Another launch may have done it.
    }
  }
}
