/// Keeps `dart:io`'s record of requests within bounds.
///
/// While it records, `dart:io` holds every body for ever, at eight bytes to the
/// byte. Its record is private, so the server hands it over through the VM.
library;

import 'dart:async';
import 'dart:convert';
import 'dart:developer';

import '../protocol/call.dart';
import '../protocol/json.dart';
import '../protocol/refusal.dart';

const _longestBody = 2 << 20, _beginning = 100000, _allBodies = 6 << 20;
const _mostRequests = 4000;

/// The server puts the record in here, as a map from ids to requests.
final _handedOver = <Object?>[];

/// How many bytes have been cut from each body.
final _cutOff = Expando<int>();
_Trimmer? _trimmer;
Timer? _timer;
bool _isWanted = false;

Map<String, dynamic>? get _record =>
    _handedOver.firstOrNull as Map<String, dynamic>?;

/// The id of the last request that the app began: empty if it has begun none,
/// and null if the record has not been handed over.
String? get newestRequest => switch (_record) {
      final record? => record.keys.lastOrNull ?? '',
      null => null,
    };

/// With `trim`, starts or ends the trimming. With `request`, gives the first
/// `most` bytes of its bodies. If the record is missing, says where it belongs.
Future<Json> recordedRequests(Call call) async {
  final record = _record;
  if (record == null) return {'holder': Service.getObjectId(_handedOver)};
  if (call.args['trim'] case final bool isWanted) {
    _isWanted = isWanted;
    _timer?.cancel();
    (_trimmer = _Trimmer(record)).run();
    return {'trimmer': Service.getObjectId(const _InThisLibrary())};
  }
  if (call.string('request') case final id?) {
    final request = record[id] ?? (throw Refusal.atOnce(Reason.noMatch));
    final most = call.number('most')!.toInt();
    return {
      'bodies': [
        for (final body in _bodiesOf(request))
          {
            'start': base64Encode(body.take(most).toList()),
            'size': body.length + (_cutOff[body] ?? 0),
          },
      ],
    };
  }
  return {'isTrimmed': _isWanted};
}

/// Leads the server to [trimSoon]. The VM is slow to describe an object's fields.
class _InThisLibrary {
  const _InThisLibrary();
}

/// A download from nearby comes as one run of microtasks, which no timer gets
/// between. The server sees the heap grow, and invokes this to join that run.
@pragma('vm:entry-point')
void trimSoon() => _trimmer?.join();

List<List<int>> _bodiesOf(dynamic request) => [
      request.requestBody as List<int>,
      request.responseBody as List<int>,
    ];

bool _isUnderway(dynamic request) =>
    request.requestInProgress == true || request.responseInProgress == true;

class _Trimmer {
  _Trimmer(this._record);

  final Map<String, dynamic> _record;

  /// Requests that may still grow. A body can be read long after its headers.
  var _open = <dynamic>[];
  int _known = -1, _total = 0;

  int _turnsLeft = 0;

  void run() {
    final isGrowing = _trim();
    if (!_isWanted && !_open.any(_isUnderway)) return;
    final pause = Duration(milliseconds: isGrowing ? 2 : 50);
    _timer = Zone.root.createTimer(pause, run);
  }

  /// Takes turns with the other microtasks, for as long as a body grows.
  void join() {
    const patience = 50;
    void turn() {
      _turnsLeft = _trim() ? patience : _turnsLeft - 1;
      if (_turnsLeft > 0) Zone.root.scheduleMicrotask(turn);
    }

    if (_turnsLeft > 0) return;
    _turnsLeft = patience;
    Zone.root.scheduleMicrotask(turn);
  }

  /// Returns whether any body has grown since the last time.
  bool _trim() {
    if (_record.length != _known) _survey();
    final before = _total;
    _total = _open.expand(_bodiesOf).fold(0, (sum, body) {
      _cut(body, _longestBody);
      return sum + body.length + (_cutOff[body] ?? 0);
    });
    final isGrowing = _total != before;
    if (_open.any((request) => request.responseInProgress == false)) _survey();
    return isGrowing;
  }

  /// The oldest requests lose their bodies first, and then their entries.
  void _survey() {
    var room = _allBodies, count = 0;
    _open = [];
    for (final MapEntry(key: id, value: request)
        in [..._record.entries].reversed) {
      final isOpen =
          request.responseInProgress != false && request.requestError == null;
      if (isOpen) _open.add(request);
      for (final body in _bodiesOf(request)) {
        _cut(body, room < _longestBody ? room : _longestBody);
        room -= body.length;
      }
      if (++count > _mostRequests && !_isUnderway(request)) _record.remove(id);
    }
    _known = _record.length;
  }

  /// A body that has a gap is never added to again.
  static void _cut(List<int> body, int most) {
    if (body.length <= (_kept[body] ?? most).clamp(0, most)) return;
    // The rest of it is lost, so only its beginning is of any use.
    final kept = (_kept[body] ?? _beginning).clamp(0, most);
    _cutOff[body] = (_cutOff[body] ?? 0) + body.length - kept;
    body.length = _kept[body] = kept;
  }

  static final _kept = Expando<int>();
}
