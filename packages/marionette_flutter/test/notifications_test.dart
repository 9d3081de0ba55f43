import 'package:flutter_test/flutter_test.dart';
import 'package:marionette_flutter/phone/notifications.dart';

void main() {
  final now = DateTime.utc(2030, 2, 1, 12); // A Friday.

  /// For 09:00 on Thursday the 31st, in a zone that is two hours ahead of UTC.
  LocalNotification scheduled(int? repeat) => LocalNotification.of({
        'id': 1,
        'scheduledDateTime': '2030-01-31T09:00:00',
        'scheduledDateTimeISO8601': '2030-01-31T09:00:00.000+0200',
        'matchDateTimeComponents': repeat,
      }, now);

  test('one that repeats is due when its parts next match in its zone', () {
    expect([
      for (final repeat in [0, 1, 2, 3]) scheduled(repeat).due.toUtc()
    ], [
      DateTime.utc(2030, 2, 2, 7),
      DateTime.utc(2030, 2, 7, 7),
      DateTime.utc(2030, 3, 31, 7),
      DateTime.utc(2031, 1, 31, 7),
    ]);
  });

  test('one that does not repeat is due once', () {
    expect(scheduled(null).due.toUtc(), DateTime.utc(2030, 1, 31, 7));
    expect(scheduled(null).moveOn(now), isFalse);
  });

  test('a periodic one keeps its beat, however much time has passed', () {
    final hourly = LocalNotification.of({'id': 1, 'repeatInterval': 1}, now);
    expect(hourly.due.toUtc(), DateTime.utc(2030, 2, 1, 13));
    hourly.moveOn(DateTime.utc(2030, 2, 9, 4, 30));
    expect(hourly.due.toUtc(), DateTime.utc(2030, 2, 9, 5));
  });
}
