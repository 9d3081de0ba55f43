"""Starting an app on a device, and telling what a running one is on."""

import contextlib
import json
import os
import re
from collections.abc import Iterator
from pathlib import Path

from msgspec import Struct

from marionette_mcp import caller, files
from marionette_mcp.debug import swallowing
from marionette_mcp.device.base import Device, Started
from marionette_mcp.device.headless import DEVICE_ID, Headless
from marionette_mcp.device.web import Web, WebServer
from marionette_mcp.errors import BadInput, MarionetteError
from marionette_mcp.flutter.discovery import ui_isolate
from marionette_mcp.flutter.project import OUR_FOLDER
from marionette_mcp.phone.changes import Change
from marionette_mcp.protocol.connection import Connection
from marionette_mcp.text import Json, bare

KINDS = {device.kind: device for device in (Device, Headless, Web, WebServer)}


class Build(Struct, frozen=True):
    """What to run, and where."""

    project: Path
    device: str = DEVICE_ID
    target: str | None = None
    flavor: str | None = None
    defines: Json = {}
    define_file: str | None = None
    args: tuple[str, ...] = ()

    @contextlib.contextmanager
    def options(self) -> Iterator[list[str]]:
        """Those of `flutter run`, but for the entry point. Values that a shell would read go through a file."""
        from marionette_mcp.flutter.runner import SHELL_SIGNS

        named = {"device-id": self.device, "flavor": self.flavor, "dart-define-from-file": self.define_file}
        options = [f"--{name}={value}" for name, value in named.items() if value]
        awkward, file = {}, Path(OUR_FOLDER, f"defines_{os.urandom(4).hex()}.json")
        for name, value in self.defines.items():
            if not re.fullmatch(r"[\w.-]+", name) or isinstance(value, dict | list):
                raise BadInput("defines must map plain names to texts, numbers or booleans.")
            if SHELL_SIGNS.search(text := str(value).lower() if isinstance(value, bool) else str(value)):
                awkward[name] = text
            else:
                options.append(f"--dart-define={name}={text}")
        if ours := [arg for arg in self.args if re.match(r"-[td]|--(target|device-id|machine|release)(=|$)", arg)]:
            raise BadInput(f"args cannot hold {ours[0].partition('=')[0]}. Pass target and device by their own names.")
        if any("\0" in option for option in (*options, *self.args, self.target or "")):
            raise BadInput("An argument holds a NUL character.")
        if self.define_file and not (self.project / self.define_file).is_file():
            raise BadInput(f"{self.project / self.define_file} does not exist.")
        if awkward:
            files.write(self.project / file, json.dumps(awkward), private=True)
            options.append(f"--dart-define-from-file={file}")
        try:
            yield [*options, *self.args]
        finally:
            (self.project / file).unlink(missing_ok=True)

    def entry_point(self) -> Path:
        from marionette_mcp.flutter import choices

        target = (self.project / (self.target or "lib/main.dart")).resolve()
        if not target.is_file():
            mains = choices.entry_points(self.project)
            known = f" Pass one of these as target: {', '.join(mains)}." if mains else ""
            raise BadInput(f"{target} does not exist.{known}")
        return target


async def start(build: Build, before: list[Change], state: Path | None, timeout: float) -> Started:
    """Builds of one project take turns, since they share its build folders."""
    from marionette_mcp.device.building import Builder
    from marionette_mcp.flutter import choices, lacks
    from marionette_mcp.flutter.runner import DidNotStart

    try:
        with build.options() as options:
            builder = Builder(build.project, build.device, build.entry_point(), options, timeout)
            await caller.progress(f"Building {build.project.name} for {build.device}")
            async with files.turn(build.project / OUR_FOLDER / "build", timeout):
                return await builder.start(before, state)
    except DidNotStart as failure:
        if "No supported devices found" not in str(failure):
            notes = [*lacks.in_sources(build.project, failure.compile_errors), *lacks.in_assets(build.project)]
            raise failure.saying("\n".join(map(str, [failure, *notes]))) from None
        raise failure.saying(
            f"No supported devices match {bare(build.device)}.\n{await choices.of(build.project)}"
        ) from None


async def kind_of(connection: Connection, started: Started | None) -> str:
    """An app that we did not start is asked what program runs it, since it may be on another machine."""
    if connection.about.get("name") == "WebSocketDebugProxy":
        return WebServer.kind
    if str(connection.about.get("name", "")).endswith("DebugProxy"):
        return Web.kind
    if started:
        return Headless.kind if started.run.device == DEVICE_ID else Device.kind
    with swallowing(MarionetteError, StopIteration, KeyError):
        vm, isolate = connection.vm, {"isolateId": await ui_isolate(connection.vm)}
        libraries = (await vm.call("getIsolate", isolate))["libraries"]
        io = {"objectId": next(library["id"] for library in libraries if library["uri"] == "dart:io")}
        platform = next(
            c["id"] for c in (await vm.call("getObject", isolate | io))["classes"] if c["name"] == "Platform"
        )
        request = {"targetId": platform, "selector": "get:resolvedExecutable", "argumentIds": []}
        program = await vm.call("invoke", isolate | request)
        whole = await vm.call("getObject", isolate | {"objectId": program["id"]})
        if re.search(r"[\\/]flutter_tester(\.exe)?$", whole["valueAsString"]):
            return Headless.kind
    return Device.kind
