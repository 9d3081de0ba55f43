"""Names for the glyphs of icon fonts, so that a button with no label can still be told apart."""

import functools
import itertools
import re
from pathlib import Path

from marionette_mcp.flutter.project import Project, path_of
from marionette_mcp.flutter.sdk import candidates, packages_of

_DESIGNS = {"MaterialIcons": "material", "CupertinoIcons": "cupertino"}
_DECLARATION = re.compile(rb"\b(\w+) =\s+(?:const )?(?:\w*Icon\w*\(\s*){1,2}$")
MOST_FILES = 2000


@functools.lru_cache(maxsize=4096)
def name_of(project: Project, family: str | None, glyph: str) -> str | None:
    point = re.compile(rb"0x0*(?i:%x)\b" % ord(glyph[0]))
    for text in _texts(project, family or ""):
        for found in point.finditer(text):
            if name := _DECLARATION.search(text, max(0, found.start() - 200), found.start()):
                return re.sub("_(outlined|rounded|sharp)$", "", name[1].decode())
    return None


@functools.lru_cache(maxsize=8)
def _texts(project: Project, family: str) -> list[bytes]:
    texts = (file.read_bytes() for file in _sources(project, family)[:MOST_FILES])
    return [text for text in texts if b"Icon" in text and b"0x" in text]


def _sources(project: Project, family: str) -> list[Path]:
    """Where a font's icons are declared: in a design library, in the package that has the font, or in the app."""
    root = project.root
    if design := _DESIGNS.get(family.rpartition("/")[2]):
        package = _package_root(root, f"{design}_ui") if root else None
        sdks = itertools.islice(candidates(project.root, project.flutter), 1)  # A profile build does not name its own.
        folders = [package / "lib/src"] if package else []
        folders += [sdk.root / "packages/flutter/lib/src" / design for sdk in sdks]
        return [file for folder in folders for file in folder.glob("icons.dart")]
    if root and family.startswith("packages/"):
        root = _package_root(root, family.split("/")[1])
    return sorted(root.glob("lib/**/*.dart")) if root else []


def _package_root(project: Path, name: str) -> Path | None:
    return path_of(packages_of(project).get(name, {}).get("rootUri", ""))
