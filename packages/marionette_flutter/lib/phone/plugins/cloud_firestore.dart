import 'dart:async';
import 'dart:convert';

import '../channels/plugin.dart';
import '../conditions.dart';
import '../firebase/errors.dart';
import '../firestore/codec.dart';
import '../firestore/database.dart';
import '../firestore/query.dart';
import '../firestore/seeds.dart';
import '../firestore/values.dart';
import '../firestore/wire.dart';
import '../firestore/writes.dart';

/// A database on the phone, with no rules and no need of indexes.
Plugin cloudFirestore(PluginHost host) {
  final firestore = _Firestore(host);
  final methods = <String, Handler>{
    'documentReferenceGet': (args) =>
        firestore.get(args[0], bare(args[1])[0] as String),
    for (final (name, kind) in [
      ('Set', WriteKind.set),
      ('Update', WriteKind.update),
      ('Delete', WriteKind.delete),
    ])
      'documentReference$name': (args) => firestore.commit(
          firestore.of(args[0]), [writeOf(kind, bare(args[1]) as List)]),
    'writeBatchCommit': (args) =>
        firestore.commit(firestore.of(args[0]), writesOf(args[1])),
    'queryGet': (args) => Replies(args[0]).query(
        firestore.of(args[0]).run(queryOf(args[1], args[2], args[3])), args[3]),
    'aggregateQuery': (args) {
      final found =
          firestore.of(args[0]).run(queryOf(args[1], args[5], args[2]));
      return [
        for (final wanted in args[4] as List)
          Replies(args[0]).aggregate(wanted, found),
      ];
    },
    'documentReferenceSnapshot': (args) =>
        firestore.watchDocument(args[0], bare(args[1])[0] as String),
    'querySnapshot': (args) =>
        firestore.watchQuery(args[0], queryOf(args[1], args[2], args[3])),
    'snapshotsInSyncSetup': (_) =>
        firestore.open('snapshotsInSync', () => true),
    'transactionCreate': (args) => firestore.begin(args[0], args[2] as int),
    'transactionGet': (args) =>
        firestore.getIn(args[1] as String, args[0], args[2] as String),
    'transactionStoreResult': (args) => bare(args[1]) == 0
        ? firestore.finish(args[0] as String, writesOf(args[2]))
        : null,
    ...answer(null, [
      ...['clearPersistence', 'disableNetwork', 'enableNetwork', 'terminate'],
      ...['waitForPendingWrites', 'setIndexConfiguration', 'setLoggingEnabled'],
      'persistenceCacheIndexManagerRequest',
    ]),
  };
  return Plugin(
    'cloud_firestore',
    channels: firestoreChannels,
    quiet: {'listen', 'cancel', 'transactionStoreResult'},
    methods: methods.map((name, handler) => MapEntry(name, (args) async {
          try {
            return await handler(args);
          } on FirestoreError catch (error) {
            throw firebaseError(error.code, error.message);
          }
        })),
    methodsOn: (channel) => {
      'listen': (_) => firestore.listen(channel),
      'cancel': (_) => firestore.cancel(channel),
    },
    events: {
      'set': (documents) =>
          firestore.commit(firestore.named('(default)'), seedsOf(documents)),
    },
    fail: firestore.fail,
  );
}

/// Gives a stream's next event, or null if there is no news.
typedef _News = Object? Function();

class _Transaction {
  _Transaction(this.app, this.attemptsLeft);

  final dynamic app;
  int attemptsLeft;
  final read = <String, Fields?>{};

  /// The event that has the app run its handler.
  Object get attempt => {'appName': bare(app)[0]};
}

class _Firestore {
  _Firestore(this._host);

  final PluginHost _host;
  final _databases = <String, Database>{};

  /// By their channels: the streams that are set up, and those that are listened to.
  final _opened = <String, _News>{}, _listened = <String, _News>{};
  final _transactions = <String, _Transaction>{};
  var _lastId = 0;

  Database named(String name) => _databases[name] ??= Database(
      _host.storage.store('firestore${base64Url.encode(utf8.encode(name))}'));

  Database of(dynamic app) => named(bare(app)[2] as String);

  Object? get(dynamic app, String path) =>
      Replies(app).document(path, of(app)[path]);

  Future<Null> commit(Database database, List<Write> writes) async {
    database.commit(writes, Timestamp.of(Conditions.current.now));
    await Future.wait([..._listened.keys].map(_sendNews));
  }

  /// Returns the id by which the app finds the stream's channel.
  String open(String kind, _News news) {
    _opened['$firestoreStreams$kind/${++_lastId}'] = news;
    return '$_lastId';
  }

  String _openOnce(String kind, Object event) {
    final waiting = [event];
    return open(kind, () => waiting.isEmpty ? null : waiting.removeLast());
  }

  Future<Null> listen(String channel) async {
    if (_opened.remove(channel) case final news?) _listened[channel] = news;
    await _sendNews(channel);
  }

  Null cancel(String channel) {
    _listened.remove(channel);
    _transactions.remove(channel.split('/').last);
  }

  Future<void> _sendNews(String channel) async {
    if (_listened[channel]?.call() case final event?) {
      await _host.emit(channel, null, event);
    }
  }

  String watchDocument(dynamic app, String path) {
    Object? last = absent;
    return open('document', () {
      final fields = of(app)[path];
      if (last != absent && areEqual(last, fields)) return null;
      return Replies(app).documentEvent(path, last = fields);
    });
  }

  String watchQuery(dynamic app, Query query) {
    List<Document>? last;
    return open('query', () {
      final found = of(app).run(query);
      final changes = changesBetween(last ?? [], found);
      if (last != null && changes.isEmpty) return null;
      return Replies(app).queryEvent(last = found, changes);
    });
  }

  String begin(dynamic app, int attempts) {
    final transaction = _Transaction(app, attempts);
    final id = _openOnce('transaction', transaction.attempt);
    _transactions[id] = transaction;
    return id;
  }

  Object? getIn(String id, dynamic app, String path) {
    _transactions[id]?.read.putIfAbsent(path, () => of(app)[path]);
    return get(app, path);
  }

  /// A transaction runs again if a document that it read has been written since.
  Future<Null> finish(String id, List<Write> writes) async {
    final transaction = _transactions[id]!;
    final database = of(transaction.app);
    final isStale = transaction.read.entries
        .any((it) => !identical(database[it.key], it.value));
    Object outcome = {'complete': true};
    try {
      if (!isStale) {
        await commit(database, writes);
      } else if (--transaction.attemptsLeft > 0) {
        outcome = (transaction..read.clear()).attempt;
      } else {
        throw const FirestoreError('aborted', 'Too much contention.');
      }
    } on FirestoreError catch (error) {
      outcome = _failedTransaction(error.code, error.message);
    }
    await _host.emit('${firestoreStreams}transaction/$id', null, outcome);
  }

  static Object _failedTransaction(String code, String message) =>
      {'error': firebaseError(code, message).details};

  /// A listener and a transaction hear of an error on their streams.
  Object? fail(String? method, dynamic args, String code) {
    final error = firebaseError(code, stubbedFailure);
    final event = {r'$error': code, 'details': error.details};
    return switch (method) {
      'querySnapshot' => _openOnce('query', event),
      'documentReferenceSnapshot' => _openOnce('document', event),
      'transactionCreate' =>
        _openOnce('transaction', _failedTransaction(code, stubbedFailure)),
      _ => throw error,
    };
  }
}
