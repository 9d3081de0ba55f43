import '../channels/plugin.dart';

const _folders = {
  'getTemporaryDirectory': 'cache',
  'getApplicationCacheDirectory': 'cache',
  'getApplicationSupportDirectory': 'support',
  'getApplicationDocumentsDirectory': 'documents',
  'getLibraryDirectory': 'library',
  'getDownloadsDirectory': 'downloads',
  'getStorageDirectory': 'external',
};

Plugin pathProvider(PluginHost host) => Plugin(
      'path_provider',
      channels: ['plugins.flutter.io/path_provider'],
      methods: {
        for (final MapEntry(key: method, value: name) in _folders.entries)
          method: (_) => host.storage.folder(name),
        'getExternalCacheDirectories': (_) =>
            [host.storage.folder('external_cache')],
        'getExternalStorageDirectories': (_) =>
            [host.storage.folder('external')],
      },
    );
