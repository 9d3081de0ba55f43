import 'dart:ui';

/// What the app gets for `PlatformDispatcher.instance`, if a link started it.
PlatformDispatcher? linkedDispatcher;

/// Only the platform can tell the engine its initial route, so the app gets a
/// dispatcher that passes all else on to the engine's.
class LinkedDispatcher implements PlatformDispatcher {
  LinkedDispatcher(this.defaultRouteName, this._members);

  @override
  final String defaultRouteName;

  /// A function for each getter, setter and method of the engine's dispatcher.
  /// They differ between Flutters, so the server makes them.
  final Map<Symbol, Function> _members;

  @override
  Object? noSuchMethod(Invocation call) {
    final member = _members[call.memberName]!;
    return Function.apply(
      call.isMethod ? (member as Object? Function())()! as Function : member,
      call.positionalArguments,
      call.namedArguments,
    );
  }
}
