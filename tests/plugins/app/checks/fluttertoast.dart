import 'package:fluttertoast/fluttertoast.dart';

import '../support.dart';

final Checks checks = {
  '': () async {
    same(await Fluttertoast.showToast(msg: 'Saved'), true);
  },
};
