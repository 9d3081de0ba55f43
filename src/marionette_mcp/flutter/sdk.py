"""Finding the Flutter SDK that a project, or a running app, belongs to."""

import contextlib
import json
import os
import re
import shutil
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import urljoin

from marionette_mcp.errors import MarionetteError
from marionette_mcp.flutter.project import path_of

_EXE, _SCRIPT = (".exe", ".bat") if os.name == "nt" else ("", "")


@dataclass(frozen=True)
class Sdk:
    root: Path

    @property
    def flutter(self) -> Path:
        return self.root / f"bin/flutter{_SCRIPT}"

    @property
    def dart(self) -> Path:
        return self.root / f"bin/cache/dart-sdk/bin/dart{_EXE}"

    @property
    def platform(self) -> Path:
        return self.root / "bin/cache/artifacts/engine/common/flutter_patched_sdk"

    @property
    def compiler(self) -> list[Path]:
        tools = self.dart.parent
        return [tools / f"dartaotruntime{_EXE}", tools / "snapshots/frontend_server_aot.dart.snapshot"]

    @property
    def dart_version(self) -> str | None:
        file = self.root / "bin/cache/dart-sdk/version"
        return file.read_text().strip() if file.is_file() else None


def packages_of(project: Path) -> dict[str, dict[str, str]]:
    """The project's resolved packages by name, with absolute roots. A workspace keeps them further up."""
    for folder in (project, *project.parents):
        config = folder / ".dart_tool/package_config.json"
        with contextlib.suppress(OSError, ValueError, KeyError):
            packages = json.loads(config.read_bytes())["packages"]
            return {p["name"]: p | {"rootUri": urljoin(config.as_uri(), p["rootUri"])} for p in packages}
    return {}


def candidates(project: Path | None, known: Path | None = None) -> list[Sdk]:
    """The SDKs to hand, the likeliest first."""
    roots = dict.fromkeys(root.resolve() for root in _roots(project, known) if root)
    return [sdk for sdk in map(Sdk, roots) if sdk.flutter.is_file()]


def _roots(project: Path | None, known: Path | None) -> Iterator[Path | None]:
    yield known
    framework = path_of(packages_of(project).get("flutter", {}).get("rootUri", "")) if project else None
    yield framework.parent.parent if framework else None
    if root := os.environ.get("FLUTTER_ROOT"):
        yield Path(root)
    fvm = Path(os.environ.get("FVM_CACHE_PATH") or Path.home() / "fvm")
    for folder in (project, *project.parents) if project else ():
        yield folder / ".fvm/flutter_sdk"
        with contextlib.suppress(OSError, ValueError, KeyError, TypeError):
            yield fvm / "versions" / json.loads((folder / ".fvmrc").read_bytes())["flutter"]
    if command := shutil.which("flutter"):
        yield Path(command).resolve().parent.parent
    yield fvm / "default"


def find(project: Path | None) -> Sdk:
    for sdk in candidates(project):
        return sdk
    raise MarionetteError("No Flutter SDK was found. Put `flutter` on the server's PATH, or set FLUTTER_ROOT.")


def matching(vm_version: str, project: Path | None, known: Path | None) -> Sdk:
    """The SDK whose Dart is the one that the app runs on. Code from any other could crash it."""
    wanted = re.split(r"\s", vm_version)[0]
    found = candidates(project, known)
    for sdk in found:
        if sdk.dart_version == wanted:
            return sdk
    seen = "; ".join(f"{sdk.root} has {sdk.dart_version}" for sdk in found) or "none was found"
    raise MarionetteError(
        f"the app runs on Dart {wanted}, and no Flutter SDK here matches ({seen}). "
        "Set FLUTTER_ROOT to the app's SDK, or run the app again with this one"
    )
