"""The folder of one headless launch: its phone's storage and set-up, and what our compiler is told and tells."""

import json
import os
import shutil
from pathlib import Path

from marionette_mcp import files
from marionette_mcp.debug import swallowing
from marionette_mcp.flutter import dart_package, sdk
from marionette_mcp.flutter.plugins import Plugins
from marionette_mcp.flutter.project import OUR_FOLDER, path_of, pubspec_of
from marionette_mcp.flutter.sdk import Sdk

_PUBLIC = "marionette_flutter"


class PhoneFolder:
    def __init__(self, root: Path) -> None:
        import psutil

        self._root, phones = root, root / OUR_FOLDER / "phones"
        for left in phones.glob("*-*"):  # By a server that was killed.
            owner = left.name.partition("-")[0]
            if owner.isdigit() and not psutil.pid_exists(int(owner)):
                shutil.rmtree(left, ignore_errors=True)
        self.path = phones / f"{os.getpid()}-{os.urandom(3).hex()}"
        self.path.mkdir(0o700, parents=True)

    @property
    def environment(self) -> dict[str, str]:
        """For `flutter run`, whose compiler and app inherit it."""
        zone = {"MARIONETTE_HOST_TZ": os.environ["TZ"]} if "TZ" in os.environ else {}
        return {"MARIONETTE_PHONE": str(self.path), **zone}

    def instruct_compiler(self, flutter: Sdk, plugins: Plugins) -> None:
        """An app's copy of our package gives way to today's, so that one copy has both its settings and the phone."""
        packages = [dart_package.as_package(dart_package.LAUNCHED, dart_package.ROOT)]
        if has_our_package(self._root):
            alias = self._root / OUR_FOLDER / "alias"
            files.write(alias / f"lib/{_PUBLIC}.dart", f"export 'package:{dart_package.LAUNCHED}/{_PUBLIC}.dart';\n")
            packages.append(dart_package.as_package(_PUBLIC, alias))
        settings = {
            "compiler": [*map(str, flutter.compiler)],
            "onPhone": [pubspec_of(self._root)["name"], *plugins.on_channels()],
            "caches": str(self._root / OUR_FOLDER / "cache"),
            "packages": packages,
        }
        files.write(self.path / "compiler.json", json.dumps(settings))

    @property
    def why_no_seam(self) -> str | None:
        file = self.path / "no_seam"
        return file.read_text(encoding="utf-8") if file.exists() else None

    def remove_build(self) -> None:
        """Google's tool builds each headless run in a new folder, and leaves it behind."""
        if (note := self.path / "build_output").exists():
            build = Path(note.read_text(encoding="utf-8")).parent
            if build.parent.name == "flutter_build":
                shutil.rmtree(build, ignore_errors=True)

    def remove(self) -> None:
        self.remove_build()
        shutil.rmtree(self.path, ignore_errors=True)


def has_our_package(root: Path) -> bool:
    """LeanCode's has the same name."""
    folder = path_of(sdk.packages_of(root).get(_PUBLIC, {}).get("rootUri", ""))
    return bool(folder and (folder / "lib/src/service/operations.dart").is_file())


def sqlite_library() -> str | None:
    """Python's own, for a host on which the app finds none."""
    import sqlite3  # noqa: F401 It loads the library.

    import psutil

    with swallowing(AttributeError, psutil.Error):
        paths = sorted(it.path for it in psutil.Process().memory_maps() if "sqlite3" in it.path)
        return next((path for path in paths if "libsqlite3" in path), next(iter(paths), None))
    return None
