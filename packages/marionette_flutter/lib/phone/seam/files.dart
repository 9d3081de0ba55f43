/// Files, folders and links.
library;

import 'dart:io' as io;
import 'dart:typed_data';

import '../conditions.dart';
import '../guarded_files.dart';

final _anyStorage =
    RegExp(r'^.*[/\\]marionette[/\\]phones[/\\]\d+-\w+[/\\]storage');

/// A saved state may hold paths that the app stored on the phone that saved it.
String _here(String path) => path.replaceFirst(_anyStorage, storageFolder);

abstract final class File {
  static io.File construct(String path) => guarded(io.File(_here(path)));
  static io.File constructFromUri(Uri uri) =>
      guarded(io.File(_here(uri.toFilePath())));
  static io.File constructFromRawPath(Uint8List path) =>
      guarded(io.File.fromRawPath(path));
}

abstract final class Directory {
  static io.Directory construct(String path) =>
      guarded(io.Directory(_here(path)));
  static io.Directory constructFromUri(Uri uri) =>
      guarded(io.Directory(_here(uri.toFilePath())));
  static io.Directory constructFromRawPath(Uint8List path) =>
      guarded(io.Directory.fromRawPath(path));
  static io.Directory get current => guarded(io.Directory.current);
  static io.Directory get systemTemp =>
      guarded(io.Directory('$storageFolder${io.Platform.pathSeparator}tmp')
        ..createSync());
}

abstract final class Link {
  static io.Link construct(String path) => guarded(io.Link(_here(path)));
  static io.Link constructFromUri(Uri uri) => guarded(io.Link.fromUri(uri));
  static io.Link constructFromRawPath(Uint8List path) =>
      guarded(io.Link.fromRawPath(path));
}
