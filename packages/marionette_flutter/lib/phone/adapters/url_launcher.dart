import 'package:url_launcher_platform_interface/method_channel_url_launcher.dart';
import 'package:url_launcher_platform_interface/url_launcher_platform_interface.dart';

void install() => UrlLauncherPlatform.instance = _Launcher();

/// The stock class owns to only one of a phone's ways to open a link.
class _Launcher extends MethodChannelUrlLauncher {
  @override
  Future<bool> supportsMode(PreferredLaunchMode mode) async => true;
}
