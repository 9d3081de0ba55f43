import 'package:flutter/services.dart';
import 'package:shared_preferences_platform_interface/shared_preferences_async_platform_interface.dart';
import 'package:shared_preferences_platform_interface/types.dart';

void install() => SharedPreferencesAsyncPlatform.instance = _Preferences();

const _channel = MethodChannel('marionette/shared_preferences_async');

Future<void> _set(String key, Object value) =>
    _channel.invokeMethod('set', {'key': key, 'value': value});

Future<Map<String, Object>> _all(Iterable<String>? keys) async =>
    (await _channel.invokeMapMethod<String, Object>('getAll', {
      'allowList': keys?.toList(),
    }))!
        .map(
      (key, value) =>
          MapEntry(key, value is List ? List<String>.from(value) : value),
    );

Future<T?> _get<T>(String key) async => (await _all([key]))[key] as T?;

final class _Preferences extends SharedPreferencesAsyncPlatform {
  @override
  Future<void> setString(String key, String value, _) => _set(key, value);

  @override
  Future<String?> getString(String key, _) => _get(key);

  @override
  Future<void> setBool(String key, bool value, _) => _set(key, value);

  @override
  Future<bool?> getBool(String key, _) => _get(key);

  @override
  Future<void> setDouble(String key, double value, _) => _set(key, value);

  @override
  Future<double?> getDouble(String key, _) => _get(key);

  @override
  Future<void> setInt(String key, int value, _) => _set(key, value);

  @override
  Future<int?> getInt(String key, _) => _get(key);

  @override
  Future<void> setStringList(String key, List<String> value, _) =>
      _set(key, value);

  @override
  Future<List<String>?> getStringList(String key, _) => _get(key);

  @override
  Future<void> clear(ClearPreferencesParameters wanted, _) => _channel
      .invokeMethod('clear', {'allowList': wanted.filter.allowList?.toList()});

  @override
  Future<Map<String, Object>> getPreferences(
    GetPreferencesParameters wanted,
    _,
  ) =>
      _all(wanted.filter.allowList);

  @override
  Future<Set<String>> getKeys(GetPreferencesParameters wanted, _) async =>
      (await _all(wanted.filter.allowList)).keys.toSet();
}
