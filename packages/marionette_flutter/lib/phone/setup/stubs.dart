/// The answers that are set for requests and for plugins.
library;

import 'dart:convert';
import 'dart:typed_data';

import '../../src/protocol/glob.dart';
import '../../src/protocol/json.dart';
import 'matching.dart';

sealed class Stub {
  Stub(Json json)
      : id = json['id'],
        method = json['method'] as String?,
        _times = json['times'] as int?,
        _facts = {...json}..removeWhere((name, _) => _bulky.contains(name));

  static const _bulky = {'body', 'headers', 'messages', 'result', 'event'};

  final Object? id;
  final String? method;
  final int? _times;
  final Json _facts;

  /// How often it has matched.
  int used = 0;

  bool get isSpent => used == _times;

  bool get isLasting => _times == null;

  /// Whether it has all of these [fields], as a `clear` names them.
  bool has(Json fields) => fields.keys.every((k) => _facts[k] == fields[k]);

  /// What a reply may say of it.
  Json describe() => {..._facts, 'used': used};
}

/// What a WebSocket's server sends once it has had [after] messages.
typedef ServerMessage = ({int after, Object data});

class RequestStub extends Stub {
  RequestStub(super.json)
      : url = plainUrl(json['url']! as String),
        status = json['status'] as int? ?? 200,
        headers = [
          for (final [name, value]
              in (json['headers'] as List? ?? []).cast<List<Object?>>())
            ('$name', '$value'),
        ],
        body = base64Decode(json['body'] as String? ?? ''),
        delay = Duration(milliseconds: json['delay'] as int? ?? 0),
        latency = Duration(milliseconds: json['latency'] as int? ?? 0),
        fail = json['fail'] as String?,
        requestBody = json['request_body'],
        passesThrough = json['pass_through'] == true,
        seals = json['seals'] == true,
        isRecorded = json['recorded'] == true,
        isStrict = json['strict'] == true,
        endsStream = json['ends_stream'] == true,
        messages = [
          for (final message in (json['messages'] as List? ?? []).cast<Json>())
            (
              after: message['after'] as int? ?? 0,
              data: message['text'] ?? base64Decode('${message['bytes']}'),
            ),
        ];

  final String url;
  final int status;
  final List<(String, String)> headers;
  final Uint8List body;
  final Duration delay;

  /// A stub that has one answers nothing, and only holds requests up.
  final Duration latency;

  /// `offline` or `timeout`.
  final String? fail;
  final Object? requestBody;
  final bool passesThrough;

  /// Whether it is the seal, which holds sockets, processes and files back too.
  final bool seals;

  /// Whether it is from a HAR file, and whether that file is then all there is.
  final bool isRecorded, isStrict;
  final List<ServerMessage> messages;

  /// Whether an event stream is closed after its body.
  final bool endsStream;

  late final _recordedUrl = recordedUrl(url);

  bool get onlyDelays => latency > Duration.zero;

  bool get isForWrites => method == 'WRITES';

  /// Lets a `clear` of the user's remove it.
  void unlock() => _facts.remove('locked');

  bool get isForWebSockets => url.startsWith(RegExp('wss?://'));

  bool get isEventStream => headers.any(
        (h) => h.$1 == 'content-type' && h.$2.startsWith('text/event-stream'),
      );

  /// [url] is a [plainUrl].
  bool isFor(String url) =>
      isRecorded ? _recordedUrl.hasMatch(url) : matchesUrl(this.url, url);

  bool matches(String? method, String url) =>
      !isSpent && takes(method) && isFor(url);

  /// A raw socket has no [method], and counts as a write.
  bool takes(String? method) => isForWrites
      ? method != 'GET' && method != 'HEAD'
      : this.method == null || this.method == method;
}

class PluginStub extends Stub {
  PluginStub(super.json)
      : channel = json['channel']! as String,
        result = json['result'],
        error = json['error'] as String?,
        event = json['event'];

  /// A pattern, or the name of a simulated package.
  final String channel;
  final Object? result, event;
  final String? error;

  /// One with an [event] answers only a stream's `listen`.
  bool takes(String? method) => event == null
      ? matchesGlob(this.method ?? '*', method ?? '')
      : method == 'listen';
}
