import 'dart:io';

import 'package:file_picker/file_picker.dart';
import 'package:file_picker/src/file_picker_io.dart' show FilePickerIO;
import 'package:flutter/services.dart';
import 'package:plugin_platform_interface/plugin_platform_interface.dart';

void install() => FilePicker.platform = _Picker();

const _channel = MethodChannel('miguelruivo.flutter.plugins.filepicker');

/// On a desktop host the stock class speaks JSON, which loses a file's bytes,
/// and will not save. Parameters change between versions, so go by name.
class _Picker with MockPlatformInterfaceMixin implements FilePickerIO {
  @override
  dynamic noSuchMethod(Invocation call) {
    final args = call.namedArguments;
    return switch (call.memberName) {
      #pickFiles => _pick(args),
      #getDirectoryPath => _channel.invokeMethod<String>('dir'),
      #saveFile => _channel.invokeMethod<String>('save', {
          'fileName': args[#fileName],
          'bytes': args[#bytes],
        }),
      #clearTemporaryFiles => _channel.invokeMethod<bool>('clear'),
      _ => super.noSuchMethod(call),
    };
  }

  Future<FilePickerResult?> _pick(Map<Symbol, dynamic> args) async {
    final files = await _channel.invokeListMethod<Map>(
      (args[#type] as FileType).name,
      {
        'allowedExtensions': args[#allowedExtensions],
        'withData': args[#withData],
      },
    );
    if (files == null) return null;
    return FilePickerResult([
      for (final file in files)
        PlatformFile.fromMap(
          file,
          readStream: args[#withReadStream] == true
              ? File(file['path'] as String).openRead()
              : null,
        ),
    ]);
  }
}
