"""The server's end of the phone's service extension."""

import json
import time
import zlib
from pathlib import Path
from typing import TypeVar

import msgspec
from msgspec import Struct

from marionette_mcp import debug
from marionette_mcp.errors import BadInput, MarionetteError
from marionette_mcp.facts import Stub
from marionette_mcp.phone.changes import MAX_BYTES, MAX_STUBS, Afresh, Change
from marionette_mcp.phone.stalls import Wait
from marionette_mcp.protocol import wire
from marionette_mcp.protocol.connection import Connection
from marionette_mcp.protocol.messages import Journal
from marionette_mcp.text import Json, one_line

EXTENSION = f"{wire.PREFIX}.phone"
_LIMITS = {
    "stubs": f"At most {MAX_STUBS} stubs can be in force. Clear some.",
    "bytes": f"At most {MAX_BYTES:,} bytes of bodies can be in force. Clear some stubs.",
}

_Reply = TypeVar("_Reply")


class MainFailed(MarionetteError):
    """The app's `main` threw before it had called `runApp`. `entry` is the error, as the journal has one."""

    def __init__(self, entry: Json) -> None:
        super().__init__(entry["text"], "threw")
        self.entry = entry


class Hello(Struct, frozen=True, rename="camel"):
    # The VM's ids for the map that keeps the real display, for the phone's hooks, and for its journal.
    store: str
    hooks: str
    journal: str
    journal_id: str
    # A headless app's folder, whether it has the seam, and whether its binding is ours.
    folder: str | None
    seam: bool
    binding: bool
    # Of the set-up. The time is in ms since 1970, and the zone's offset in minutes.
    display: Json
    has_request_stubs: bool
    has_delayed_requests: bool
    unused: tuple[Stub, ...]
    seed: int
    link: str | None
    time: int
    zone: str | None
    zone_offset: int
    # In the reply to `open`: whether it had taken up its set-up before.
    was_open: bool = True
    # In the reply to `prepare`: why a simulated plugin refused an event.
    bad_event: str | None = None
    # The rest is set only in an app that we launched: whether it waits for our word, and what came of its start.
    waiting: bool | None = None
    fonts: bool | None = None
    ran_app: bool = False
    plugins: tuple[str, ...] = ()
    failed_adapters: tuple[str, ...] = ()
    failure: Json | None = None

    @property
    def model(self) -> str | None:
        name: str | None = self.display.get("args", {}).get("model")
        return name

    @property
    def storage(self) -> Path | None:
        return Path(self.folder, "storage") if self.folder else None


class Changed(Struct, frozen=True, rename="camel"):
    removed: tuple[Stub, ...] = ()
    # Whether the app listened to an event.
    heard: bool | None = None
    # The files and processes that a new seal cannot hold, since they were opened before it.
    still_open: tuple[str, ...] = ()
    # How many timers fired, and the ms that there was no time to advance by.
    fired: int | None = None
    left: int = 0
    # The limit that the change would have passed.
    over: str | None = None
    # Why a simulated plugin refused the event.
    bad_event: str | None = None


class Phone:
    def __init__(self, connection: Connection) -> None:
        self._connection = connection

    @property
    def is_present(self) -> bool:
        return EXTENSION in self._connection.extensions

    async def call(self, operation: str, args: Json, kind: type[_Reply], timeout: float = 4) -> _Reply:
        # The name is that of this run of the app, under which the phone keeps its set-up over restarts.
        name = (
            f"{self._connection.about.get('pid')}-{zlib.crc32(self._connection.vm.uri.split('/', 3)[3].encode()):08x}"
        )
        request = {**args, "op": operation, "name": name}
        timeout = max(timeout, self._connection.warms_up_until - time.monotonic())
        reply = await self._connection.call(EXTENSION, {"json": json.dumps(request)}, timeout)
        debug.log("phone", {"request": request, "reply": reply})
        return msgspec.convert(reply, kind)

    async def ask(self, operation: str, args: Json) -> Json:
        return await self.call(operation, args, dict, 30)

    async def hello(self) -> Hello:
        return await self.call("hello", {}, Hello)

    async def open(self) -> Hello:
        """Has it take up the set-up that it had before the last restart."""
        return await self.call("open", {}, Hello, 30)

    async def prepare(self, afresh: Afresh | None) -> Hello:
        """As `open`, for an app that waits before its `main`."""
        hello = await self.call("prepare", {"afresh": msgspec.to_builtins(afresh)}, Hello, 60)
        if hello.bad_event:
            raise BadInput(f"Not sent before main: {one_line(hello.bad_event)}.")
        return hello

    async def start_next_afresh(self, afresh: Afresh | None) -> None:
        await self.ask("next", {"afresh": msgspec.to_builtins(afresh)})

    async def change(self, change: Change) -> Changed:
        changed = await self.call("change", change.to_json(), Changed, 40)
        if changed.over:
            raise BadInput(_LIMITS[changed.over])
        if changed.bad_event:
            raise BadInput(f"Not sent: {one_line(changed.bad_event)}.")
        return changed

    async def waits(self) -> list[Wait]:
        """What a headless app that is starting is waiting for."""
        return msgspec.convert((await self.ask("waits", {}))["waits"], list[Wait])

    async def journal(self) -> Journal:
        """All of it."""
        return await self.call("journal", {}, Journal) if self.is_present else Journal()

    async def matches(self) -> list[Json]:
        return (await self.journal()).of_kind("match")
