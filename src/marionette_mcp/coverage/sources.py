"""The app's own Dart files, as they are on this machine now."""

import contextlib
import json
import os
import re
from collections.abc import Iterator
from pathlib import Path
from urllib.parse import unquote, urljoin

from marionette_mcp.coverage import dart_text, git
from marionette_mcp.flutter.project import Project, path_of

Stamp = tuple[int, int]


def package_config(root: Path) -> Path | None:
    """In a pub workspace it lies above the project."""
    places = (folder / ".dart_tool/package_config.json" for folder in (root, *root.parents))
    return next((place for place in places if place.is_file()), None)


def packages_of(root: Path) -> dict[str, Path]:
    """The folder of each package that the project has resolved."""
    with contextlib.suppress(OSError, ValueError, KeyError):
        if config := package_config(root):
            found = json.loads(config.read_bytes())["packages"]
            folders = {it["name"]: path_of(urljoin(config.as_uri(), it["rootUri"])) for it in found}
            return {name: folder.resolve() for name, folder in folders.items() if folder}
    return {}


def local_packages(root: Path) -> dict[str, Path]:
    """Those of its packages that lie in its own repository, other than in a hidden folder such as a cache."""
    top = git.top_of(root.resolve())
    return {
        name: folder
        for name, folder in packages_of(root).items()
        if top and git.top_of(folder) == top and not any(part[0] == "." for part in folder.relative_to(top).parts)
    }


class Sources:
    """The `lib` folders of the project, and of the packages that it takes from its own repository.

    A file goes by its path from the project: `lib/cart.dart`, or `../core/lib/money.dart`.
    """

    def __init__(self, project: Project) -> None:
        self.root = project.root
        # The path of each package's `lib`.
        self.folders = {project.name: "lib"}
        self._texts: dict[str, tuple[Stamp, str]] = {}
        if self.root:
            for name, folder in local_packages(self.root).items():
                if name not in (project.name, "marionette_flutter"):
                    self.folders[name] = Path(os.path.relpath(folder / "lib", self.root.resolve())).as_posix()

    def path_of(self, uri: str) -> str | None:
        package, _, rest = uri.removeprefix("package:").partition("/")
        is_own = uri.startswith("package:") and package in self.folders
        return f"{self.folders[package]}/{unquote(rest)}" if is_own else None

    def paths(self, package: str) -> Iterator[str]:
        if self.root:
            lib = self.folders[package]
            start = os.path.join(self.root, lib)
            for folder, _, files in os.walk(start):
                inner = folder[len(start) :].replace(os.sep, "/")
                yield from (f"{lib}{inner}/{name}" for name in files if name.endswith(".dart"))

    def places_of(self, pattern: re.Pattern[str]) -> list[str]:
        """Each `path:line` whose code, without comments and strings, matches `pattern`."""
        texts = ((path, self.text(path) or "") for package in self.folders for path in sorted(self.paths(package)))
        return [
            f"{path}:{number}"
            for path, text in texts
            if pattern.search(text)
            for number, line in enumerate(dart_text.code_of(text).split("\n"), 1)
            if pattern.search(line)
        ]

    def stamp(self, path: str) -> Stamp | None:
        try:
            status = os.stat(os.path.join(self.root, path)) if self.root else None
        except OSError:
            return None
        return (status.st_mtime_ns, status.st_size) if status else None

    def text(self, path: str) -> str | None:
        stamp = self.stamp(path)
        if not stamp or not self.root:
            return None
        if path not in self._texts or self._texts[path][0] != stamp:
            try:
                self._texts[path] = stamp, (self.root / path).read_bytes().decode("utf-8-sig", errors="replace")
            except OSError:
                return None
        return self._texts[path][1]
