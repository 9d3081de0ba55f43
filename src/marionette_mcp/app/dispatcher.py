"""Gets our code into each isolate that draws the app, and sends operations to it."""

import asyncio
import contextlib
import os
from collections.abc import Awaitable, Callable

from msgspec import structs

from marionette_mcp import caller, debug
from marionette_mcp.app.memory import Memory
from marionette_mcp.device.base import Device
from marionette_mcp.errors import InputSent, MarionetteError, Unsupported
from marionette_mcp.events.journal_requests import JournalRequests
from marionette_mcp.events.log import Cursor
from marionette_mcp.events.profile_requests import ProfileRequests
from marionette_mcp.events.requests import RequestSource
from marionette_mcp.facts import Request
from marionette_mcp.protocol import messages, published, wire
from marionette_mcp.protocol.connection import WasRestarted
from marionette_mcp.protocol.messages import Body, Reply
from marionette_mcp.results import Effects
from marionette_mcp.secrets.hiding import Secrets
from marionette_mcp.text import Json

MAX_CALLERS = 64
MAX_COUNTED = 2500


class Declined(MarionetteError):
    """The app's refusal, before it is worded. Whoever sent an action adds the `effects` that it had all the same."""

    def __init__(self, reply: Reply) -> None:
        assert reply.refusal
        super().__init__(reply.refusal.reason, reply.refusal.code)
        self.reply, self.effects = reply, Effects(notes=reply.notes)
        self.refusal = structs.replace(reply.refusal, sent=reply.refusal.sent or reply.committed)


