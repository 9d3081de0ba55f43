import 'dart:io';

import 'package:open_filex/open_filex.dart';
import 'package:path_provider/path_provider.dart';

import '../support.dart';

final Checks checks = {
  '': () async {
    final file = File('${(await getTemporaryDirectory()).path}/report.txt');
    same((await OpenFilex.open(file.path)).type, ResultType.fileNotFound);
    file.writeAsStringSync('A pear');
    same((await OpenFilex.open(file.path)).type, ResultType.done);
  },
};
