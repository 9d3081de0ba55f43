import 'package:flutter/services.dart';

import '../../src/protocol/json.dart';
import '../channels/plugin.dart';
import '../firebase/tokens.dart';

/// The phone has one Google account, which a person always agrees to use. The
/// channel is that of google_sign_in 6, and our adapter puts version 7 on it.
Plugin googleSignIn(PluginHost host) {
  late final store = host.storage.store('google_sign_in');
  bool isSignedIn() => store['isSignedIn'] == true;
  Json account() {
    final it = <String, Object?>{
      'id': 'simulated',
      'email': 'user@example.com',
      'displayName': 'Simulated User',
      ...?(store['account'] as Map?)?.cast(),
    };
    final claims = {
      'sub': it['id'],
      'email': it['email'],
      'name': it['displayName']
    };
    return {
      ...it,
      'idToken': unsignedToken(issued(claims)),
      'accessToken': 'simulated',
      'serverAuthCode': 'simulated',
    };
  }

  void addUser(Json event) {
    event.requireFields({
      for (final name in ['id', 'email', 'displayName', 'photoUrl'])
        name: String,
    });
    store['account'] = {'id': event['email'] ?? 'simulated', ...event};
  }

  return Plugin(
    'google_sign_in',
    channels: ['plugins.flutter.io/google_sign_in'],
    quiet: {'init'},
    methods: {
      'signIn': (_) {
        store['isSignedIn'] = true;
        return account();
      },
      'signInSilently': (_) => isSignedIn()
          ? account()
          : throw PlatformException(code: 'sign_in_required'),
      'getTokens': (_) => account(),
      'isSignedIn': (_) => isSignedIn(),
      'requestScopes': (_) => true,
      for (final method in ['signOut', 'disconnect'])
        method: (_) => store['isSignedIn'] = null,
      ...answer(null, ['init', 'clearAuthCache']),
    },
    events: {
      'addUser': addUser,
      'signIn': (event) {
        addUser(event);
        store['isSignedIn'] = true;
      },
    },
  );
}
