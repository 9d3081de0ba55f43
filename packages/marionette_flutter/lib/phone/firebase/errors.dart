import 'package:flutter/services.dart';

const stubbedFailure = 'Failed by stub_plugin.';

/// Most of Firebase's packages take an exception's code from its details.
PlatformException firebaseError(String code, String message) =>
    PlatformException(
      code: code,
      message: message,
      details: {'code': code, 'message': message},
    );

/// A `Plugin.fail` for a package of Firebase.
Never failAsFirebase(String? method, dynamic arguments, String code) =>
    throw firebaseError(code, stubbedFailure);
