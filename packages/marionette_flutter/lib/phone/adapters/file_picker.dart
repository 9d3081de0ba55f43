import 'dart:io';

import 'package:cross_file/cross_file.dart';
import 'package:file_picker_platform_interface/file_picker_platform_interface.dart';
import 'package:flutter/services.dart';
import 'package:plugin_platform_interface/plugin_platform_interface.dart';

void install() => FilePickerPlatform.instance = _Picker();

const _channel = MethodChannel('miguelruivo.flutter.plugins.filepicker');

/// Speaks the channel of the plugin's earlier versions. Its methods have many
/// parameters, which change, so they are taken by name.
class _Picker with MockPlatformInterfaceMixin implements FilePickerPlatform {
  @override
  dynamic noSuchMethod(Invocation call) {
    final args = call.namedArguments;
    Future<List<PlatformFile>> pick() async => [
          for (final file in await _channel.invokeListMethod<Map>(
                (args[#type] as FileType).name,
                {'allowedExtensions': args[#allowedExtensions]},
              ) ??
              [])
            _File(File(file['path'] as String)),
        ];
    return switch (call.memberName) {
      #pickFiles => pick(),
      #pickFile => pick().then((files) => files.firstOrNull),
      #pickFileAndDirectoryPaths => pick().then(
          (files) => [for (final file in files) file.path!],
        ),
      #getDirectoryPath => _channel.invokeMethod<String>('dir'),
      #saveFile => _channel.invokeMethod<String>('save', {
          'fileName': args[#fileName],
          'bytes': args[#bytes],
        }).then((path) => path == null ? null : Uri.file(path)),
      #clearTemporaryFiles => _channel.invokeMethod<void>('clear'),
      _ => super.noSuchMethod(call),
    };
  }
}

final class _File extends PlatformFile {
  _File(this._file);

  final File _file;

  @override
  String get name => uri.pathSegments.last;

  @override
  Uri get uri => _file.uri;

  @override
  XFile get xFile => XFile(_file.path);

  @override
  Future<int> length() => _file.length();

  @override
  Future<Uint8List> readAsBytes() => _file.readAsBytes();

  @override
  Stream<Uint8List> readAsByteStream() => xFile.openRead();
}
