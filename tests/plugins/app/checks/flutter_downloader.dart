import 'package:flutter_downloader/flutter_downloader.dart';

import '../support.dart';

final Checks checks = {
  '': () async {
    await FlutterDownloader.initialize();
    same((await FlutterDownloader.loadTasks())!.length, 0);
  },
};
