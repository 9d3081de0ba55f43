import 'package:quick_actions_platform_interface/method_channel/method_channel_quick_actions.dart';
import 'package:quick_actions_platform_interface/platform_interface/quick_actions_platform.dart';

void install() => QuickActionsPlatform.instance = MethodChannelQuickActions();
