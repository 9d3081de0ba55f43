import 'package:local_auth/local_auth.dart';

import '../support.dart';

final Checks checks = {
  '': () async {
    same(await LocalAuthentication().getAvailableBiometrics(), [
      BiometricType.fingerprint,
    ]);
    same(
      await LocalAuthentication().authenticate(localizedReason: 'To pay'),
      true,
    );
  },
};
