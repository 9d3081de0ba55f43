import 'dart:typed_data';

import 'package:cloud_firestore/cloud_firestore.dart';
import 'package:firebase_core/firebase_core.dart';

import '../support.dart';

final Checks checks = {
  '': () async {
    await _values();
    await _queries();
    await _listeners();
    await _batchesAndTransactions();
  },
  'start': () async {
    final ann = await _db.doc('users/ann').get();
    return '${ann['name']} ${(ann['joined'] as Timestamp).toDate().toUtc()}';
  },
  'worker': () async {
    return inWorker(() async {
      await Firebase.initializeApp();
      await _db.doc('jobs/a').set({'by': 'a worker'});
    }).then((_) async => (await _db.doc('jobs/a').get())['by']);
  },
  'listen': () async {
    _db
        .collection('news')
        .orderBy('rank')
        .snapshots()
        .listen((it) => heard.value = 'news ${_ids(it)}');
  },
  'failing': () async {
    final doc = _db.doc('users/ann');
    return [
      await codeOf(doc.get),
      await codeOf(doc.delete),
      await codeOf(() => doc.snapshots().first),
      await codeOf(() => doc.parent.snapshots().first),
      await codeOf(() => _db.runTransaction((it) => it.get(doc))),
    ].join(' ');
  },
};

FirebaseFirestore get _db => FirebaseFirestore.instance;

List<String> _ids(QuerySnapshot<Object?> found) => [
  for (final doc in found.docs) doc.id,
];

Future<void> _values() async {
  final doc = await _db.collection('things').add({
    'time': Timestamp(5, 6000),
    'date': DateTime.utc(2020),
    'place': const GeoPoint(1, 2),
    'owner': _db.doc('users/ann'),
    'bytes': Blob(Uint8List.fromList([1, 2])),
    'most': double.infinity,
    'tags': ['a'],
    'inner': {'count': 1, 'gone': true},
  });
  await doc.update({
    'inner.count': FieldValue.increment(2),
    'inner.gone': FieldValue.delete(),
    'tags': FieldValue.arrayUnion(['a', 'b']),
    'saved': FieldValue.serverTimestamp(),
  });
  await doc.set({
    'inner': {'more': 0.5},
  }, SetOptions(merge: true));
  final it = (await doc.get()).data()!;
  same(it['inner'], {'count': 3, 'more': 0.5});
  same(
    [it['tags'], it['time'], it['bytes'].bytes],
    [
      ['a', 'b'],
      Timestamp(5, 6000),
      [1, 2],
    ],
  );
  same(
    [it['place'].longitude, it['owner'].path, '${it['most']}'],
    [2.0, 'users/ann', 'Infinity'],
  );
  same(
    [it['date'].toDate().toUtc(), it['saved'] is Timestamp],
    [DateTime.utc(2020), true],
  );
  same(
    _ids(
      await doc.parent.where('owner', isEqualTo: _db.doc('users/ann')).get(),
    ),
    [doc.id],
  );
  await doc.delete();
  same((await doc.get()).exists, false);
  same(await codeOf(() => doc.update({'a': 1})), 'not-found');
}

Future<void> _queries() async {
  final fruit = _db.collection('shops/a/fruit');
  for (final (id, price) in [('fig', 3), ('pear', 1), ('plum', 2)]) {
    await fruit.doc(id).set({'price': price});
  }
  final byPrice = fruit.orderBy('price');
  same(_ids(await fruit.where('price', isGreaterThan: 1).get()), [
    'plum',
    'fig',
  ]);
  same(_ids(await byPrice.limitToLast(1).get()), ['fig']);
  same(
    _ids(
      await byPrice
          .startAfterDocument(await fruit.doc('pear').get())
          .limit(1)
          .get(),
    ),
    ['plum'],
  );
  same(_ids(await fruit.where(FieldPath.documentId, whereIn: ['fig']).get()), [
    'fig',
  ]);
  same(
    _ids(
      await fruit
          .where(
            Filter.or(
              Filter('price', isEqualTo: 1),
              Filter('price', isEqualTo: 3),
            ),
          )
          .get(),
    ),
    ['fig', 'pear'],
  );
  same((await _db.collectionGroup('fruit').get()).docChanges.length, 3);
  final totals = await fruit
      .aggregate(count(), sum('price'), average('price'))
      .get();
  same(
    [totals.count, totals.getSum('price'), totals.getAverage('price')],
    [3, 6.0, 2.0],
  );
}

Future<void> _listeners() async {
  final doc = _db.doc('tasks/a');
  final (changes, states) = (<String>[], <Object?>[]);
  final listeners = [
    doc.parent.snapshots().listen(
      (it) => changes.add(it.docChanges.map((it) => it.type.name).join()),
    ),
    doc.snapshots().listen((it) => states.add(it.data()?['done'])),
  ];
  await until(() => changes.isNotEmpty && states.isNotEmpty);
  await doc.set({'done': false});
  await doc.update({'done': true});
  await doc.delete();
  await until(() => changes.length == 4 && states.length == 4);
  same(changes, ['', 'added', 'modified', 'removed']);
  same(states, [null, false, true, null]);
  for (final listener in listeners) {
    listener.cancel();
  }
}

Future<void> _batchesAndTransactions() async {
  final (a, b) = (_db.doc('purses/a'), _db.doc('purses/b'));
  await (_db.batch()
        ..set(a, {'coins': 1})
        ..update(a, {'coins': 2})
        ..delete(b))
      .commit();
  final failing = _db.batch()
    ..delete(a)
    ..update(b, {'coins': 1});
  same(await codeOf(failing.commit), 'not-found');
  var attempts = 0;
  await _db.runTransaction((it) async {
    final coins = (await it.get(a))['coins'] as int;
    if (++attempts == 1) await a.update({'coins': coins + 10});
    it.update(a, {'coins': coins + 1});
  });
  same([attempts, (await a.get())['coins']], [2, 13]);
}
