/// Which documents a query gives, in which order, and how that has changed.
library;

import 'values.dart';

typedef Document = ({String path, Fields fields});
typedef _Order = ({FieldPath field, bool isDescending});

const _inequalities = {'<', '<=', '>', '>=', '!=', 'not-in'};

class Query {
  /// Each of [filters] is `{fieldPath, op, value}`, or `{op: AND or OR, queries}`.
  /// Each of [orderBy] is `[field, isDescending]`.
  Query(
    this.path, {
    this.isGroup = false,
    this.filters = const [],
    this.orderBy = const [],
    this.limit,
    this.limitToLast,
    this.startAt,
    this.startAfter,
    this.endAt,
    this.endBefore,
  });

  /// That of a collection or, if [isGroup], the name that its collections share.
  final String path;
  final bool isGroup;
  final List<Object?> filters, orderBy;
  final int? limit, limitToLast;
  final List<Object?>? startAt, startAfter, endAt, endBefore;

  List<Document> run(Iterable<Document> all) {
    final found = all.where(_takes).toList()
      ..sort(
          (a, b) => _compare(a, [..._orders.map((it) => _read(b, it.field))]));
    final skipped = found.length - (limitToLast ?? found.length);
    return [
      ...found.skip(skipped < 0 ? 0 : skipped).take(limit ?? found.length)
    ];
  }

  /// Those asked for, then the fields of inequalities, and last the document's id.
  late final List<_Order> _orders = () {
    final orders = <String, _Order>{};
    var isDescending = false;
    void add(FieldPath field) => orders[field.names.join('.')] ??=
        (field: field, isDescending: isDescending);
    for (final [field, descends] in orderBy.cast<List<Object?>>()) {
      isDescending = descends == true;
      add(FieldPath.of(field));
    }
    final unequal = _unequalFields(filters).where((it) => !it.isDocumentId);
    (unequal.toList()..sort((a, b) => compareValues(a.names, b.names)))
        .forEach(add);
    add(FieldPath.documentId);
    return [...orders.values];
  }();

  static Iterable<FieldPath> _unequalFields(List<Object?> filters) sync* {
    for (final filter in filters.cast<Map<Object?, Object?>>()) {
      yield* _unequalFields(filter['queries'] as List? ?? const []);
      if (_inequalities.contains(filter['op'])) {
        yield FieldPath.of(filter['fieldPath']);
      }
    }
  }

  bool _takes(Document document) {
    final [...parents, _] = document.path.split('/');
    return (isGroup ? parents.last : parents.join('/')) == path &&
        filters.every((filter) => _passes(document, filter! as Map)) &&
        _orders.every((order) => _read(document, order.field) != absent) &&
        (startAt == null || _compare(document, startAt!) >= 0) &&
        (startAfter == null || _compare(document, startAfter!) > 0) &&
        (endAt == null || _compare(document, endAt!) <= 0) &&
        (endBefore == null || _compare(document, endBefore!) < 0);
  }

  static Object? _read(Document document, FieldPath field) => field.isDocumentId
      ? Reference(document.path)
      : field.readFrom(document.fields);

  /// A document's id is given as a text, and compared as a reference.
  Object? _operand(FieldPath field, Object? value) => switch (value) {
        _ when !field.isDocumentId => value,
        String() => Reference(isGroup ? value : '$path/$value'),
        List() => [for (final item in value) _operand(field, item)],
        _ => value,
      };

  int _compare(Document document, List<Object?> cursor) {
    for (final (index, order) in _orders.take(cursor.length).indexed) {
      final sign = compareValues(
          _read(document, order.field), _operand(order.field, cursor[index]));
      if (sign != 0) return order.isDescending ? -sign : sign;
    }
    return 0;
  }

  bool _passes(Document document, Map<Object?, Object?> filter) {
    if (filter['queries'] case final List<Object?> parts) {
      bool passes(Object? part) => _passes(document, part! as Map);
      return filter['op'] == 'OR' ? parts.any(passes) : parts.every(passes);
    }
    final field = FieldPath.of(filter['fieldPath']);
    final value = _read(document, field);
    if (value == absent) return false;
    final wanted = _operand(field, filter['value']);
    bool holds(Object? list, Object? item) =>
        list is List && list.any((it) => areEqual(it, item));
    final isAlike = rankOf(value) == rankOf(wanted);
    return switch (filter['op']) {
      '==' => areEqual(value, wanted),
      '!=' => value != null && !areEqual(value, wanted),
      '<' => isAlike && compareValues(value, wanted) < 0,
      '<=' => isAlike && compareValues(value, wanted) <= 0,
      '>' => isAlike && compareValues(value, wanted) > 0,
      '>=' => isAlike && compareValues(value, wanted) >= 0,
      'in' => holds(wanted, value),
      'not-in' =>
        value != null && !holds(wanted, null) && !holds(wanted, value),
      'array-contains' => holds(value, wanted),
      'array-contains-any' => (wanted! as List).any((it) => holds(value, it)),
      final op =>
        throw FirestoreError('unimplemented', 'Unknown operator $op.'),
    };
  }
}

/// In the order of the package's `DocumentChangeType`.
enum ChangeKind { added, modified, removed }

typedef Change = ({ChangeKind kind, Document document, int from, int to});

/// Applied in order to [before], these give [after]: each index counts the
/// changes ahead of it as made.
List<Change> changesBetween(List<Document> before, List<Document> after) {
  final old = {for (final document in before) document.path: document};
  final place = {for (final (index, it) in after.indexed) it.path: index};
  final paths = [...old.keys], changes = <Change>[];
  for (final document in before.where((it) => !place.containsKey(it.path))) {
    final from = paths.indexOf(document.path);
    paths.removeAt(from);
    changes.add(
        (kind: ChangeKind.removed, document: document, from: from, to: -1));
  }
  for (final (index, document) in after.indexed) {
    final was = old[document.path];
    if (was != null && areEqual(was.fields, document.fields)) continue;
    final from = was == null ? -1 : paths.indexOf(document.path);
    if (from >= 0) paths.removeAt(from);
    final to = index == 0 ? 0 : paths.lastIndexOf(after[index - 1].path) + 1;
    paths.insert(to, document.path);
    final kind = was == null ? ChangeKind.added : ChangeKind.modified;
    changes.add((kind: kind, document: document, from: from, to: to));
  }
  return changes;
}
