/// The entry point imports this, so that the whole seam is compiled.
library;

// ignore_for_file: unused_import

import 'files.dart';
import 'flutter.dart';
import 'http.dart';
import 'link.dart';
import 'native.dart';
import 'processes.dart';
import 'sockets.dart';
import 'time.dart';
import 'workers.dart';
