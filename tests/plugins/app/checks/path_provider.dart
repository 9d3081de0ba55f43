import 'package:path_provider/path_provider.dart';

import '../support.dart';

final Checks checks = {
  '': () async {
    final folder = await getApplicationDocumentsDirectory();
    same(folder.existsSync(), true);
    same((await inWorker(getApplicationDocumentsDirectory)).path, folder.path);
  },
};
