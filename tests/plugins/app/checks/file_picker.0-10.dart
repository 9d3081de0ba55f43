import 'dart:io';

import 'package:file_picker/file_picker.dart';

import '../support.dart';

final Checks checks = {
  '': () async {
    final picked = await FilePicker.platform.pickFiles(
      type: FileType.custom,
      allowedExtensions: ['csv'],
    );
    same(picked!.files.single.extension, 'csv');
    same(File(picked.files.single.path!).existsSync(), true);
  },
};
