"""What the pubspecs of a project's packages say about their plugins."""

import contextlib
from pathlib import Path
from typing import NamedTuple

from marionette_mcp.errors import BadInput
from marionette_mcp.flutter.project import path_of, pubspec_of
from marionette_mcp.flutter.sdk import packages_of
from marionette_mcp.text import Json

PHONES = ("android", "ios")
# They call the phone's own runtime, which no host has.
_BRIDGES = {"jni", "objective_c"}


class DartPlugin(NamedTuple):
    """A class whose `registerWith` a phone calls before `main`."""

    # The package that apps depend on, and the one that implements it for `platform`.
    plugin: str
    package: str
    platform: str
    library: str
    name: str
    folder: Path


class _Package(NamedTuple):
    folder: Path
    implements: str
    platforms: dict[str, Json]
    dependencies: set[str]


class Plugins:
    def __init__(self, root: Path) -> None:
        self._direct = set(pubspec_of(root).get("dependencies") or ())
        self._packages: dict[str, _Package] = {}
        for name, package in packages_of(root).items():
            folder = path_of(package["rootUri"])
            with contextlib.suppress(OSError, BadInput, KeyError, TypeError, AttributeError):
                if folder and b"plugin:" in (folder / "pubspec.yaml").read_bytes():
                    pubspec = pubspec_of(folder)
                    plugin = pubspec["flutter"]["plugin"]
                    platforms = {it: dict(plugin["platforms"].get(it) or {}) for it in PHONES}
                    needs = set(pubspec.get("dependencies") or ())
                    self._packages[name] = _Package(folder, plugin.get("implements", name), platforms, needs)

    def on_channels(self) -> list[str]:
        """The packages that reach a phone through channels. Any FFI in them is for a desktop."""
        return [
            name
            for name, package in self._packages.items()
            if any("pluginClass" in it for it in package.platforms.values())
            and not any("ffiPlugin" in it for it in package.platforms.values())
        ]

    def dart_classes(self) -> list[DartPlugin]:
        """One for each plugin and platform, but for those that cannot run off a phone."""
        found = [
            DartPlugin(
                package.implements,
                name,
                platform,
                f"package:{name}/{section.get('dartFileName', f'{name}.dart')}",
                section["dartPluginClass"],
                package.folder,
            )
            for name, package in self._packages.items()
            for platform, section in package.platforms.items()
            if section.get("dartPluginClass", "none") != "none" and not package.dependencies & _BRIDGES
        ]
        chosen = {(it.plugin, it.platform): it for it in sorted(found, key=self._rank)}
        return sorted(chosen.values())

    def _rank(self, it: DartPlugin) -> tuple[bool, bool]:
        """The app's own choice of an implementation beats the plugin's default."""
        plugin = self._packages.get(it.plugin)
        is_default = bool(plugin and plugin.platforms[it.platform].get("default_package") == it.package)
        return it.package in self._direct and it.package != it.plugin, is_default
