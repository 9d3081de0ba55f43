"""A Flutter project on this machine."""

import contextlib
import re
from pathlib import Path
from urllib.parse import unquote, urlsplit

from msgspec import Struct

from marionette_mcp.debug import swallowing
from marionette_mcp.errors import BadInput
from marionette_mcp.text import Json
from marionette_mcp.vmservice.client import RpcError, VmClient
from marionette_mcp.vmservice.fields import FLUTTER_LIBRARIES

OUR_FOLDER = ".dart_tool/marionette"


def path_of(uri: str) -> Path | None:
    parts = urlsplit(uri)
    share = f"//{parts.netloc}" if parts.netloc not in ("", "localhost") else ""
    return Path(share + re.sub(r"^/(?=[A-Za-z]:)", "", unquote(parts.path))) if parts.scheme == "file" else None


def root_above(start: Path) -> Path | None:
    return next((folder for folder in (start, *start.parents) if (folder / "pubspec.yaml").is_file()), None)


def pubspec_of(root: Path) -> Json:
    """It has a `name`."""
    import yaml

    with contextlib.suppress(OSError, yaml.YAMLError):
        pubspec = yaml.load((root / "pubspec.yaml").read_bytes(), getattr(yaml, "CBaseLoader", yaml.BaseLoader))
        if isinstance(pubspec, dict) and isinstance(pubspec.get("name"), str):
            return pubspec
    raise BadInput(f"{root / 'pubspec.yaml'} is not valid YAML, or does not give the package's name.")


def require_root(start: Path) -> Path:
    """The project that `start` lies in or, failing that, the one app just below it."""
    if not start.exists():
        raise BadInput(f"{start} does not exist.")
    if root := root_above(start.resolve()):
        return root
    mains = [main for depth in ("*", "*/*") for main in start.resolve().glob(f"{depth}/lib/main.dart")]
    below = sorted(main.parents[1] for main in mains if (main.parents[1] / "pubspec.yaml").is_file())
    if len(below) == 1:
        return below[0]
    found = f" There are: {', '.join(str(root) for root in below[:8])}." if below else ""
    raise BadInput(f"{start.resolve()} is in no Flutter project: it has no pubspec.yaml. Pass project.{found}")


class Project(Struct, frozen=True):
    """What a running app tells of its sources. The paths are None when they are on another machine."""

    entry: str
    root: Path | None
    flutter: Path | None
    # The library with the app's own `main`, which is another if `entry` is ours.
    main: str = ""
    name: str = "app"

    @classmethod
    async def of(cls, vm: VmClient, isolate: Json) -> "Project":
        entry = isolate.get("rootLib", {}).get("uri", "")
        found: list[str | None] = [None, None]
        with swallowing(RpcError):
            wanted = {"isolateId": isolate["id"], "uris": [entry, "package:flutter/widgets.dart"]}
            found = (await vm.call("lookupResolvedPackageUris", wanted))["uris"]
        main, widgets = path_of(found[0] or entry), path_of(found[1] or "")
        sdk = widgets.parents[3] if widgets and len(widgets.parents) > 3 else None
        root, own = root_above(main.parent) if main else None, entry
        if main and f"/{OUR_FOLDER}/" in main.as_posix():
            library = await vm.call("getObject", {"isolateId": isolate["id"], "objectId": isolate["rootLib"]["id"]})
            own = next(it["target"]["uri"] for it in library["dependencies"] if it.get("prefix") == "app")
        name = own.removeprefix("package:").split("/")[0] if own.startswith("package:") else None
        with contextlib.suppress(BadInput):
            name = name or (root and pubspec_of(root)["name"])
        return cls(entry, root, sdk, own, name or "app")

    def shorten(self, place: str) -> str:
        """A `uri:line` as the developer would write it: `lib/auth.dart:41`."""
        if place.startswith(f"package:{self.name}/"):
            return f"lib/{place.split('/', 1)[1]}"
        path = path_of(place)
        if path and self.root and path.is_relative_to(self.root):
            return path.relative_to(self.root).as_posix()
        return str(path or place)

    def own_frames(self, stack: str) -> list[str]:
        """The lines of the app's own code in a stack trace, the topmost first."""
        own = (f"package:{self.name}/", "file:")
        return [self.shorten(place) for place in _frames_in(stack) if place.startswith(own)]

    def blame(self, stack: str) -> str | None:
        """The topmost line of the app's own code in a stack trace or, failing that, of a package that it uses."""
        return next(iter(self.own_frames(stack) or map(self.shorten, _frames_in(stack))), None)


def _frames_in(stack: str) -> list[str]:
    """As `uri:line`, without Flutter's and ours."""
    frames = re.findall(r"((?:package:|file://)[^\s()]+?\.dart)[: ](\d+)", stack)
    foreign = (*FLUTTER_LIBRARIES, "package:marionette_", "package:stack_trace/")
    return [f"{uri}:{line}" for uri, line in frames if not uri.startswith(foreign) and OUR_FOLDER not in uri]
