import 'package:google_sign_in/google_sign_in.dart';

import '../support.dart';

final Checks checks = {
  '': () async {
    await _google.signOut();
    same(await _google.signInSilently(), null);
    final account = (await _google.signIn())!;
    same(
      [(await account.authentication).accessToken, await _google.isSignedIn()],
      ['simulated', true],
    );
  },
  'start': () async {
    return '${(await _google.signInSilently())?.email}';
  },
  'failing': () async {
    return await GoogleSignIn().signIn() ?? 'canceled';
  },
};

final _google = GoogleSignIn();
