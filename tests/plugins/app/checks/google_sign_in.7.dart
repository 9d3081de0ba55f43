import 'package:google_sign_in/google_sign_in.dart';

import '../support.dart';

final Checks checks = {
  '': () async {
    await _google.signOut();
    same(await _google.attemptLightweightAuthentication(), null);
    final account = await _google.authenticate();
    same(account.authentication.idToken!.split('.').length, 3);
    same(
      (await account.authorizationClient.authorizeScopes(['email']))
          .accessToken,
      'simulated',
    );
  },
  'start': () async {
    await _google.initialize();
    return '${(await _google.attemptLightweightAuthentication())?.email}';
  },
  'failing': () async {
    return (await codeOf(_google.authenticate)).split('.').last;
  },
};

final _google = GoogleSignIn.instance;
