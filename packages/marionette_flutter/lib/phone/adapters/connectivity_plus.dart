import 'package:connectivity_plus_platform_interface/connectivity_plus_platform_interface.dart';

import '../plugins/connectivity_plus.dart';

void install() =>
    takesListOfConnections = ConnectivityPlatform.instance.checkConnectivity
        is Future<List<Object?>> Function();
