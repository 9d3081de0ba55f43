import 'package:flutter/painting.dart';
import 'package:image_picker/image_picker.dart';

import '../support.dart';

final Checks checks = {
  '': () async {
    final picked = await ImagePicker().pickImage(source: ImageSource.gallery);
    same(
      (await decodeImageFromList(await picked!.readAsBytes())).width > 0,
      true,
    );
  },
};
