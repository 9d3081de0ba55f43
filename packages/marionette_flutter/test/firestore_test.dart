import 'dart:io';
import 'dart:math';
import 'dart:typed_data';

import 'package:flutter_test/flutter_test.dart';
import 'package:marionette_flutter/phone/channels/plugin.dart';
import 'package:marionette_flutter/phone/firestore/database.dart';
import 'package:marionette_flutter/phone/firestore/query.dart';
import 'package:marionette_flutter/phone/firestore/seeds.dart';
import 'package:marionette_flutter/phone/firestore/values.dart';
import 'package:marionette_flutter/phone/firestore/writes.dart';
import 'package:marionette_flutter/phone/storage.dart';

const now = Timestamp(9, 0);
const fruit = <Document>[
  (
    path: 'fruit/fig',
    fields: {
      'price': 3,
      'tags': ['dry', 'sweet']
    }
  ),
  (
    path: 'fruit/pear',
    fields: {
      'price': 1.0,
      'tags': ['sweet']
    }
  ),
  (
    path: 'fruit/plum',
    fields: {
      'price': 1,
      'from': {'land': 'Kent'}
    }
  ),
  (path: 'fruit/kiwi', fields: {'price': 'ask'}),
  (path: 'fruit/lime', fields: {'price': null}),
  (path: 'fruit/sloe', fields: {}),
  (path: 'shops/a/fruit/date', fields: {'price': 2}),
];

String ids(Query query) =>
    query.run(fruit).map((it) => it.path.split('/').last).join(' ');

Map<String, Object?> filter(Object field, String op, Object? value) =>
    {'fieldPath': field, 'op': op, 'value': value};

String where(Object field, String op, Object? value) =>
    ids(Query('fruit', filters: [filter(field, op, value)]));

