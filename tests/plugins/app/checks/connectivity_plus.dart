import 'package:connectivity_plus/connectivity_plus.dart';

import '../support.dart';

final Checks checks = {
  '': () async {
    String plain(Object it) => '${it is List ? it.single : it}';
    same(
      plain(await Connectivity().checkConnectivity()),
      'ConnectivityResult.wifi',
    );
    same(
      plain(await Connectivity().onConnectivityChanged.first),
      'ConnectivityResult.wifi',
    );
  },
};
