/// Other programs, and what the app is told of the one that it runs in.
library;

import 'dart:convert';
import 'dart:io' as io;

import '../conditions.dart';
import '../exits.dart';
import '../open_exits.dart';

void _start(String program, List<String> arguments) => leave(
      Way.process,
      [program, ...arguments].join(' '),
      (error) => _Held(program, arguments, error),
    );

class _Held extends io.ProcessException {
  _Held(String program, List<String> arguments, this.osError)
      : super(program, arguments, osError.message, osError.errorCode);

  final io.OSError osError;

  @override
  Type get runtimeType => io.ProcessException;
}

abstract final class Process {
  static Future<io.Process> start(String program, List<String> arguments,
      {String? workingDirectory,
      Map<String, String>? environment,
      bool includeParentEnvironment = true,
      bool runInShell = false,
      io.ProcessStartMode mode = io.ProcessStartMode.normal}) async {
    _start(program, arguments);
    final process = await io.Process.start(program, arguments,
        workingDirectory: workingDirectory,
        environment: environment,
        includeParentEnvironment: includeParentEnvironment,
        runInShell: runInShell,
        mode: mode);
    final command = [program, ...arguments].join(' ');
    // A detached process does not tell of its end.
    mode == io.ProcessStartMode.normal ||
            mode == io.ProcessStartMode.inheritStdio
        ? keepTrackUntil(command, process.exitCode)
        : keepTrackOf(command, () => true);
    return process;
  }

  static Future<io.ProcessResult> run(String program, List<String> arguments,
      {String? workingDirectory,
      Map<String, String>? environment,
      bool includeParentEnvironment = true,
      bool runInShell = false,
      Encoding? stdoutEncoding = io.systemEncoding,
      Encoding? stderrEncoding = io.systemEncoding}) async {
    _start(program, arguments);
    final result = io.Process.run(program, arguments,
        workingDirectory: workingDirectory,
        environment: environment,
        includeParentEnvironment: includeParentEnvironment,
        runInShell: runInShell,
        stdoutEncoding: stdoutEncoding,
        stderrEncoding: stderrEncoding);
    keepTrackUntil([program, ...arguments].join(' '), result);
    return result;
  }

  static io.ProcessResult runSync(String program, List<String> arguments,
      {String? workingDirectory,
      Map<String, String>? environment,
      bool includeParentEnvironment = true,
      bool runInShell = false,
      Encoding? stdoutEncoding = io.systemEncoding,
      Encoding? stderrEncoding = io.systemEncoding}) {
    _start(program, arguments);
    return io.Process.runSync(program, arguments,
        workingDirectory: workingDirectory,
        environment: environment,
        includeParentEnvironment: includeParentEnvironment,
        runInShell: runInShell,
        stdoutEncoding: stdoutEncoding,
        stderrEncoding: stderrEncoding);
  }

  static bool killPid(int pid,
      [io.ProcessSignal signal = io.ProcessSignal.sigterm]) {
    _start('kill', ['$pid']);
    return io.Process.killPid(pid, signal);
  }
}

abstract final class Platform {
  static String get operatingSystem => Conditions.current.platform;
  static bool get isAndroid => operatingSystem == 'android';
  static bool get isIOS => operatingSystem == 'ios';
  static bool get isMacOS => operatingSystem == 'macos';
  static bool get isWindows => operatingSystem == 'windows';
  static bool get isLinux => operatingSystem == 'linux';
  static String get localeName => Conditions.current.locale;

  static String get operatingSystemVersion => switch (operatingSystem) {
        'android' => 'AP3A.241005.015',
        'ios' => 'Version 18.0 (Build 22A3354)',
        _ => io.Platform.operatingSystemVersion,
      };

  /// Without what says that the app is under test, or that we are there.
  static final Map<String, String> environment = Map.unmodifiable(
    <String, String>{...io.Platform.environment}..removeWhere(
        (String name, _) =>
            name == 'FLUTTER_TEST' || name.startsWith('MARIONETTE_'),
      ),
  );
}
