"""A phone, an emulator or a desktop, which is what the other kinds of device differ from."""

import asyncio
import time
from typing import TYPE_CHECKING, NamedTuple

from marionette_mcp.debug import swallowing
from marionette_mcp.errors import MarionetteError, OutcomeUnknown, Unsupported
from marionette_mcp.facts import Note
from marionette_mcp.flutter.discovery import FIRST_FRAME_SENT
from marionette_mcp.phone import display
from marionette_mcp.phone.changes import Afresh
from marionette_mcp.phone.link import Phone
from marionette_mcp.protocol.connection import SILENCE, Busy, Connection
from marionette_mcp.text import Json, cut, quote
from marionette_mcp.vmservice.client import SERVICE_DISAPPEARED, NoAnswer, RpcError

if TYPE_CHECKING:
    from marionette_mcp.flutter.runner import FlutterRun
    from marionette_mcp.phone.launch import Launch

RELOAD_TIMEOUT = 120.0
_AS_BEFORE = "The app runs as before."
LOCAL_DEVICES = ("flutter-tester", "linux", "macos", "windows")


class Started(NamedTuple):
    """An app that we started: through our entry point or, failing that, without what `losses` names."""

    run: "FlutterRun"
    launch: "Launch | None"
    losses: tuple[Note, ...] = ()


class Device:
    """Says what can be done on it, and does what differs from one kind to another."""

    kind = "native"
    # Its screen is no choice of its owner's, so a flow may set another.
    is_headless = False
    # How long the app's events may be held back, in seconds.
    event_delay = 0.0
    # How long a call may wait for its reply before it must be asked for again, in seconds.
    longest_call: float | None = None
    why_no_code: str | None = None
    why_no_evaluation: str | None = None
    # Its isolate's id outlasts a restart, so only a new journal shows one.
    keeps_isolate = False

    def __init__(self, connection: Connection, started: Started | None = None) -> None:
        self.connection = connection
        self.phone = Phone(connection)
        # Set if we started the app, which then ends with us.
        self.run = started.run if started else None
        self.launch = started.launch if started else None
        self._losses = started.losses if started else ()
        self._reloading = asyncio.Lock()
        if started and self.launch:
            self.launch.follow(connection, self.phone, lambda: started.run.restart(full=True, timeout=RELOAD_TIMEOUT))

    @property
    def losses(self) -> tuple[Note, ...]:
        """What the app has had to start without."""
        return tuple(self.launch.losses) if self.launch else self._losses

    async def open(self) -> None:
        """Called once, before the app is waited for."""

    async def prepare(self, isolate: str) -> None:
        """Called for each isolate that comes to draw the app."""

    async def close(self) -> None:
        try:
            if self.run:
                await self.run.stop()
        finally:
            if self.launch:
                self.launch.close()

    async def start_next_afresh(self, afresh: Afresh | None) -> None:
        """For an app that `launch` started, here or in another process. Here it needs no answer from the app."""
        if self.launch:
            self.launch.afresh = afresh
        else:
            await self.phone.start_next_afresh(afresh)

    async def change_display(self, wanted: Json, store: str, hooks: str | None) -> None:
        await display.change(self.connection, wanted | {"exact": self.is_headless}, store, hooks)

    async def reload(self, *, full: bool) -> None:
        """Returns when the app runs the new code. Raises with the compiler's messages if it does not."""
        old = await self._current_start() if full else None
        if full and self.is_headless and self.phone.is_present and not self.launch:
            from marionette_mcp.phone.launch import watch_restart

            watch_restart(self.connection, self.phone)
        async with self._reloading:
            was_ended = full and await self._end_if_stuck()
            if self.run:
                reason = await self.run.restart(full=full, timeout=RELOAD_TIMEOUT)
                errors = self.run.compile_errors() if reason else []
            else:
                reason = await self._reload_through_service(full)
                errors = await self._compile_errors() if reason is not None else []
            if reason is not None:
                error = _why_not_reloaded(self._explained(reason), errors, full)
                raise (
                    error.saying(str(error).replace(_AS_BEFORE, "The app was stuck, and has been ended."))
                    if was_ended
                    else error
                )
            if full:
                await self._see_restart(old)

    async def _current_start(self) -> object:
        """A value that each restart changes."""
        return self.connection.isolate

    async def _see_restart(self, old: object) -> None:
        until = time.monotonic() + 5
        while self.connection.isolate == old:
            if time.monotonic() > until:
                raise OutcomeUnknown("`flutter run` reported a restart, but the app's isolate is the same as before.")
            await asyncio.sleep(0.01)

    def _explained(self, reason: str) -> str:
        """The tool's reason for a failed reload, or a better one."""
        return reason

    async def _end_if_stuck(self) -> bool:
        """A restart runs on the app's own thread, and so would wait for an endless loop to end."""
        try:
            await self.connection.call(FIRST_FRAME_SENT, timeout=0.3 if self.connection.was_busy else SILENCE)
        except Busy:
            with swallowing(MarionetteError):
                await self.connection.vm.call("kill", {"isolateId": self.connection.isolate})
                return True
        except MarionetteError:
            pass
        return False

    async def _reload_through_service(self, full: bool) -> str | None:
        """Returns None on success. The tool keeps its reasons to its own console, so a failure gives an empty one."""
        service = self.connection.services.get("hotRestart" if full else "reloadSources")
        if service is None:
            raise Unsupported(
                "Nothing can recompile this app: no `flutter run` or `flutter attach` is connected to it."
            )
        params = {} if full else {"isolateId": self.connection.isolate or "none"}
        try:
            await self.connection.vm.call(service["method"], params, RELOAD_TIMEOUT)
        except NoAnswer:
            raise OutcomeUnknown(
                f"`flutter run` has not answered for {RELOAD_TIMEOUT:g} s, and may still finish."
            ) from None
        except RpcError as error:
            if error.number == SERVICE_DISAPPEARED:
                raise OutcomeUnknown("`flutter run` ended before it had answered.") from None
            return ""
        return None

    async def _compile_errors(self) -> list[str]:
        from marionette_mcp.flutter import diagnostics, sdk

        project = self.connection.project
        with swallowing(MarionetteError):
            if project.root:
                found = await asyncio.to_thread(
                    sdk.matching, self.connection.about.get("version", ""), project.root, project.flutter
                )
                return await diagnostics.from_compiling(found, project.root, project.entry)
        raise MarionetteError(
            "It failed, and the code cannot be compiled here to say why. See the console of `flutter run`."
        )


def _why_not_reloaded(reason: str, errors: list[str], full: bool) -> MarionetteError:
    name = "Hot restart" if full else "Hot reload"
    if reason.startswith("Reloaded"):
        return MarionetteError("The new code was loaded, but rebuilding the app failed. See get_logs.", "threw")
    if errors:
        head = f"{name} failed: the code does not compile. {_AS_BEFORE}"
        return MarionetteError("\n".join([head, *errors]), "does_not_compile")
    advice = "Its console has the details." if full else "The change probably needs hot_restart."
    why = f": {quote(cut(reason, 600))}" if reason else ", though the code compiles"
    return MarionetteError(f"{name} was rejected{why}. {_AS_BEFORE} {advice}", "rejected")
