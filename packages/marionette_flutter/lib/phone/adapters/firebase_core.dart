import 'package:firebase_core_platform_interface/firebase_core_platform_interface.dart';

void install() => FirebasePlatform.instance = _Firebase();

/// An app that gives no options counts on a file in its native project. Only on
/// Android does the plugin ask for that, so this stands in for it everywhere.
class _Firebase extends MethodChannelFirebase {
  static const _bundled = FirebaseOptions(
    apiKey: 'simulated',
    appId: 'simulated',
    messagingSenderId: 'simulated',
    projectId: 'simulated',
  );

  @override
  Future<FirebaseAppPlatform> initializeApp({
    String? name,
    FirebaseOptions? options,
  }) {
    final isFirstDefault =
        (name ?? defaultFirebaseAppName) == defaultFirebaseAppName &&
            apps.every((app) => app.name != defaultFirebaseAppName);
    return super.initializeApp(
      name: name,
      options: options ?? (isFirstDefault ? _bundled : null),
    );
  }
}
