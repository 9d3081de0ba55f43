"""Names for the glyphs of Flutter's icon fonts, so that a button with no label can still be told apart."""

import functools
import re
from pathlib import Path

_DECLARED_IN = {"MaterialIcons": "material/icons.dart", "CupertinoIcons": "cupertino/icons.dart"}


def name_of(sdk: Path | None, family: str | None, glyph: str) -> str | None:
    file = _DECLARED_IN.get((family or "").rpartition("/")[2])
    return _names(sdk / "packages/flutter/lib/src" / file).get(ord(glyph[0])) if sdk and file else None


@functools.lru_cache(maxsize=4)
def _names(file: Path) -> dict[int, str]:
    source = file.read_text(encoding="utf-8") if file.is_file() else ""
    declared = re.findall(r"IconData (\w+) = IconData\(\s*0x(\w+)", source)
    return {int(point, 16): re.sub("_(outlined|rounded|sharp)$", "", name) for name, point in reversed(declared)}
