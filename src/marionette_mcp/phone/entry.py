"""The entry point that `launch` starts in place of the app's, written under the project's `.dart_tool`."""

import collections
import re
import zlib
from collections.abc import Collection, Iterable
from pathlib import Path
from urllib.parse import quote

from marionette_mcp import files
from marionette_mcp.flutter import dart_package
from marionette_mcp.flutter.plugins import DartPlugin
from marionette_mcp.flutter.project import OUR_FOLDER, path_of
from marionette_mcp.flutter.sdk import packages_of

ADAPTERS = "phone/adapters"


def adapters_for(root: Path) -> list[str]:
    """The names of the adapters all of whose imports the app has.

    A line `// unless package:NAME/FILE` keeps an adapter from the versions of a package that have that file.
    """
    folders = {
        name: folder / package.get("packageUri", "")
        for name, package in packages_of(root).items()
        if (folder := path_of(package["rootUri"]))
    }

    def found(start: str, adapter: Path) -> list[bool]:
        named = re.findall(rf"^{start}package:(\w+)/([^'\s]+)", adapter.read_text("utf-8"), re.MULTILINE)
        return [package in folders and (folders[package] / path).is_file() for package, path in named]

    adapters = sorted((dart_package.LIB / ADAPTERS).glob("*.dart"))
    return [file.stem for file in adapters if all(found("import '", file)) and not any(found("// unless ", file))]


def unknown_among(classes: Iterable[DartPlugin]) -> list[DartPlugin]:
    """Those of plugins that we do not simulate. Ours answer on the channels of a plugin's default implementation."""
    folders = (ADAPTERS, "phone/plugins")
    ours = {re.sub(r"_\d+$", "", file.stem) for it in folders for file in (dart_package.LIB / it).glob("*.dart")}
    return [it for it in classes if it.plugin not in ours]


def registrations(classes: Iterable[DartPlugin], platform: str) -> tuple[list[str], dict[str, str]]:
    """Imports and, by plugin, a Dart function that registers its class for the Dart expression `platform`."""
    imports, calls = [], collections.defaultdict[str, str](str)
    for it in classes:
        imports.append(f"import '{it.library}' as {it.package}_{it.platform} show {it.name};")
        calls[it.plugin] += f" if ({platform} == '{it.platform}') {it.package}_{it.platform}.{it.name}.registerWith();"
    return imports, {plugin: f"() {{{body} }}" for plugin, body in calls.items()}


def write(
    root: Path, package: str, target: Path, adapters: Collection[str], classes: Iterable[DartPlugin], *, has_seam: bool
) -> Path:
    """Returns the entry point. What it writes depends on nothing but its arguments, so the compiler's cache holds.

    With the seam, our code is a package that our compiler adds. Without, it is a copy beside the entry point.
    """
    folder, lib = root / OUR_FOLDER, root / "lib"
    is_in_lib = target.is_relative_to(lib)
    main = f"package:{package}/{quote(target.relative_to(lib).as_posix())}" if is_in_lib else target.as_uri()
    ours = f"package:{dart_package.LAUNCHED}" if has_seam else "code"
    imports, registrants = registrations(classes, "Platform.operatingSystem")
    lines = [
        "import 'dart:io';",
        *imports,
        f"import '{main}' as app;",
        f"import '{ours}/phone/launch.dart';",
        *([f"import '{ours}/phone/seam/seam.dart';"] if has_seam else []),
        *(f"import '{ours}/{ADAPTERS}/{name}.dart' as {name};" for name in adapters),
        # The platform looks for further entry points in the library that has `main`.
        f"export '{main}' hide main;",
        "Future<void> main(List<String> args) => launch(app.main, args, client: () => HttpClient(), adapters: {",
        *(f"  '{name}': {function}," for name, function in registrants.items()),
        *(f"  '{name}': {name}.install," for name in adapters),
        "});\n",
    ]
    if not has_seam:
        code = dart_package.sources("phone/launch.dart", *(f"{ADAPTERS}/{name}.dart" for name in adapters))
        dart_package.copy(dart_package.relocatable(code), folder / "code", "launch")
    (text,) = dart_package.relocatable({"": "\n".join(lines)}).values()
    entry = folder / f"main_{zlib.crc32(text.encode()):08x}.dart"
    if not entry.exists():
        files.write(entry, text)
    return entry


def is_ours(error: str, root: Path) -> bool:
    """Whether a compile error, which begins with its file, lies in our code."""
    path = _file_of(error, root)
    return path.is_relative_to(root / OUR_FOLDER) or path.is_relative_to(dart_package.LIB.resolve())


def _file_of(error: str, root: Path) -> Path:
    return (root / re.split(r":\d+:\d+: ", error)[0]).resolve()


def plugins_named_in(errors: Collection[str], classes: Iterable[DartPlugin], root: Path) -> set[str]:
    """Those whose class for a phone does not compile, or is not where their pubspec says."""
    return {
        it.plugin
        for it in classes
        for error in errors
        if _file_of(error, root).is_relative_to(it.folder.resolve())
        or (is_ours(error, root) and (it.name in error or it.package in error))
    }


def adapters_named_in(errors: Collection[str]) -> set[str]:
    return {name for error in errors for name in re.findall(rf"/{ADAPTERS}/(\w+)\.dart:", error)}