class Dispatcher:
    """Stays usable across restarts. `on_new_isolate` is awaited once for each, before any operation is sent to it."""

    def __init__(
        self,
        device: Device,
        memory: Memory,
        secrets: Secrets,
        on_new_isolate: Callable[[], Awaitable[None]],
        *,
        attach: bool,
        follows: bool,
        reader: str | None,
    ) -> None:
        self.was_attached = False
        # Of the current isolate: its journal, and whether the phone puts all requests in that.
        self.journal_id, self.has_seam = "", False
        self._device, self._connection = device, device.connection
        self._memory, self._secrets = memory, secrets
        self._on_new_isolate = on_new_isolate
        self._why_no_code = device.why_no_code if attach else "loading code is turned off with --no-attach"
        # The app keeps what each reader has seen.
        self._reader = reader or os.urandom(4).hex()
        self._wire = wire.Wire(
            device.connection, events_are_late=device.event_delay > 0, longest_call=device.longest_call
        )
        self._driver: wire.Driver = self._wire
        self._prepared: str | None = None
        self._preparing = asyncio.Lock()
        self._cursors: dict[str, Cursor] = {}
        self._journalled = JournalRequests(device.phone.ask)
        self._profiled = ProfileRequests(
            device.connection, self.ask, device.phone.matches, follows=follows, is_ours=device.launch is not None
        )

    @property
    def limits(self) -> str | None:
        """What is unavailable, if the app is not driven through our own code."""
        return self._driver.limits

    @property
    def serves_beside_older_copy(self) -> bool:
        return wire.OLDER_CALL in self._connection.extensions

    @property
    def requests(self) -> RequestSource:
        return self._journalled if self.has_seam else self._profiled

    @property
    def cursor(self) -> Cursor:
        """That of the current caller."""
        if not (name := caller.name()):
            return self._memory.cursor
        cursor = self._cursors[name] = self._cursors.pop(name, Cursor())
        if len(self._cursors) > MAX_CALLERS:
            del self._cursors[next(iter(self._cursors))]
        return cursor

    async def journalled_requests(self) -> list[Request]:
        """Those of an app with the seam, even before it has called `runApp`."""
        return await self._journalled.all()

    def uncounted(self, requests: list[Request]) -> list[Request]:
        """Those that the caller's `wait_for` has yet to take."""
        counted = set(self.cursor.requests_counted)
        return [request for request in requests if f"{self.journal_id} {request.id}" not in counted]

    def count_requests(self, requests: list[Request]) -> None:
        new = (f"{self.journal_id} {request.id}" for request in self.uncounted(requests))
        self.cursor.requests_counted = [*self.cursor.requests_counted, *new][-MAX_COUNTED:]

    async def ready(self) -> None:
        """Waits for the app to have started, and for our code to be in it."""
        if self._prepared and self._prepared == self._connection.isolate:
            return
        async with self._preparing:
            while not self._prepared or self._prepared != self._connection.isolate:
                isolate = await self._connection.find_isolate()
                with contextlib.suppress(WasRestarted):
                    await self._prepare(isolate)
                    self._prepared = isolate

    async def _prepare(self, isolate: str) -> None:
        self._driver = self._wire
        is_new = self._memory.isolate != isolate
        if is_new:
            await self._device.prepare(isolate)
        if wire.CALL not in self._connection.extensions and (why := await self._start_our_code()):
            if published.MARKER not in self._connection.extensions:
                raise Unsupported(_why_not_driven(why, has_older_copy=self.serves_beside_older_copy))
            self._driver = published.Published(self._connection, why)
        else:
            hello = await self._wire.greet()
            if self._device.keeps_isolate and self.journal_id not in ("", hello["journalId"]):
                is_new = True
            self.journal_id, self.has_seam = hello["journalId"], bool(hello.get("hasRequests"))
        if is_new:
            await self.requests.begin()
            await self._on_new_isolate()
        self._memory.isolate = isolate

    async def _start_our_code(self) -> str | None:
        if not self._device.phone.is_present:
            return await self.attach()
        await self._device.phone.call("serve", {}, dict)  # Our entry point has brought it along.
        return None

    async def attach(self) -> str | None:
        """Returns why our code cannot be loaded, if it cannot."""
        if self._why_no_code:
            return self._why_no_code
        from marionette_mcp.flutter import loader

        connection, isolate = self._connection, self._connection.isolate
        try:
            await loader.load(connection.vm, connection.about, isolate or "", connection.extensions, connection.project)
        except MarionetteError as error:
            if connection.isolate != isolate:
                raise WasRestarted from error
            if not isinstance(error, loader.CannotLoad):
                raise
            return str(error)
        self.was_attached = True
        return None

    async def ask(self, operation: str, args: Json) -> Json | None:
        """The raw reply, without waiting for the app to be ready. None if our code is not in it."""
        if self._driver is not self._wire:
            return None
        return await self._wire.request(operation, args, acts=False)

    async def request(self, operation: str, args: Json, kind: type[Body], *, acts: bool = False) -> Body:
        """Raises `Declined` if the app did not carry it out."""
        await self.ready()
        context = {"lastRef": self._memory.last_ref, "reader": f"{self._reader}/{caller.name()}"}
        told = {"journal": self.cursor.journal, "told": self.cursor.told}
        raw = await self._driver.request(operation, args | context | told, acts=acts)
        project = self._connection.project
        reply = messages.decode(raw, Reply if "refusal" in raw or "crashed" in raw else kind, project)
        self._memory.last_ref = max(self._memory.last_ref, reply.last_ref)
        for password in reply.secrets:
            self._secrets.add(password)
        debug.log("app", {"request": {"op": operation, **args}, "reply": raw})
        if reply.crashed:
            sent = "after it had sent input" if reply.committed else "before it sent any input"
            failure = InputSent if reply.committed else MarionetteError
            raise failure(f"Marionette's code in the app failed {sent}. This is our bug:\n{reply.crashed}")
        if reply.refusal and reply.refusal.code == "withdrawn" and reply.committed:
            raise InputSent(
                "Input was sent, but the app then stood still for so long that it was cut short. List the screen."
            )
        if not isinstance(reply, kind) or reply.refusal:
            raise Declined(reply)
        return reply


def _why_not_driven(why: str, *, has_older_copy: bool) -> str:
    if has_older_copy:
        return (
            f"The app's marionette_flutter is older than this server, and {why}. "
            "Run `marionette init` in the project to update it, and restart the app."
        )
    return (
        f"The app does not contain marionette_flutter, and {why}. "
        "Run `marionette init` in the project, add the lines that it prints, and restart the app."
    )
