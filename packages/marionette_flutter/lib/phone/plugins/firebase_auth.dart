import 'package:flutter/services.dart';

import '../../src/protocol/json.dart';
import '../channels/plugin.dart';
import '../firebase/accounts.dart';
import '../firebase/errors.dart';
import '../firebase/tokens.dart';

const _streams = 'plugins.flutter.io/firebase_auth';

/// Accounts on the phone. No email or text message is sent.
Plugin firebaseAuth(PluginHost host) {
  final accounts = Accounts(host.storage);
  Future<void> become(String app, Account? user) async {
    final before = accounts.userOf(app);
    accounts.setUser(app, user);
    final event = {'user': user?.asLists};
    if (user == null || user.uid != before?.uid) {
      await host.emit('$_streams/auth-state/$app', null, event);
    }
    await host.emit('$_streams/id-token/$app', null, event);
  }

  Account seed(Json event) {
    try {
      return accounts.seed(event);
    } on PlatformException catch (error) {
      throw BadEvent(error.code);
    }
  }

  // A phone's verification is told on a stream of its own.
  final verifications = <String, Json>{};
  String verify(Json event) {
    final channel = '$_streams/phone/${verifications.length}';
    verifications[channel] = event;
    return channel;
  }

  final methods = <String, Future<Object?> Function(_Call call)>{
    'registerAuthStateListener': (it) async => '$_streams/auth-state/${it.app}',
    'registerIdTokenListener': (it) async => '$_streams/id-token/${it.app}',
    'signInAnonymously': (it) => it.signInAnonymously(),
    'createUserWithEmailAndPassword': (it) =>
        it.signIn(accounts.link(accounts.blank(), it.byPassword), isNew: true),
    'signInWithEmailAndPassword': (it) => it.signInAs(it.byPassword),
    'signInWithEmailLink': (it) =>
        it.signInAs(Identity({'providerId': 'password', 'email': it.first})),
    'signInWithCustomToken': (it) => it.signInWithCustomToken(),
    for (final way in ['Credential', 'Provider']) ...{
      'signInWith$way': (it) => it.signInAs(it.identity),
      'linkWith$way': (it) => it.link(),
      'reauthenticateWith$way': (it) async => it.reauthenticate(),
    },
    'signOut': (it) => become(it.app, null),
    'delete': (it) {
      accounts.delete(it.user);
      return become(it.app, null);
    },
    'reload': (it) async => it.details(it.user),
    'getIdToken': (it) async => it.token(),
    'unlink': (it) async => it.unlink(),
    'updateProfile': (it) async => it.updateProfile(),
    'updateEmail': (it) async => it.updateEmail(),
    'updatePassword': (it) async =>
        it.details(accounts.save(it.user..setPassword('${it.first}'))),
    'updatePhoneNumber': (it) async => it.details(
        accounts.link(it.user..fields.remove('phoneNumber'), it.identity)),
    'fetchSignInMethodsForEmail': (it) async =>
        [...?accounts.byEmail(validEmail(it.first))?.providers.keys],
    'sendPasswordResetEmail': (it) async =>
        Left('emailed', 'password reset, to ${validEmail(it.first)}'),
    'sendSignInLinkToEmail': (it) async =>
        Left('emailed', 'sign-in link, to ${validEmail(it.first)}'),
    'sendEmailVerification': (it) async =>
        Left('emailed', 'verification, to ${it.user.email}'),
    'verifyBeforeUpdateEmail': (it) async =>
        Left('emailed', 'verification, to ${validEmail(it.first)}'),
    'verifyPhoneNumber': (it) async {
      final number = '${it.fields.first}';
      final sent = {'name': 'Auth#phoneCodeSent', 'verificationId': number};
      return Left('texted', 'the code $smsCode, to $number', verify(sent));
    },
    'setLanguageCode': (it) async => it.first ?? 'en',
  };
  return Plugin(
    'firebase_auth',
    channels: [
      'dev.flutter.pigeon.firebase_auth_platform_interface.',
      _streams
    ],
    quiet: {
      ...['registerAuthStateListener', 'registerIdTokenListener'],
      ...['listen', 'cancel'],
    },
    methods: {
      for (final MapEntry(key: name, value: handler) in methods.entries)
        name: (args) => handler(_Call(args as List, accounts, become)),
      'getEnrolledFactors': (_) => const <Object>[],
      ...answer(null, [
        ...['useEmulator', 'setSettings', 'initializeRecaptchaConfig'],
        ...['revokeTokenWithAuthorizationCode', 'revokeAccessToken', 'cancel'],
      ]),
    },
    methodsOn: (channel) => {
      'listen': (_) async {
        if (verifications[channel] case final event?) {
          await host.emit(channel, null, event);
        }
        return null;
      },
    },
    events: {
      'addUser': seed,
      'signIn': (event) => become(defaultApp, seed(event)),
      'signOut': (_) => become(defaultApp, null),
    },
    fail: (method, args, code) => method == 'verifyPhoneNumber'
        ? verify({
            'name': 'Auth#phoneVerificationFailed',
            'error': {'details': firebaseError(code, stubbedFailure).details},
          })
        : failAsFirebase(method, args, code),
  );
}

