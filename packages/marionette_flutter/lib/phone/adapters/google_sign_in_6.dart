import 'package:google_sign_in_platform_interface/google_sign_in_platform_interface.dart';
import 'package:google_sign_in_platform_interface/src/method_channel_google_sign_in.dart';

void install() => GoogleSignInPlatform.instance = MethodChannelGoogleSignIn();
