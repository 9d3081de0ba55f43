import 'dart:io';

import 'package:file_picker/file_picker.dart';

import '../support.dart';

final Checks checks = {
  '': () async {
    final dynamic picked = await FilePicker.pickFiles(
      type: FileType.custom,
      allowedExtensions: ['csv'],
    );
    final PlatformFile file = (picked is List ? picked : picked.files).single;
    same(
      [file.name.endsWith('.csv'), File(file.path!).existsSync()],
      [true, true],
    );
  },
};
