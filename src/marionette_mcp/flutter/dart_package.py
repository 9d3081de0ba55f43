"""The sources of our Dart package, which the wheel carries."""

import re
from collections.abc import Mapping
from pathlib import Path

from marionette_mcp import files
from marionette_mcp.errors import BadInput

_HERE = Path(__file__).resolve()
_IN_WHEEL = _HERE.parents[1] / "dart"

ROOT = _IN_WHEEL if _IN_WHEEL.is_dir() else _HERE.parents[3] / "packages/marionette_flutter"
LIB = ROOT / "lib"
LANGUAGE_VERSION = "3.6"
# Its name in an app that has the seam.
LAUNCHED = "marionette_phone"


def as_package(name: str, root: Path) -> dict[str, str]:
    """An entry of a package configuration."""
    return {"name": name, "rootUri": root.as_uri(), "packageUri": "lib/", "languageVersion": LANGUAGE_VERSION}


def sources(*libraries: str) -> dict[str, str]:
    """The text of each of `libraries`, and of all that they import, by its path inside `lib`."""
    found: dict[str, str] = {}
    waiting = list(libraries)
    while waiting:
        if (name := waiting.pop()) not in found:
            found[name] = (LIB / name).read_text(encoding="utf-8")
            imports = re.findall(r"^(?:import|export|part) '([^':]+)'", found[name], re.MULTILINE)
            waiting += [(LIB / name).parent.joinpath(path).resolve().relative_to(LIB).as_posix() for path in imports]
    return dict(sorted(found.items()))


def relocatable(libraries: Mapping[str, str]) -> dict[str, str]:
    """The sources as they must be inside another package, whatever its language version and its lints."""
    head = (
        f"// Written by Marionette, which replaces it.\n// ignore_for_file: type=lint\n// @dart={LANGUAGE_VERSION}\n\n"
    )
    return {name: head + text for name, text in libraries.items()}


def require_ours(folder: Path, command: str) -> None:
    if folder.exists() and not (folder / f".marionette-{command}").exists():
        raise BadInput(f"{folder} exists and was not made by `marionette {command}`. Move it away, and run this again.")


def copy(texts: Mapping[str, str], folder: Path, command: str) -> None:
    """Makes `texts` the Dart files of a folder that `command` owns. Those that are as wanted are not touched."""
    require_ours(folder, command)
    mark = f"`marionette {command}` made this folder, and replaces its files when it is run again.\n"
    wanted = {folder / name: text for name, text in {f".marionette-{command}": mark, **texts}.items()}
    tops = {folder / Path(name).parts[0] for name in texts}
    for stale in {file for top in tops for file in top.rglob("*.dart")} - set(wanted):
        stale.unlink()
    for path, text in wanted.items():
        if not path.exists() or path.read_bytes() != text.encode():
            files.write(path, text)
