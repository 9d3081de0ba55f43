import 'service/service.dart';

/// Invoked by the server once it has loaded this package into a running app.
@pragma('vm:entry-point')
void install() => startService(null);
