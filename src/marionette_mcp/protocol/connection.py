"""The connection to one app's VM: which isolate draws it, and whether that can answer."""

import asyncio
import contextlib
import logging
import time
from collections.abc import Awaitable, Callable

from marionette_mcp.debug import swallowing
from marionette_mcp.errors import MarionetteError, Unreachable
from marionette_mcp.flutter import discovery
from marionette_mcp.flutter.project import Project
from marionette_mcp.text import Json
from marionette_mcp.vmservice.client import (
    METHOD_NOT_FOUND,
    SERVICE_DISAPPEARED,
    Closed,
    Collected,
    NoAnswer,
    RpcError,
    VmClient,
)
from marionette_mcp.vmservice.objects import line_of
from marionette_mcp.vmservice.uris import address

STARTUP = 60.0
FIRST_FRAME = 10.0
WARM_UP = 30.0
REREAD = 2.0
# A debugger pauses for a moment at a log point, and after a reload or a restart.
BRIEF_PAUSE = {"PauseStart": 3.0, "PausePostRequest": 3.0}
SILENCE = 4.0
# The stream of our own on which listeners hear that the socket has closed.
CLOSED = "Closed"

Listener = Callable[[str, Json], None]


class Interrupted(Unreachable):
    """The app stopped being able to answer. The message is a clause; `advice` is the next step."""

    def __init__(self, clause: str, advice: str) -> None:
        super().__init__(f"{clause[0].upper()}{clause[1:]}. {advice}")
        self.clause, self.advice = clause, advice


class Busy(Interrupted):
    """It has not answered in time, and may yet."""

    def __init__(self, seconds: float, place: str | None) -> None:
        cause = f"it is busy at {place}" if place else "it is busy, suspended or waiting"
        super().__init__(f"the app has not answered for {seconds:g} s: {cause}", "Try again, or restart it.")
        self.place = place


class Exited(Interrupted):
    def __init__(self) -> None:
        super().__init__("the app has exited, or its connection was dropped", "Start it if need be, and connect again.")


class WasRestarted(Interrupted):
    def __init__(self) -> None:
        super().__init__("the app was restarted", "List the screen again.")