void main() {
  test('values sort by their kind, and then within it', () {
    final inOrder = [
      null,
      false,
      true,
      double.nan,
      -1,
      0.5,
      1,
      const Timestamp(1, 2),
      const Timestamp(2, 1),
      'Z',
      'a',
      '\uffff',
      '😀',
      Uint8List(1),
      const Reference('a/b'),
      const GeoPoint(1, 2),
      [1],
      [1, 0],
      [2],
      {'a': 2},
      {'b': 1}
    ];
    for (final (i, a) in inOrder.indexed) {
      for (final (j, b) in inOrder.indexed) {
        expect(compareValues(a, b).sign, (i - j).sign, reason: '$a and $b');
      }
    }
  });

  test('a filter takes no document that lacks its field', () {
    expect(where('price', '==', 1), 'pear plum');
    expect(where('price', '==', null), 'lime');
    expect(where('price', '!=', 1), 'fig kiwi');
    expect(where('price', 'not-in', [3]), 'pear plum kiwi');
    expect(where('price', 'in', [3, 'ask']), 'fig kiwi');
    expect(where('tags', 'array-contains', 'sweet'), 'fig pear');
    expect(where('tags', 'array-contains-any', ['dry', 'sour']), 'fig');
    expect(where('from.land', '==', 'Kent'), 'plum');
    expect(where(FieldPath.documentId, '>=', 'plum'), 'plum sloe');
  });

  test('a range takes one kind of value, and sorts by its field', () {
    expect(where('price', '>', 0), 'pear plum fig');
    expect(where('price', '<', 3), 'pear plum');
  });

  test('filters nest', () {
    final either = {
      'op': 'OR',
      'queries': [
        filter('price', '==', 3),
        {
          'op': 'AND',
          'queries': [
            filter('price', '==', 1),
            filter('tags', 'array-contains', 'sweet')
          ]
        }
      ]
    };
    expect(ids(Query('fruit', filters: [either])), 'fig pear');
  });

  test('orders, cursors and limits', () {
    const up = [
          ['price', false]
        ],
        down = [
          ['price', true]
        ];
    expect(ids(Query('fruit', orderBy: down)), 'kiwi fig plum pear lime');
    expect(ids(Query('fruit', orderBy: up, startAt: [1], endBefore: [3])),
        'pear plum');
    expect(
        ids(Query('fruit', orderBy: up, startAfter: [1, 'pear'], endAt: [3])),
        'plum fig');
    expect(
        ids(Query('fruit', orderBy: down, startAfter: [3], limit: 1)), 'plum');
    expect(ids(Query('fruit', orderBy: up, limitToLast: 2)), 'fig kiwi');
    expect(
        ids(Query('fruit',
            isGroup: true, orderBy: up, startAfter: [1], limit: 1)),
        'date');
  });

  test('the changes of a snapshot, made in order, turn the last into it', () {
    final dice = Random(1),
        query = Query('a',
            orderBy: [
              ['rank', false]
            ],
            limit: 5);
    var before = <Document>[];
    for (var round = 0; round < 500; round++) {
      final after = query.run([
        for (var id = 0; id < 7; id++)
          if (dice.nextInt(5) > 0)
            (path: 'a/$id', fields: {'rank': dice.nextInt(3)}),
      ]);
      final shown = [...before];
      for (final change in changesBetween(before, after)) {
        if (change.from >= 0) {
          expect(shown.removeAt(change.from).path, change.document.path);
        }
        if (change.to >= 0) shown.insert(change.to, change.document);
      }
      expect('$shown', '$after');
      before = after;
    }
  });

  test('a set replaces, merges or takes some fields; an update follows paths',
      () {
    const old = {
      'a': {'b': 1, 'c': 2},
      'd': 3
    };
    const data = {
      'a': {'b': 5},
      'e': 6
    };
    expect(Write.set('x/y', data).applyTo(old, now), data);
    expect(Write.set('x/y', data, merge: true).applyTo(old, now), {
      'a': {'b': 5, 'c': 2},
      'd': 3,
      'e': 6
    });
    expect(
        Write.set('x/y', data, mergeFields: [
          ['a']
        ]).applyTo(old, now),
        {
          'a': {'b': 5},
          'd': 3
        });
    expect(Write.update('x/y', {'a.b': 5, 'd.f': 1}).applyTo(old, now), {
      'a': {'b': 5, 'c': 2},
      'd': {'f': 1}
    });
  });

  test('field values are worked out from what was there', () {
    final write = Write.update('x/y', const {
      'count': Transform(TransformKind.increment, 2),
      'text': Transform(TransformKind.increment, 2),
      'more': Transform(TransformKind.arrayUnion, [1.0, 2]),
      'fewer': Transform(TransformKind.arrayRemove, [1]),
      'gone': Transform(TransformKind.delete),
      'never.there': Transform(TransformKind.delete),
      'inner': {'at': Transform(TransformKind.serverTime)},
    });
    const old = {
      'count': 1,
      'text': 'a',
      'more': [1],
      'fewer': [1, 2, 1],
      'gone': 0
    };
    expect(write.applyTo(old, now), {
      'count': 3,
      'text': 2,
      'more': [1, 2],
      'fewer': [2],
      'inner': {'at': now}
    });
  });

  test('a commit is all or nothing, and what it stores is read again', () {
    final folder = Directory.systemTemp.createTempSync();
    addTearDown(() => folder.deleteSync(recursive: true));
    Database open() => Database(Storage(folder).store('firestore'));
    final database = open()
      ..commit(
          seedsOf({
            'a/b': {
              'at': {r'$timestamp': '1969-12-31T23:59:59.5Z'},
              'by': {r'$reference': 'users/ann'},
              'place': {
                r'$geopoint': [1, 2]
              },
              'bytes': Uint8List(3),
              'half': 0.5
            }
          }),
          now);
    expect(
        () => database
            .commit([Write.delete('a/b'), Write.update('a/c', {})], now),
        throwsA(isA<FirestoreError>()));
    final expected = {
      'at': const Timestamp(-1, 500000000),
      'by': const Reference('users/ann'),
      'place': const GeoPoint(1, 2),
      'bytes': Uint8List(3),
      'half': 0.5
    };
    expect(areEqual(database['a/b'], expected), isTrue);
    expect(areEqual(open()['a/b'], expected), isTrue);
  });

  test('a seed that is no document is refused', () {
    for (final seed in [
      {'a': <String, int>{}},
      {'a/b': 1},
      {
        'a/b': {
          'at': {r'$timestamp': 'soon'}
        }
      }
    ]) {
      expect(() => seedsOf(seed), throwsA(isA<BadEvent>()));
    }
  });
}
