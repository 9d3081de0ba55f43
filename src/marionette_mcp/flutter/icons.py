"""Names for the glyphs of icon fonts, so that a button with no label can still be told apart."""

import functools
import re
from pathlib import Path

from marionette_mcp.flutter.project import Project, path_of
from marionette_mcp.flutter.sdk import candidates, packages_of

_FLUTTERS_OWN = {"MaterialIcons": "material/icons.dart", "CupertinoIcons": "cupertino/icons.dart"}
_DECLARATION = re.compile(r"\b(\w+) =\s+(?:const )?(?:\w*Icon\w*\(\s*){1,2}0x([0-9a-fA-F]+)")
MOST_FILES = 2000


def name_of(project: Project, family: str | None, glyph: str) -> str | None:
    return _names(project, family or "").get(ord(glyph[0]))


@functools.lru_cache(maxsize=16)
def _names(project: Project, family: str) -> dict[int, str]:
    names: dict[int, str] = {}
    for file in _sources(project, family)[:MOST_FILES]:
        for name, point in _DECLARATION.findall(file.read_text(encoding="utf-8", errors="replace")):
            names.setdefault(int(point, 16), re.sub("_(outlined|rounded|sharp)$", "", name))
    return names


def _sources(project: Project, family: str) -> list[Path]:
    """Where a font's icons are declared: in Flutter, in the package that has the font, or in the app."""
    if own := _FLUTTERS_OWN.get(family.rpartition("/")[2]):
        sdks = candidates(project.root, project.flutter)[:1]  # A profile build does not say which is its own.
        return [file for sdk in sdks for file in sdk.root.glob(f"packages/flutter/lib/src/{own}")]
    root = project.root
    if root and family.startswith("packages/"):
        root = path_of(packages_of(root).get(family.split("/")[1], {}).get("rootUri", ""))
    return sorted(root.glob("lib/**/*.dart")) if root else []