class Connection:
    """Follows the app across restarts and pauses. A call through it raises `Interrupted` rather than hang."""

    def __init__(self, vm: VmClient, starts_until: float = 0) -> None:
        """An app that has just been launched may block for as long as it likes, up to the time `starts_until`."""
        self.vm = vm
        self._starts_until = starts_until
        self.about: Json = {}
        self.project = Project("", None, None)
        self.isolate: str | None = None
        self.extensions: set[str] = set()
        self.services: dict[str, Json] = {}
        self.listeners: list[Listener] = []
        # For an app that waits for our word: it is asked until the app has got as far as `runApp`.
        self.is_starting: Callable[[], Awaitable[bool]] | None = None
        # Until then, an app that we have just started may be too busy to be read: the VM compiles as it goes.
        self.warms_up_until = 0.0
        # Whether the last call went unanswered.
        self.was_busy = False
        self._pause: Json | None = None
        self._paused_at = 0.0
        self._streams: set[str] = set()
        # The isolate that was last asked about itself and when, and the ids of its libraries by their URIs.
        self._last_read: tuple[str | None, float] = None, 0.0
        self._libraries: dict[str, str] = {}
        self._change = asyncio.Event()
        vm.on_event = self._on_event
        vm.on_close = lambda: self._on_event(CLOSED, {})

    async def open(self) -> None:
        self.about, _ = await asyncio.gather(self.vm.call("getVM"), self.subscribe("Isolate", "Debug", "Service"))

    async def subscribe(self, *streams: str) -> None:
        """DDS first replays what the stream has carried so far."""
        new = [stream for stream in streams if stream not in self._streams]
        self._streams.update(new)
        calls = (self.vm.call("streamListen", {"streamId": stream}, 15) for stream in new)
        for result in await asyncio.gather(*calls, return_exceptions=True):
            if isinstance(result, BaseException) and not isinstance(result, RpcError):
                raise result

    def is_subscribed(self, stream: str) -> bool:
        return stream in self._streams

    async def find_isolate(self) -> str:
        """Waits until the app has drawn its first frame, and returns the isolate that did."""
        began, launched = time.monotonic(), self._starts_until
        until = launched or began + STARTUP
        while True:
            with contextlib.suppress(
                Collected, WasRestarted, *([Busy, NoAnswer] if launched or self.is_starting else [])
            ):
                if isolate := await self._look(patient=time.monotonic() - began < FIRST_FRAME):
                    self._starts_until = 0
                    self.warms_up_until = time.monotonic() + WARM_UP if self.is_starting else 0
                    return isolate
            if time.monotonic() > until:
                waited = time.monotonic() - began
                raise Unreachable(f"The app has not called runApp after {waited:.0f} s. Its console may say why.")
            await asyncio.sleep(0.03)

    async def _look(self, *, patient: bool) -> str | None:
        try:
            drawing = await discovery.ui_isolate(self.vm)
        except Closed:
            raise Exited() from None
        except RpcError as error:
            if error.number == METHOD_NOT_FOUND:
                raise Unreachable(f"{address(self.vm.uri)} is a Dart program, but no Flutter app.") from None
            return None
        if drawing != self.isolate:
            self.isolate, self.extensions, self._last_read = drawing, set(), (None, 0.0)
        if self.isolate is None:
            return None
        await self._read_isolate(self.isolate)
        await self.check()
        if (self.is_starting and await self.is_starting()) or discovery.FIRST_FRAME_SENT not in self.extensions:
            return None
        drawn = self.send(discovery.FIRST_FRAME_SENT)
        return self.isolate if (await self.result_of(drawn)).get("enabled") == "true" or not patient else None

    async def _read_isolate(self, wanted: str) -> None:
        """Listing a large app's libraries holds its start up, so events tell of what changes in between."""
        read, at = self._last_read
        if read == wanted and time.monotonic() < at + REREAD:
            return
        isolate = await self.vm.call("getIsolate", {"isolateId": wanted}, 15)
        self.extensions.update(isolate.get("extensionRPCs", []))  # Events may have told of newer ones meanwhile.
        self._note_pause(isolate.get("pauseEvent") or {})  # It is null under `flutter run -d web-server`.
        if "rootLib" in isolate:
            self._last_read = wanted, time.monotonic()
            self._libraries = {library["uri"]: library["id"] for library in isolate.get("libraries", ())}
            if not self.project.entry:
                self.project = await Project.of(self.vm, isolate)

    def sdk_library(self, uri: str) -> str | None:
        """The VM's id of a `dart:` library, if that is known. No reload replaces those."""
        return self._libraries.get(uri) if uri.startswith("dart:") and self._last_read[0] == self.isolate else None

    def send(self, extension: str, params: Json | None = None) -> asyncio.Future[Json]:
        return self.vm.send(extension, {**(params or {}), "isolateId": self.isolate})

    async def call(self, extension: str, params: Json | None = None, timeout: float = SILENCE) -> Json:
        """Calls a service extension, and fails as soon as the app is seen to be unable to answer."""
        return await self.result_of(self.send(extension, params), timeout)

    async def result_of(self, answer: asyncio.Future[Json], timeout: float = SILENCE) -> Json:
        try:
            if await self.wait(answer, timeout):
                return answer.result()
            raise await self.stuck(timeout)
        finally:
            answer.cancel()

    async def wait(self, answer: asyncio.Future[Json], timeout: float) -> bool:
        """Whether `answer` came in time. Raises `Interrupted` if the app exits, restarts or pauses first."""
        isolate, until = self.isolate, time.monotonic() + timeout
        answer.add_done_callback(self._wake)
        try:
            while not answer.done() and time.monotonic() < until:
                if self.isolate != isolate or isolate is None:
                    raise await self._gone()
                await self.check(answer)
                if not answer.done() and self.isolate == isolate:
                    await self._next_change(until - time.monotonic())
        finally:
            answer.remove_done_callback(self._wake)
        self.was_busy &= not answer.done()
        error = answer.exception() if answer.done() else None
        if isinstance(error, Closed | Collected) or (
            isinstance(error, RpcError) and error.number == SERVICE_DISAPPEARED
        ):
            raise await self._gone()
        if isinstance(error, RpcError) and "No clients available" in error.details:  # A web server's debug service.
            raise Interrupted("no browser has the app's page open", "Open or refresh it.")
        return answer.done()

    async def check(self, unless: asyncio.Future[Json] | None = None) -> None:
        """Raises `Interrupted` if the app has exited, or stays paused."""
        soon = time.monotonic() + 0.1  # News of a resume may be on its way.
        while self._pause and not self.vm.closed and not (unless and unless.done()):
            left = max(soon, self._paused_at + BRIEF_PAUSE.get(self._pause["kind"], 0.25)) - time.monotonic()
            if left <= 0:
                raise await self._paused(self._pause)
            await self._next_change(left)
        if self.vm.closed:
            raise Exited()

    async def stuck(self, seconds: float) -> Interrupted:
        place = None
        with swallowing(MarionetteError):
            place = await self._place((await self.vm.call("getStack", {"isolateId": self.isolate}, 2))["frames"])
        self.was_busy = True
        return Busy(seconds, place)

    async def _paused(self, event: Json) -> Interrupted:
        reasons = {
            "PauseBreakpoint": "at a breakpoint",
            "PauseException": "on an exception",
            "PauseStart": "at its start",
        }
        place = None
        with swallowing(MarionetteError):
            place = await self._place([event["topFrame"]] if "topFrame" in event else [])
        clause = f"the app is paused {reasons.get(event['kind'], 'in a debugger')}{f' ({place})' if place else ''}"
        return Interrupted(clause, "Resume it in the debugger.")

    async def _place(self, frames: list[Json]) -> str | None:
        places = [await line_of(self.vm, self.isolate or "", frame) for frame in frames[:20]]
        return self.project.blame(" ".join(filter(None, places)))

    async def _gone(self) -> Interrupted:
        # An app that quits loses its isolate a moment before its VM, and that a moment before its socket.
        await asyncio.sleep(0.1)
        try:
            await self.vm.call("getVM", timeout=1)
        except MarionetteError:
            return Exited()
        return WasRestarted()

    async def _next_change(self, timeout: float) -> None:
        with contextlib.suppress(TimeoutError):
            async with asyncio.timeout(timeout):
                await self._change.wait()

    def _wake(self, _: object = None) -> None:
        self._change.set()
        self._change = asyncio.Event()

    def _note_pause(self, event: Json) -> None:
        paused = event.get("kind", "").startswith("Pause")
        if paused and not self._pause:
            self._paused_at = time.monotonic()
        self._pause = event if paused else None

    def _on_event(self, stream: str, event: Json) -> None:
        kind = event.get("kind", "")
        if kind == "ServiceRegistered":
            self.services[event["service"]] = event
        elif kind == "ServiceUnregistered":
            if self.services.get(event["service"], {}).get("method") == event["method"]:
                del self.services[event["service"]]
        elif stream == CLOSED:
            self._wake()
        elif stream in ("Isolate", "Debug") and event.get("isolate", {}).get("id") == self.isolate:
            if kind == "IsolateExit":
                self.isolate, self._pause = None, None
            elif kind == "ServiceExtensionAdded":
                self.extensions.add(event["extensionRPC"])
            elif kind == "Resume" or kind.startswith("Pause"):
                self._note_pause(event)
            self._wake()
        for listener in list(self.listeners):
            try:
                listener(stream, event)
            except Exception:  # It would end the socket's reader, and the app would pass for dead.
                logging.getLogger(__name__).exception("An event on %s was not understood", stream)
