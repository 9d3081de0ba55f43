// unless package:google_sign_in_platform_interface/src/method_channel_google_sign_in.dart
import 'package:flutter/services.dart';
import 'package:google_sign_in_platform_interface/google_sign_in_platform_interface.dart';

void install() => GoogleSignInPlatform.instance = _SignIn();

const _channel = MethodChannel('plugins.flutter.io/google_sign_in');

/// A stub's error is the name of a `GoogleSignInExceptionCode`.
Future<Map<Object?, Object?>?> _call(String method) async {
  try {
    return await _channel.invokeMapMethod(method);
  } on PlatformException catch (error) {
    if (error.code == 'sign_in_required') return null;
    final code = error.code.replaceFirst('sign_in_', '');
    throw GoogleSignInException(
      code: GoogleSignInExceptionCode.values.asNameMap()[code] ??
          GoogleSignInExceptionCode.unknownError,
      description: error.code,
    );
  }
}

Future<AuthenticationResults?> _signIn(String method) async {
  final account = await _call(method);
  if (account == null) return null;
  return AuthenticationResults(
    user: GoogleSignInUserData(
      id: '${account['id']}',
      email: '${account['email']}',
      displayName: account['displayName'] as String?,
      photoUrl: account['photoUrl'] as String?,
    ),
    authenticationTokens:
        AuthenticationTokenData(idToken: account['idToken'] as String?),
  );
}

Future<String?> _token(String name, AuthorizationRequestDetails request) async {
  final method = request.promptIfUnauthorized ? 'getTokens' : 'signInSilently';
  return (await _call(method))?[name] as String?;
}

class _SignIn extends GoogleSignInPlatform {
  @override
  Future<void> init(_) => _call('init');

  @override
  bool supportsAuthenticate() => true;

  @override
  bool authorizationRequiresUserInteraction() => false;

  @override
  Future<AuthenticationResults?> attemptLightweightAuthentication(_) =>
      _signIn('signInSilently');

  @override
  Future<AuthenticationResults> authenticate(_) async =>
      await _signIn('signIn') ??
      (throw const GoogleSignInException(
          code: GoogleSignInExceptionCode.canceled));

  @override
  Future<ClientAuthorizationTokenData?> clientAuthorizationTokensForScopes(
      params) async {
    final token = await _token('accessToken', params.request);
    return token == null
        ? null
        : ClientAuthorizationTokenData(accessToken: token);
  }

  @override
  Future<ServerAuthorizationTokenData?> serverAuthorizationTokensForScopes(
      params) async {
    final code = await _token('serverAuthCode', params.request);
    return code == null
        ? null
        : ServerAuthorizationTokenData(serverAuthCode: code);
  }

  @override
  Future<void> clearAuthorizationToken(_) => _call('clearAuthCache');

  @override
  Future<void> signOut(_) => _call('signOut');

  @override
  Future<void> disconnect(_) => _call('disconnect');
}
