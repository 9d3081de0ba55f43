/// Knows the errors that the phone gave the app, by identity.
library;

/// An error that comes of a stub or of the seal, and of no fault in the app.
/// The mark is a type, since that survives being copied to another isolate.
abstract interface class Injected {
  /// `held`, `offline`, `timeout` or `unrecorded`.
  String get reason;
}

/// The reason of [error], or of the error that it wraps, if that is [Injected].
String? injectedIn(Object? error, [int depth = 4]) {
  if (error is Injected) return error.reason;
  if (error == null || depth == 0) return null;
  for (final causeOf in _causes) {
    try {
      if (injectedIn(causeOf(error), depth - 1) case final reason?) {
        return reason;
      }
    } on NoSuchMethodError {
      continue;
    }
  }
  return null;
}

/// Where `dart:io` and the usual clients keep the error that they wrap.
final _causes = <Object? Function(dynamic error)>[
  (error) => error.osError,
  (error) => error.cause,
  (error) => error.error,
  (error) => error.inner,
  (error) => error.originalException,
  (error) => error.linkException,
];
