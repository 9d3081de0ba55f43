import 'package:path_provider_platform_interface/path_provider_platform_interface.dart';
import 'package:path_provider_platform_interface/src/method_channel_path_provider.dart';

void install() => PathProviderPlatform.instance = _Folders();

/// The stock class asks for these only on some hosts.
class _Folders extends MethodChannelPathProvider {
  @override
  Future<String?> getLibraryPath() =>
      methodChannel.invokeMethod('getLibraryDirectory');

  @override
  Future<String?> getDownloadsPath() =>
      methodChannel.invokeMethod('getDownloadsDirectory');

  @override
  Future<String?> getExternalStoragePath() =>
      methodChannel.invokeMethod('getStorageDirectory');

  @override
  Future<List<String>?> getExternalCachePaths() =>
      methodChannel.invokeListMethod('getExternalCacheDirectories');

  @override
  Future<List<String>?> getExternalStoragePaths({StorageDirectory? type}) =>
      methodChannel.invokeListMethod('getExternalStorageDirectories');
}
