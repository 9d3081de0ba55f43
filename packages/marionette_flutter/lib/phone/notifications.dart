/// A local notification, and when it is next due.
library;

import '../src/protocol/json.dart';

/// The lengths of the package's `RepeatInterval`.
const _intervals = [
  Duration(minutes: 1),
  Duration(hours: 1),
  Duration(days: 1),
  Duration(days: 7),
];

/// In the order of the package's `DateTimeComponents`.
enum _Repeat { daily, weekly, monthly, yearly }

/// It is stored with the names that the package reads it by.
extension type LocalNotification(Json fields) {
  /// From the arguments of `show`, `zonedSchedule` or `periodicallyShow`.
  factory LocalNotification.of(Map<Object?, Object?> args, DateTime now) {
    final details = args['platformSpecifics'] as Map? ?? {};
    final it = LocalNotification({
      for (final name in ['id', 'title', 'body', 'payload']) name: args[name],
      for (final name in ['channelId', 'groupKey', 'tag']) name: details[name],
      'repeat': args['matchDateTimeComponents'],
      'every': args['repeatIntervalMilliseconds'] ??
          switch (args['repeatInterval']) {
            final int index => _intervals[index].inMilliseconds,
            _ => null,
          },
    });
    if (args['scheduledDateTime'] case final String wall) {
      final instant =
          DateTime.parse(args['scheduledDateTimeISO8601'] as String? ?? wall);
      final whole = instant.millisecondsSinceEpoch - instant.millisecond;
      it.fields
        ..['wall'] = wall
        ..['offset'] = DateTime.parse('${wall}Z').millisecondsSinceEpoch - whole
        ..['due'] = instant.millisecondsSinceEpoch;
    }
    if (it.fields['every'] != null) {
      it.fields['due'] = now.millisecondsSinceEpoch;
    }
    it.moveOn(now);
    return it;
  }

  int get id => fields['id']! as int;
  String get key => '$id ${fields['tag'] ?? ''}';
  DateTime get due =>
      DateTime.fromMillisecondsSinceEpoch(fields['due']! as int);

  String get text => [fields['title'], fields['body']]
      .where((part) => part != null && part != '')
      .join(' · ');

  /// When it is due on the phone's clock, and how it repeats.
  String get schedule {
    final repeats = switch ((fields['repeat'], fields['every'])) {
      (final int index, _) => ', ${_Repeat.values[index].name}',
      (_, final int ms) =>
        ', every ${Duration(milliseconds: ms).inMinutes} min',
      _ => '',
    };
    return '${'$due'.substring(0, 16)}$repeats';
  }

  /// Makes it due at its first time after [now]. False if it does not repeat.
  bool moveOn(DateTime now) {
    final ms = now.millisecondsSinceEpoch;
    if (fields case {'every': final int every, 'due': final int last}) {
      fields['due'] = last + ((ms - last) ~/ every + 1) * every;
      return true;
    }
    if (fields['repeat'] == null) return false;
    // As on a phone, only the repeating parts of the given date count. These
    // times are in UTC, and stand for the notification's own zone.
    final offset = fields['offset']! as int;
    final wall = DateTime.parse('${fields['wall']}Z');
    final today = DateTime.fromMillisecondsSinceEpoch(ms + offset, isUtc: true);
    var next =
        wall.copyWith(year: today.year, month: today.month, day: today.day);
    bool fits() => switch (_Repeat.values[fields['repeat']! as int]) {
          _Repeat.daily => true,
          _Repeat.weekly => next.weekday == wall.weekday,
          _Repeat.monthly => next.day == wall.day,
          _Repeat.yearly => next.day == wall.day && next.month == wall.month,
        };
    while (!next.isAfter(today) || !fits()) {
      next = next.add(const Duration(days: 1));
    }
    fields['due'] = next.millisecondsSinceEpoch - offset;
    return true;
  }
}
