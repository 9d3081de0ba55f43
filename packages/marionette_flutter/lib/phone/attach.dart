import '../src/service/service.dart';
import 'service.dart';

/// Invoked by the server once it has loaded our code into a running app.
@pragma('vm:entry-point')
void install() {
  startService(null);
  isRunning = true;
  servePhone();
}