/// One call of the app's. Its first argument names the Firebase app.
class _Call {
  _Call(this._args, this._accounts, this._become);

  final List<dynamic> _args;
  final Accounts _accounts;
  final Future<void> Function(String app, Account? user) _become;

  String get app => _args[0]['value'][0] as String;
  Object? get first => _args[1];

  /// Those of [first], if it is a Pigeon class.
  List<Object?> get fields => _args[1]['value'] as List;

  Account get user =>
      _accounts.userOf(app) ??
      (throw firebaseError('no-current-user', 'No user currently signed in.'));

  Identity get byPassword =>
      Identity({'providerId': 'password', 'email': first, 'secret': _args[2]});

  /// From a credential's map, or from a `SignInProvider`.
  Identity get identity => Identity(_args[1][r'$type'] == null
      ? first! as Map
      : {'providerId': fields.first});

  /// Up to firebase_auth 6.3, Pigeon numbered the classes by the alphabet.
  Json _class(List<Object?> fields, {required int type, required int old}) =>
      pigeon(_args[0][r'$type'] == 128 ? old : type, fields);

  Json details(Account account) => _class(type: 139, old: 142, [
        _class(type: 138, old: 143, [...account.info.values]),
        account.providerData,
      ]);

  Json _credential(Account account, {bool isNew = false, Object? provider}) =>
      _class(type: 140, old: 141, [
        details(account),
        _class(type: 136, old: 132, [isNew, provider, null, null, null]),
        null,
      ]);

  Future<Json> signIn(Account account,
      {required bool isNew, String? provider}) async {
    provider ??= account.providers.keys.firstOrNull as String?;
    await _become(app, account..fields['provider'] = provider);
    return _credential(account, isNew: isNew, provider: provider);
  }

  Future<Json> signInAnonymously() {
    final current = _accounts.userOf(app);
    final isAnonymous = current?.info['isAnonymous'] == true;
    return signIn(isAnonymous ? current! : _accounts.blank(),
        isNew: !isAnonymous);
  }

  Future<Json> signInWithCustomToken() {
    final claims = claimsOf(first);
    final known = _accounts.byUid(claims['uid']);
    final account = known ?? _accounts.blank(claims['uid']?.toString());
    account.fields.addAll({'isCustom': true, 'claims': claims['claims']});
    return signIn(account, isNew: known == null, provider: 'custom');
  }

  /// The account that has [identity]. A password must be the right one.
  Account? _verified(Identity identity) {
    final owner = _accounts.ownerOf(identity);
    if (!identity.hasPassword || (owner?.accepts(identity.password) ?? false)) {
      return owner;
    }
    throw firebaseError('invalid-credential',
        'The supplied auth credential is incorrect, malformed or has expired.');
  }

  Future<Json> signInAs(Identity identity) {
    final owner = _verified(identity);
    final known = owner ?? _accounts.byEmail(identity.profile['email']);
    return signIn(owner ?? _accounts.link(known ?? _accounts.blank(), identity),
        isNew: known == null, provider: identity.provider);
  }

  Future<Json> link() async {
    if (user.providers.containsKey(identity.provider)) {
      throw firebaseError('provider-already-linked',
          'User has already been linked to the given provider.');
    }
    if (!identity.hasPassword && _accounts.ownerOf(identity) != null) {
      throw firebaseError('credential-already-in-use',
          'This credential is already associated with a different user account.');
    }
    return signIn(_accounts.link(user, identity),
        isNew: false, provider: identity.provider);
  }

  Json reauthenticate() => _verified(identity)?.uid == user.uid
      ? _credential(user, provider: identity.provider)
      : throw firebaseError('user-mismatch',
          'The supplied credentials do not correspond to the signed in user.');

  Json unlink() => user.providers.containsKey(first)
      ? _credential(_accounts.save(user..providers.remove(first)))
      : throw firebaseError('no-such-provider',
          'User was not linked to an account with the given provider.');

  Json updateProfile() {
    final [name, photo, hasName, hasPhoto] = fields;
    return details(_accounts.save(user
      ..fields.addAll({
        if (hasName == true) 'displayName': name,
        if (hasPhoto == true) 'photoUrl': photo,
      })));
  }

  Json updateEmail() {
    final (account, email) = (user, validEmail(first));
    account.fields.addAll({'email': email, 'emailVerified': false});
    if (account.providers.containsKey('password')) {
      account.providers['password'] = email;
    }
    return details(_accounts.save(account));
  }

  Json token() {
    final Account(:uid, :email, :fields) = user;
    final provider =
        fields['provider'] ?? user.providers.keys.firstOrNull ?? 'anonymous';
    final claims = issued({
      ...?(fields['claims'] as Map?)?.map((k, v) => MapEntry('$k', v)),
      'sub': uid,
      'user_id': uid,
      if (email != null) 'email': email,
      if (email != null) 'email_verified': fields['emailVerified'] == true,
      'firebase': {'sign_in_provider': provider},
    });
    int ms(String claim) => (claims[claim]! as int) * 1000;
    return _class(type: 146, old: 135, [
      ...[unsignedToken(claims), ms('exp'), fields['signedIn'], ms('iat')],
      ...[provider, claims, null],
    ]);
  }
}
