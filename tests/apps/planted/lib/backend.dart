import 'dart:io';
import 'dart:isolate';

const _backend = String.fromEnvironment(
  'BACKEND',
  defaultValue: 'http://127.0.0.1:1',
);

Future<int> _send(String method, String path) async {
  final client = HttpClient();
  final request = await client.openUrl(method, Uri.parse('$_backend$path'));
  final response = await request.close();
  await response.drain<void>();
  client.close();
  return response.statusCode;
}

Future<void> upload() async {
  await _send('GET', '/quota');
  await _send('POST', '/upload');
}

Future<void> uploadApart() => Isolate.run(() => _send('PUT', '/backup'));

Future<void> erase() => _send('GET', '/erase');

Future<int> quotaStatus() => _send('GET', '/quota');
