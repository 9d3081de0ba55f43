import 'dart:async';

import 'package:firebase_auth/firebase_auth.dart';

import '../support.dart';

final Checks checks = {
  '': () async {
    await _auth.signOut();
    final states = <String?>[];
    final listener = _auth.authStateChanges().listen(
      (it) => states.add(it?.email),
    );
    await until(() => states.isNotEmpty);
    Future<UserCredential> create(String password) =>
        _auth.createUserWithEmailAndPassword(email: _bob, password: password);
    Future<UserCredential> signIn(String password) =>
        _auth.signInWithEmailAndPassword(email: _bob, password: password);
    same(await codeOf(() => create('a')), 'weak-password');
    same((await create('secret')).additionalUserInfo!.isNewUser, true);
    same(await codeOf(() => create('secret')), 'email-already-in-use');
    await _auth.currentUser!.updateDisplayName('Bob');
    await _auth.signOut();
    same(await codeOf(() => signIn('wrong')), 'invalid-credential');
    final bob = (await signIn('secret')).user!;
    same(
      [bob.displayName, bob.providerData.single.providerId],
      ['Bob', 'password'],
    );
    await bob.reauthenticateWithCredential(
      EmailAuthProvider.credential(email: _bob, password: 'secret'),
    );
    await _auth.sendPasswordResetEmail(email: _bob);
    await bob.delete();
    await until(() => states.length == 5);
    same(states, [null, _bob, null, _bob, null]);
    listener.cancel();
    final guest = (await _auth.signInAnonymously()).user!;
    final linked = (await guest.linkWithCredential(
      GoogleAuthProvider.credential(accessToken: 'a'),
    )).user!;
    same(
      [guest.isAnonymous, linked.isAnonymous, linked.uid],
      [true, false, guest.uid],
    );
    same(
      (await _auth.signInWithProvider(GoogleAuthProvider())).user!.uid,
      guest.uid,
    );
    final id = await _verify();
    Future<UserCredential> enter(String code) => _auth.signInWithCredential(
      PhoneAuthProvider.credential(verificationId: id, smsCode: code),
    );
    same(await codeOf(() => enter('000000')), 'invalid-verification-code');
    same((await enter('123456')).user!.phoneNumber, '+15550100');
  },
  'start': () async {
    final user = _auth.currentUser!;
    return '${user.uid} ${user.email} admin=${(await user.getIdTokenResult()).claims!['admin']}';
  },
  'listen': () async {
    _auth.authStateChanges().listen((it) => heard.value = 'user ${it?.uid}');
  },
  'failing': () async {
    return '${await codeOf(_auth.signInAnonymously)} ${await codeOf(_verify)}';
  },
};

const _bob = 'bob@example.com';

FirebaseAuth get _auth => FirebaseAuth.instance;

Future<String> _verify() {
  final sent = Completer<String>();
  _auth.verifyPhoneNumber(
    phoneNumber: '+15550100',
    verificationCompleted: (_) {},
    verificationFailed: sent.completeError,
    codeSent: (id, _) => sent.complete(id),
    codeAutoRetrievalTimeout: (_) {},
  );
  return sent.future;
}
