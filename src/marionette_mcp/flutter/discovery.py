"""Finds running Flutter apps through the tooling daemon's registry and the DDS processes. No port is scanned."""

import asyncio
import contextlib
import json
import os
import re
import sys
from collections.abc import Iterable
from pathlib import Path
from urllib.parse import urlsplit

from msgspec import Struct

from marionette_mcp.debug import swallowing
from marionette_mcp.errors import BadInput, MarionetteError, Unreachable
from marionette_mcp.flutter.project import Project, pubspec_of, root_above
from marionette_mcp.text import bare
from marionette_mcp.vmservice.client import VmClient
from marionette_mcp.vmservice.uris import address, find_uri, socket_uri

PATIENCE = 2.0
FIRST_FRAME_SENT = "ext.flutter.didSendFirstFrameEvent"


class Running(Struct, frozen=True):
    uri: str
    project: Project
    device: str

    def __str__(self) -> str:
        place = f" in {self.project.root}" if self.project.root else ""
        return f"{address(self.uri)}  {bare(self.project.name)} on {self.device}{place}"

    def is_near(self, folder: Path) -> bool:
        root = self.project.root
        return root is not None and (folder.is_relative_to(root) or root.is_relative_to(folder))


async def open_app(wanted: str | None, folder: Path, timeout: float = 5) -> VmClient:
    """Connects to the app at any form of address, or at a port or of a name that discovery knows, or to the one app."""
    uri = find_uri(wanted) if wanted else None
    if uri is None:
        return await VmClient.open(_choose(await _discover_for(wanted, folder), wanted, folder).uri, timeout)
    try:
        return await _open_vm(socket_uri(uri), timeout)
    except Unreachable as error:
        if not uri.rstrip("/").endswith("/ws") and (apps := await _identify_all(await _ask_daemon(uri))):
            return await VmClient.open(_choose(apps, None, folder).uri, timeout)
        raise Unreachable(f"{error} Pass the URI that `flutter run` prints, or none to find the app.") from error


async def _open_vm(uri: str, timeout: float) -> VmClient:
    vm = await VmClient.open(uri, timeout)
    try:
        await vm.call("getVersion", timeout=timeout)
    except MarionetteError as error:
        await vm.close()
        raise Unreachable(f"{address(uri)} took the connection, but does not answer as a Dart VM service.") from error
    return vm


async def discover() -> list[Running]:
    return await _identify_all(await _registered() | _behind_processes())


async def _discover_for(wanted: str | None, folder: Path) -> list[Running]:
    # Reading every process's command line is slow, and needless once the registry has the project's app.
    apps = await _identify_all(await _registered())
    return apps if not wanted and any(app.is_near(folder) for app in apps) else await discover()


def _choose(apps: list[Running], wanted: str | None, folder: Path) -> Running:
    if wanted:
        name = wanted.strip().lower()
        port = re.fullmatch(r"(?:[\w.]+:)?(\d+)", name)
        chosen = [
            app
            for app in apps
            if name in (app.project.name, app.device.lower()) or (port and urlsplit(app.uri).port == int(port[1]))
        ]
    else:
        inside = [app for app in apps if app.project.root and folder.is_relative_to(app.project.root)]
        chosen = inside or [app for app in apps if app.is_near(folder)] or _unplaced(apps, folder)
    if len(chosen) == 1:
        return chosen[0]
    listed = "".join(f"\n{app}" for app in chosen or apps)
    if chosen:
        raise Unreachable(f"{len(chosen)} apps are running. Pass the address of one as uri:{listed}")
    if wanted:
        known = f" These are running:{listed}" if apps else " Pass the URI that `flutter run` prints."
        raise BadInput(f"That is neither a VM service URI nor the address or name of a running app.{known}")
    if apps:
        raise Unreachable(
            "This project's app was not found. Start it with `flutter run` or launch, or pass its uri. "
            f"These are other projects', which can be passed as uri:{listed}"
        )
    raise Unreachable("No running Flutter app was found. Start one with `flutter run` or launch, or pass its uri.")


