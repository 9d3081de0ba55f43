import '../channels/plugin.dart';
import 'app_links.dart';
import 'app_settings.dart';
import 'audio_service.dart';
import 'audio_session.dart';
import 'audioplayers.dart';
import 'awesome_notifications.dart';
import 'background_fetch.dart';
import 'cloud_firestore.dart';
import 'connectivity_plus.dart';
import 'device_info_plus.dart';
import 'dynamic_color.dart';
import 'file_picker.dart';
import 'firebase_analytics.dart';
import 'firebase_app_check.dart';
import 'firebase_auth.dart';
import 'firebase_core.dart';
import 'firebase_crashlytics.dart';
import 'firebase_messaging.dart';
import 'firebase_remote_config.dart';
import 'flutter_displaymode.dart';
import 'flutter_downloader.dart';
import 'flutter_local_notifications.dart';
import 'flutter_secure_storage.dart';
import 'flutter_timezone.dart';
import 'fluttertoast.dart';
import 'geolocator.dart';
import 'google_mobile_ads.dart';
import 'google_sign_in.dart';
import 'home_widget.dart';
import 'image_picker.dart';
import 'in_app_purchase.dart';
import 'in_app_review.dart';
import 'just_audio.dart';
import 'local_auth.dart';
import 'open_filex.dart';
import 'package_info_plus.dart';
import 'path_provider.dart';
import 'permission_handler.dart';
import 'platform_views.dart';
import 'purchases_flutter.dart';
import 'quick_actions.dart';
import 'receive_sharing_intent.dart';
import 'sentry_flutter.dart';
import 'share_plus.dart';
import 'shared_preferences.dart';
import 'sqflite.dart';
import 'system.dart';
import 'system_theme.dart';
import 'url_launcher.dart';
import 'wakelock_plus.dart';

/// The plugins that a headless app finds working.
const allPlugins = <Plugin Function(PluginHost host)>[
  appLinks,
  appSettings,
  audioService,
  audioSession,
  audioplayers,
  cloudFirestore,
  connectivity,
  deviceInfo,
  dynamicColor,
  filePicker,
  firebaseAnalytics,
  firebaseAppCheck,
  firebaseAuth,
  firebaseCore,
  firebaseCrashlytics,
  firebaseMessaging,
  firebaseRemoteConfig,
  displayMode,
  localNotifications,
  secureStorage,
  flutterTimezone,
  fluttertoast,
  geolocator,
  googleSignIn,
  homeWidget,
  imagePicker,
  inAppPurchase,
  inAppReview,
  justAudio,
  localAuth,
  openFilex,
  packageInfo,
  pathProvider,
  permissionHandler,
  quickActions,
  receiveSharingIntent,
  sentry,
  share,
  sharedPreferences,
  sharedPreferencesAsync,
  sqflite,
  system,
  urlLauncher,
  platformViews,
  systemTheme,
  mobileAds,
  revenueCat,
  awesomeNotifications,
  backgroundFetch,
  downloader,
  wakelock,
];
