/// Points compiled code at the seam in place of the SDK.
///
/// The libraries in `phone/seam/` declare classes and functions under the SDK's
/// own names. Each of their constructors and static members replaces its
/// namesake for all code but ours, which so still reaches the host. A static
/// method `construct` or `constructName` replaces the factory `new` or `name`.
library;

import 'dart:typed_data';

import 'kernel.dart';

const ourPackage = 'marionette_phone';
const _ours = 'package:$ourPackage/', _seam = '${_ours}phone/seam/';
const _flutter = 'package:flutter/';

/// The app's subclasses of these come to extend the seam's.
const _superclasses = {'HttpOverrides', 'WidgetsFlutterBinding'};

/// Their adapters replace members of these packages as the seam does the SDK's.
const _nativeClients = ['cronet_http', 'cupertino_http'];

/// A name with its parents, from the library down.
typedef _Path = List<String>;

class Relinker {
  Relinker(this.onPhone);

  /// The packages that are told the phone's `Platform` even if they use FFI.
  final List<String> onPhone;

  /// By a member's path inside its library, the seam's path for it.
  final _replacements = <String, _Path>{};

  /// The first [file] must be the whole program. Throws a [FormatException] if
  /// the file cannot be relinked.
  List<Uint8List> relink(Uint8List file) {
    final components = componentsOf(file);
    final ours = components.where(_isOurs).toSet();
    if (_replacements.isEmpty) ours.forEach(_learn);
    if (_replacements.isEmpty) {
      throw const FormatException('The program does not hold the seam.');
    }
    return [
      for (final component in components)
        ...(ours.contains(component) ? component : _relinked(component))
            .toBytes(),
    ];
  }

  /// The adapters work either way, and a reload may bring them with the app.
  static bool _isOurs(Component component) {
    final libraries = component.libraries.toList();
    final isOurs = libraries.any(
      (uri) => uri.startsWith(_ours) && !uri.contains('/adapters/'),
    );
    if (isOurs && !libraries.every((uri) => uri.startsWith(_ours))) {
      throw const FormatException(
        "The compiler did not keep the app's code apart from ours.",
      );
    }
    return isOurs;
  }

  void _learn(Component component) {
    bool replaces(String uri) =>
        uri.startsWith(_seam) ||
        _nativeClients
            .any((name) => uri == '${_ours}phone/adapters/$name.dart');
    for (final path in _paths(component, replaces).values) {
      final isMember = path.length > 2 && path[path.length - 2].startsWith('@');
      final isClass = path.length == 2 && _superclasses.contains(path.last);
      final isPrivate = path.any((part) => part.startsWith('_'));
      if ((isMember || isClass) && !isPrivate) {
        final sdks = path.skip(1).join(' ').replaceFirstMapped(
              RegExp('@methods construct(.?)'),
              (name) => '@factories ${name[1]!.toLowerCase()}',
            );
        _replacements[sdks] = path;
      }
    }
  }

  Component _relinked(Component component) {
    final libraries = component.libraries.toList();
    bool defines(String start) => libraries.any((uri) => uri.startsWith(start));
    final clients = [
      for (final name in _nativeClients)
        if (!defines('package:$name/')) 'package:$name/',
    ];
    final paths = _paths(
      component,
      (uri) =>
          uri.startsWith('dart:') ||
          clients.any(uri.startsWith) ||
          uri == '${_flutter}src/widgets/binding.dart' ||
          uri == '${_flutter}src/foundation/assertions.dart' ||
          uri.endsWith('/_background_isolate_binary_messenger_io.dart'),
    );
    final isFlutter = defines(_flutter);
    // A package that loads a native library must choose the host's.
    final seesHost = !isFlutter &&
        !onPhone.any((name) => defines('package:$name/')) &&
        paths.values.any((path) => path.first == 'dart:ffi');
    for (final MapEntry(key: name, value: path) in paths.entries) {
      if (path.length < 2 || (seesHost && path[1] == 'Platform')) continue;
      if (isFlutter && path.length == 2) continue; // It defines the class.
      if (_replacements[path.skip(1).join(' ')] case final ours?) {
        component.point(name, ours);
      } else if (!isFlutter && _superclasses.contains(path[1])) {
        component.point(name, path); // It must not move with its class.
      }
    }
    return component;
  }

  /// The names in the libraries that are [wanted]. Parents come first.
  static Map<int, _Path> _paths(
    Component component,
    bool Function(String uri) wanted,
  ) {
    final paths = <int, _Path>{};
    final known = List<_Path?>.filled(component.length, null);
    for (var name = 0; name < known.length; name++) {
      final parent = component.parentOf(name);
      if (parent == Component.root) {
        final uri = component.textOf(name);
        if (wanted(uri)) paths[name] = known[name] = [uri];
      } else if (known[parent] case final above?) {
        paths[name] = known[name] = [...above, component.textOf(name)];
      }
    }
    return paths;
  }
}
