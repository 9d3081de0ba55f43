"""Finding the Flutter SDK that a project, or a running app, belongs to."""

import asyncio
import contextlib
import functools
import json
import os
import re
import shutil
import subprocess
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import urljoin

import platformdirs

from marionette_mcp.errors import MarionetteError, Unsupported
from marionette_mcp.flutter.project import path_of

OLDEST_FLUTTER, OLDEST_DART = "3.27", (3, 6)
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
    def version(self) -> str | None:
        with contextlib.suppress(OSError, ValueError, KeyError):
            return str(json.loads((self.root / "bin/cache/flutter.version.json").read_bytes())["frameworkVersion"])
        return None

    @property
    def dart_version(self) -> str | None:
        file = self.root / "bin/cache/dart-sdk/version"
        return file.read_text().strip() if file.is_file() else None


def package_config(project: Path) -> Path:
    """A workspace keeps it further up."""
    configs = [folder / ".dart_tool/package_config.json" for folder in (project, *project.parents)]
    return next((config for config in configs if config.exists()), configs[0])


def packages_of(project: Path) -> dict[str, dict[str, str]]:
    """The project's resolved packages by name, with absolute roots."""
    config = package_config(project)
    with contextlib.suppress(OSError, ValueError, KeyError):
        packages = json.loads(config.read_bytes())["packages"]
        return {p["name"]: p | {"rootUri": urljoin(config.as_uri(), p["rootUri"])} for p in packages}
    return {}


def candidates(project: Path | None, known: Path | None = None) -> Iterator[Sdk]:
    """The SDKs to hand, the likeliest first. Some are slow to ask for."""
    seen = set()
    for sdk in (Sdk(root.resolve()) for root in _roots(project, known) if root):
        if sdk not in seen and sdk.flutter.is_file() and (sdk.root / "packages/flutter").is_dir():
            seen.add(sdk)
            yield sdk


def _roots(project: Path | None, known: Path | None) -> Iterator[Path | None]:
    yield known
    framework = path_of(packages_of(project).get("flutter", {}).get("rootUri", "")) if project else None
    yield framework.parent.parent if framework else None
    fvm = _fvm_cache()
    puro = Path(os.environ.get("PURO_ROOT") or Path.home() / ".puro") / "envs"
    for folder in (project, *project.parents) if project else ():
        yield folder / ".fvm/flutter_sdk"
        if version := _setting(folder / ".fvmrc", "flutter"):
            yield folder / (_setting(folder / ".fvmrc", "cachePath") or fvm) / "versions" / version
        if environment := _setting(folder / ".puro.json", "env"):
            yield puro / environment / "flutter"
    if root := os.environ.get("FLUTTER_ROOT"):
        yield Path(root)
    if command := shutil.which("flutter"):
        yield Path(command).resolve().parent.parent
        yield _behind_shim(command, project)
    yield from (fvm / "default", puro / "default/flutter")


def _fvm_cache() -> Path:
    """Where FVM keeps its SDKs, unless a project says otherwise. `fvm config --cache-path` writes the global file."""
    settings = platformdirs.user_config_path("fvm", appauthor=False, roaming=True) / ".fvmrc"
    chosen = os.environ.get("FVM_CACHE_PATH") or os.environ.get("FVM_HOME") or _setting(settings, "cachePath")
    return Path(chosen or Path.home() / "fvm").absolute()


def _setting(file: Path, name: str) -> str | None:
    """A text in a version manager's JSON file, which may be missing or broken."""
    with contextlib.suppress(OSError, ValueError, KeyError, TypeError):
        value = json.loads(file.read_bytes())[name]
        return value if isinstance(value, str) else None
    return None


@functools.cache
def _behind_shim(command: str, project: Path | None) -> Path | None:
    """asdf, mise and snap put a script on the PATH, which may choose by the folder that it is run in."""
    with contextlib.suppress(OSError, subprocess.SubprocessError, ValueError, KeyError):
        asked = [command, "--version", "--machine"]
        output = subprocess.run(asked, cwd=project, stdin=subprocess.DEVNULL, capture_output=True, timeout=40).stdout
        about = json.JSONDecoder().raw_decode(output[output.index(b"{") :].decode(errors="replace"))[0]
        return Path(about["flutterRoot"])
    return None


def find(project: Path | None) -> Sdk:
    for sdk in candidates(project):
        return sdk
    raise MarionetteError("No Flutter SDK was found. Put `flutter` on the server's PATH, or set FLUTTER_ROOT.")


async def found(project: Path | None) -> Sdk:
    """As `find`, which may have to ask `flutter --version`. Other calls go on meanwhile."""
    return await asyncio.to_thread(find, project)


def require_supported(sdk: Sdk) -> Sdk:
    version = tuple(map(int, re.findall(r"\d+", sdk.dart_version or "")[:2]))
    if version and version < OLDEST_DART:
        raise Unsupported(f"Flutter {OLDEST_FLUTTER} or later is needed, and {sdk.root} has Dart {sdk.dart_version}.")
    return sdk


def matching(vm_version: str, project: Path | None, known: Path | None) -> Sdk:
    """The SDK whose Dart is the one that the app runs on. Code from any other could crash it."""
    wanted = re.split(r"\s", vm_version)[0]
    others = []
    for sdk in candidates(project, known):
        if sdk.dart_version == wanted:
            return require_supported(sdk)
        others.append(sdk)
    seen = "; ".join(f"{sdk.root} has {sdk.dart_version}" for sdk in others) or "none was found"
    raise MarionetteError(
        f"the app runs on Dart {wanted}, and no Flutter SDK here matches ({seen}). "
        "Set FLUTTER_ROOT to the app's SDK, or run the app again with this one"
    )
