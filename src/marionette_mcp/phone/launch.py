"""An app that starts through our entry point, which waits for our word before each `main`."""

import contextlib
import functools
import re
import time
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field
from pathlib import Path

from marionette_mcp.errors import Unsupported
from marionette_mcp.facts import Note
from marionette_mcp.flutter import sdk
from marionette_mcp.flutter.project import pubspec_of
from marionette_mcp.phone import display
from marionette_mcp.phone.changes import Afresh, need_of_seam
from marionette_mcp.phone.folder import PhoneFolder, has_our_package, sqlite_library
from marionette_mcp.phone.link import Hello, MainFailed, Phone
from marionette_mcp.phone.simulated import simulated_packages
from marionette_mcp.phone.stalls import Progress
from marionette_mcp.protocol.connection import Connection
from marionette_mcp.text import Json


@dataclass
class Launch:
    root: Path
    # Set for a headless app.
    folder: PhoneFolder | None
    # How the next start is to begin anew, if it is.
    afresh: Afresh | None
    adapters: tuple[str, ...] = ()
    # What the app has had to start without.
    losses: list[Note] = field(default_factory=list)
    # Without the seam, our binding is made before `main`, unless the app insists on its own.
    makes_binding: bool = True
    has_flavor: bool = False

    def follow(self, connection: Connection, phone: Phone, restart: Callable[[], Awaitable[object]]) -> None:
        self._connection, self._phone, self._restart = connection, phone, restart
        self._progress = Progress(time.monotonic())
        connection.is_starting = self._is_starting

    def simulated(self, hello: Hello) -> list[str]:
        """The packages that the app has, and that we stand in for."""
        if not (self.folder and hello.binding):
            return []
        return simulated_packages(self.root, {*hello.plugins, *self.adapters}, {note.name for note in self.losses})

    def close(self) -> None:
        if self.folder:
            self.folder.remove()

    async def _is_starting(self) -> bool:
        if not self._phone.is_present:
            return True
        hello = await self._phone.hello()
        is_ours_in_the_way = self.makes_binding and not hello.seam
        if hello.waiting:
            await self._start()
        elif hello.failure and is_ours_in_the_way and "Binding is already initialized" in hello.failure["text"]:
            self.makes_binding = False
            self._lose(Note(kind="own_binding"))
            await self._restart()
        elif hello.failure:
            raise MainFailed(hello.failure)
        elif hello.ran_app or not (hello.binding or hello.seam):
            for name in hello.failed_adapters:
                self._lose(Note(kind="adapter_failed" if name in self.adapters else "unregistered", name=name))
            return False
        else:
            await _require_progress(self._phone, hello, self._progress)
        return True

    def _lose(self, note: Note) -> None:
        if note not in self.losses:
            self.losses.append(note)

    async def _start(self) -> None:
        await self._connection.subscribe("Extension")
        afresh, self.afresh = self.afresh, None
        hello = await self._phone.prepare(afresh)
        if self.folder and not hello.seam and not any(note.kind == "no_seam" for note in self.losses):
            self._lose(Note(kind="no_seam", message=self.folder.why_no_seam or "`flutter run` left our compiler out."))
        if afresh and not hello.seam and (need := need_of_seam(afresh.changes, is_headless=bool(self.folder))):
            why = self.losses[-1] if self.folder else "Only a headless app has that."
            raise Unsupported(f"The app was not started, because {need} needs the seam. {why}")
        if hello.display:
            exact = {"exact": self.folder is not None}
            await display.change(self._connection, hello.display | exact, hello.store, hello.hooks)
        if hello.seam and not await display.lend_seeder(self._connection, hello.hooks):
            self._lose(Note(kind="no_seed"))
        if hello.link and _routes_links(self.root, hello.display.get("model", {}).get("platform")):
            await display.lend_dispatcher(self._connection, hello.hooks)
        serves = hello.seam or not has_our_package(self.root)
        await self._phone.ask("start", self._options | {"binding": self.makes_binding, "serve": serves})
        self._progress = Progress(time.monotonic())

    @functools.cached_property
    def _options(self) -> Json:
        pubspec = pubspec_of(self.root)
        options: Json = {"appName": pubspec["name"], "appVersion": str(pubspec.get("version", "1.0.0"))}
        if self.folder:
            options["fonts"] = str(sdk.find(self.root).root / "bin/cache/artifacts/material_fonts")
            options["ownFonts"] = _families_in(pubspec)
            packages = sdk.packages_of(self.root)
            options["sqlite"] = sqlite_library() if packages.keys() & {"sqflite", "sqlite3"} else None
            options["sharesSqlite"] = "sqlite3" in packages
        return options


def watch_restart(connection: Connection, phone: Phone) -> None:
    """For a restart of an app that another process has launched, and so gives the word to."""
    progress = Progress(time.monotonic())

    async def is_starting() -> bool:
        hello = await phone.hello() if phone.is_present else None
        if not (hello and hello.seam) or hello.ran_app:
            return False
        if hello.failure:
            raise MainFailed(hello.failure)
        await _require_progress(phone, hello, progress)
        return True

    connection.is_starting = is_starting


async def _require_progress(phone: Phone, hello: Hello, progress: Progress) -> None:
    if hello.folder and not hello.waiting and progress.is_due(time.monotonic()):
        waits, errors = await phone.waits(), (await phone.journal()).of_kind("error")
        progress.check(time.monotonic(), waits, has_thrown=bool(errors))


def _routes_links(root: Path, platform: str | None) -> bool:
    """An app that takes its links through a plugin turns Flutter's own routing of them off."""
    file, turned_off = {
        "ios": ("ios/Runner/Info.plist", rb"FlutterDeepLinkingEnabled</key>\s*<false"),
    }.get(platform or "", ("android/app/src/main/AndroidManifest.xml", rb'flutter_deeplinking_enabled"[^>]*"false"'))
    with contextlib.suppress(OSError):
        return not re.search(turned_off, (root / file).read_bytes())
    return True


def _families_in(pubspec: Json) -> list[str]:
    with contextlib.suppress(KeyError, TypeError):
        return [str(font["family"]) for font in pubspec["flutter"]["fonts"]]
    return []
