import '../channels/plugin.dart';
import 'app_links.dart';
import 'connectivity_plus.dart';
import 'device_info_plus.dart';
import 'file_picker.dart';
import 'firebase_analytics.dart';
import 'firebase_core.dart';
import 'firebase_crashlytics.dart';
import 'flutter_secure_storage.dart';
import 'geolocator.dart';
import 'image_picker.dart';
import 'local_auth.dart';
import 'package_info_plus.dart';
import 'path_provider.dart';
import 'permission_handler.dart';
import 'share_plus.dart';
import 'shared_preferences.dart';
import 'sqflite.dart';
import 'system.dart';
import 'url_launcher.dart';

/// The plugins that a headless app finds working.
const allPlugins = <Plugin Function(PluginHost host)>[
  appLinks,
  connectivity,
  deviceInfo,
  filePicker,
  firebaseAnalytics,
  firebaseCore,
  firebaseCrashlytics,
  secureStorage,
  geolocator,
  imagePicker,
  localAuth,
  packageInfo,
  pathProvider,
  permissionHandler,
  share,
  sharedPreferences,
  sharedPreferencesAsync,
  sqflite,
  system,
  urlLauncher,
];
