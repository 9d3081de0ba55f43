import 'storage.dart';

/// One of the phone's permissions, whichever plugin asks. It is denied until it
/// is asked for, and is then granted.
class Permission {
  /// [_number] is permission_handler's.
  Permission(this._storage, this._number);

  Permission.location(Storage storage) : this(storage, _location);
  Permission.locationAlways(Storage storage) : this(storage, _always);
  Permission.notifications(Storage storage) : this(storage, 17);

  static const _location = 3, _always = 4, _whenInUse = 5;

  final Storage _storage;
  final int _number;

  Store get _granted => _storage.store('permissions');

  /// Any leave to have the location is leave to have it while the app is in use.
  bool get isGranted => (_number == _location || _number == _whenInUse
          ? [_location, _always, _whenInUse]
          : [_number])
      .any((number) => _granted['$number'] == 1);

  bool grant() {
    _granted['$_number'] = 1;
    return true;
  }
}