def _unplaced(apps: list[Running], folder: Path) -> list[Running]:
    """Outside any project, all apps. In one, those that have its name and do not say where their sources are."""
    root = root_above(folder)
    return [app for app in apps if not root or (not app.project.root and app.project.name == pubspec_of(root)["name"])]


def registry() -> Path:
    if home := os.environ.get("DART_DATA_HOME"):
        return Path(home, "dtd")
    folders = {
        "darwin": Path.home() / "Library/Application Support",
        "win32": Path(os.environ.get("LOCALAPPDATA", "")),
    }
    return (
        folders.get(sys.platform, Path(os.environ.get("XDG_STATE_HOME") or Path.home() / ".local/state")) / "Dart/dtd"
    )


async def _registered() -> dict[str, str]:
    daemons = []
    for file in registry().glob("*"):
        with contextlib.suppress(OSError, ValueError, KeyError, TypeError):
            entry = json.loads(file.read_bytes())
            if _is_alive(int(entry["pid"])):  # The files outlive their processes.
                daemons.append(entry["wsUri"])
    answers = await asyncio.gather(*map(_ask_daemon, daemons))
    return {uri: name for answer in answers for uri, name in answer.items()}


def _is_alive(pid: int) -> bool:
    if os.name == "nt":  # There, signal 0 would end the process.
        import psutil

        return psutil.pid_exists(pid)
    try:
        os.kill(pid, 0)
    except OSError:
        return False
    return True


async def _ask_daemon(uri: str) -> dict[str, str]:
    """The names of a tooling daemon's apps, by URI."""
    try:
        async with await VmClient.open(uri, PATIENCE) as daemon:
            services = (await daemon.call("ConnectedApp.getVmServices", timeout=PATIENCE))["vmServices"]
    except (MarionetteError, KeyError):
        return {}
    return {service["uri"]: service.get("name") or "" for service in services}


def _behind_processes() -> dict[str, str]:
    import psutil

    def option(words: Iterable[str], name: str) -> str:
        return next((word.removeprefix(name) for word in words if word.startswith(name)), "")

    me = psutil.Process().username()
    found = {}
    for process in psutil.process_iter(["cmdline", "username"]):
        words = process.info["cmdline"] or []
        is_dds = any(word == "development-service" or word.endswith("dds_aot.dart.snapshot") for word in words)
        if is_dds and process.info["username"] == me and (uri := find_uri(option(words, "--vm-service-uri="))):
            found[socket_uri(uri)] = option(words, "--app-name=")
    return found


async def _identify_all(names: dict[str, str]) -> list[Running]:
    apps = await asyncio.gather(*(_identify(uri, name) for uri, name in names.items()))
    return sorted({app.uri: app for app in apps if app}.values(), key=str)


async def _identify(uri: str, name: str) -> Running | None:
    """None for what has gone, and for Dart programs that are no Flutter app."""
    try:
        async with asyncio.timeout(PATIENCE * 2), await VmClient.open(uri, PATIENCE) as vm:
            isolate = await ui_isolate(vm)
            if isolate is None:
                return None
            project = await Project.of(vm, await vm.call("getIsolate", {"isolateId": isolate}))
    except (MarionetteError, TimeoutError):
        return None
    device = re.search(r"Device: (.*?)(?: - Package:|$)", name)
    return Running(vm.uri, project, device[1] if device else "an unnamed device")


async def ui_isolate(vm: VmClient) -> str | None:
    """The isolate that draws the app, whatever others there are and whatever they are called."""
    views = (await vm.call("_flutter.listViews"))["views"]
    isolates: list[str] = [view["isolate"]["id"] for view in views if view.get("isolate")]
    # A second engine, as for push messages in the background, has a view too, but never draws.
    for isolate in isolates if len(isolates) > 1 else ():
        with swallowing(MarionetteError):
            if (await vm.call(FIRST_FRAME_SENT, {"isolateId": isolate}, 1)).get("enabled") == "true":
                return isolate
    return next(iter(isolates), None)
