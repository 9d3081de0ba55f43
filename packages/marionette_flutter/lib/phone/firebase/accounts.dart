/// Firebase Auth's accounts, and who is signed in.
library;

import 'dart:convert';

import '../../src/protocol/json.dart';
import '../channels/plugin.dart';
import '../conditions.dart';
import '../storage.dart';
import 'errors.dart';
import 'tokens.dart';

/// The code of every simulated text message.
const smsCode = '123456';
const defaultApp = '[DEFAULT]';

int get _now => Conditions.current.now.millisecondsSinceEpoch;

/// An account as it is stored.
extension type Account(Json fields) implements Object {
  String get uid => fields['uid']! as String;
  String? get email => fields['email'] as String?;

  /// Its id with each provider that it can sign in by.
  Map<Object?, Object?> get providers => fields['providers']! as Map;

  /// One that was seeded with no password takes any.
  bool accepts(String? password) =>
      providers.containsKey('password') &&
      (fields['password'] == null ||
          fields['password'] == _digest('$password'));

  void setPassword(String password) {
    if (password.length < 6) {
      throw firebaseError(
          'weak-password', 'Password should be at least 6 characters');
    }
    fields['password'] = _digest(password);
  }

  /// FNV-1a. It keeps a password's text out of the phone's files, and no more.
  static int _digest(String password) => utf8.encode(password).fold(
      0x811c9dc5, (hash, byte) => ((hash ^ byte) * 0x01000193) & 0xffffffff);

  /// The package's `UserInfo`, in the order of its fields.
  Json get info => {
        'uid': uid,
        'email': email,
        'displayName': fields['displayName'],
        'photoUrl': fields['photoUrl'],
        'phoneNumber': fields['phoneNumber'],
        'isAnonymous': providers.isEmpty && fields['isCustom'] != true,
        'isEmailVerified': fields['emailVerified'] == true,
        'providerId': 'firebase',
        'tenantId': null,
        'refreshToken': 'simulated',
        'creationTimestamp': fields['created'],
        'lastSignInTimestamp': fields['signedIn'],
      };

  List<Json> get providerData => [
        for (final MapEntry(key: provider, value: id) in providers.entries)
          {...info, 'providerId': provider, 'uid': id},
      ];

  /// As the package reads it from an event, or from the app's constants.
  List<Object?> get asLists => [
        [...info.values],
        providerData
      ];
}

/// Who a credential says that a person is.
class Identity {
  /// [credential] is the package's map, of a password, a phone or an OAuth provider.
  Identity(Map<Object?, Object?> credential)
      : provider = '${credential['providerId']}',
        password = credential['secret'] as String? {
    if (provider == 'password') {
      id = validEmail(credential['email']);
      profile = {'email': id, if (password == null) 'emailVerified': true};
    } else if (provider == 'phone') {
      if (credential['smsCode'] != smsCode) {
        throw firebaseError('invalid-verification-code',
            'The verification code from SMS is invalid.');
      }
      id = '${credential['verificationId']}';
      profile = {'phoneNumber': id};
    } else {
      final claims = claimsOf(credential['idToken']);
      id = '${claims['sub'] ?? 'simulated'}';
      profile = {
        'email': '${claims['email'] ?? 'user@example.com'}'.toLowerCase(),
        'displayName': '${claims['name'] ?? 'Simulated User'}',
        'emailVerified': true,
      };
    }
  }

  final String provider;

  /// Null for a link that was sent by email.
  final String? password;
  late final String id;
  late final Json profile;

  bool get hasPassword => provider == 'password' && password != null;
}

String validEmail(Object? email) {
  if (RegExp(r'^[^@\s]+@[^@\s]+$').hasMatch('$email')) {
    return '$email'.toLowerCase();
  }
  throw firebaseError('invalid-email', 'The email address is badly formatted.');
}

class Accounts {
  Accounts(this._storage);

  final Storage _storage;

  Store get _accounts => _storage.store('firebase_accounts');

  /// The uid of each Firebase app's user.
  Store get _sessions => _storage.store('firebase_sessions');

  /// A copy, whose changes count once it is saved.
  Account? byUid(Object? uid) => switch (_accounts['$uid']) {
        final Map<Object?, Object?> stored => Account({
            ...stored.cast(),
            'providers': {...stored['providers']! as Map},
          }),
        _ => null,
      };

  Account? _first(bool Function(Account) test) =>
      _accounts.keys.map(byUid).nonNulls.where(test).firstOrNull;

  Account? byEmail(Object? email) =>
      email == null ? null : _first((it) => it.email == email);

  Account? ownerOf(Identity it) =>
      _first((account) => account.providers[it.provider] == it.id);

  Account? userOf(String app) => byUid(_sessions[app]);

  Account blank([String? uid]) {
    final count = _sessions[''] = (_sessions[''] as int? ?? 0) + 1;
    return Account({
      'uid': uid ?? 'simulated-user-$count',
      'created': _now,
      'providers': <Object?, Object?>{},
    });
  }

  Account save(Account account) {
    if ((byEmail(account.email)?.uid ?? account.uid) != account.uid) {
      throw firebaseError('email-already-in-use',
          'The email address is already in use by another account.');
    }
    _accounts[account.uid] = account.fields;
    return account;
  }

  void delete(Account account) => _accounts.removeAll([account.uid]);

  /// Signs [account] in to [app], or nobody.
  void setUser(String app, Account? account) {
    if (account != null) save(account..fields['signedIn'] = _now);
    _sessions.setAll({app: account?.uid});
  }

  /// Lets [account] sign in as [identity] too.
  Account link(Account account, Identity identity) {
    if (identity.hasPassword) account.setPassword(identity.password!);
    identity.profile.forEach((name, value) => account.fields[name] ??= value);
    return save(account..providers[identity.provider] = identity.id);
  }

  /// Makes or changes the account that a `stub_plugin` event describes.
  Account seed(Json event) {
    event.requireFields({
      for (final name in ['uid', 'email', 'password', 'displayName'])
        name: String,
      for (final name in ['photoUrl', 'phoneNumber']) name: String,
      'emailVerified': bool,
      'claims': Map,
    });
    final email = event['email'] == null ? null : validEmail(event['email']);
    final uid = event['uid'] as String?;
    final account = (uid == null ? byEmail(email) : byUid(uid)) ?? blank(uid);
    account.fields.addAll({...event}..remove('password'));
    if (email != null) {
      account.providers['password'] = account.fields['email'] = email;
    }
    if (event['phoneNumber'] case final id?) account.providers['phone'] = id;
    if (event['password'] case final String it) account.setPassword(it);
    return save(account);
  }
}
