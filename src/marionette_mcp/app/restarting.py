"""Starting the app anew, for another test, another flow or another run of `explore`."""

import asyncio
import contextlib
import os
from collections.abc import AsyncIterator, Callable, Sequence
from pathlib import Path

from marionette_mcp.app.dispatcher import Dispatcher
from marionette_mcp.app.memory import Memory
from marionette_mcp.app.phone_control import PhoneControl
from marionette_mcp.app.reloading import Reloading
from marionette_mcp.debug import swallowing
from marionette_mcp.device.base import Device
from marionette_mcp.errors import MarionetteError, Unsupported
from marionette_mcp.facts import Note
from marionette_mcp.phone import states
from marionette_mcp.phone.changes import Afresh, Change, RequestStub, locks_seal, need_of_seam
from marionette_mcp.phone.native_clients import way_past_seal
from marionette_mcp.results import Effects
from marionette_mcp.steps.step import Step, changes_of, default_model


class Restarting(Reloading):
    _control: PhoneControl
    _device: Device
    _dispatcher: Dispatcher
    _memory: Memory
    # The state file that the phone's folder has a copy of, and when that file was changed.
    _unpacked: tuple[Path, int] | None = None

    @property
    def seed(self) -> int | None:
        """What `Random()` starts from, if the app has the seam."""
        return self._memory.seed

    @property
    def state(self) -> Path | None:
        """The saved state that the app last started from."""
        return Path(self._memory.state) if self._memory.state else None

    @property
    def has_kept_storage(self) -> bool:
        """Whether its last start, unless that was its first, found what it had stored before."""
        return self._memory.afresh_in != self._connection.isolate

    async def waits_before_main(self) -> bool:
        """Whether `launch` started it, here or in another process, so that stubs can be in force before `main`."""
        if self._device.launch:
            return True
        hello = await self._control.hello()
        return bool(hello and hello.waiting is not None)

    async def sees_plugin_calls(self) -> bool:
        hello = await self._control.hello()
        return bool(hello and hello.binding)

    async def require_seam(self, what: str) -> None:
        """Raises `Unsupported`, in a sentence about `what`, unless all that leaves the app goes through the phone."""
        await self._control.require_seam(what)

    async def require_seal(self, what: str) -> None:
        """As `require_seam`, and also if the app has a way round the seal."""
        await self.require_seam(what)
        if way := way_past_seal(self.project.root):
            raise Unsupported(way)

    async def start_afresh(
        self, before: Sequence[Step] = (), *, state: Path | None = None, seed: int | None = None
    ) -> Effects:
        """Restarts the app with only `before` in force, and its storage empty or as in `state`.

        Returns what came of this start, and of nothing before it.
        """
        waits, root = await self.waits_before_main(), self.project.root
        default = default_model(before, root) if waits and root and self._device.is_headless else None
        changes = changes_of(before, default)
        if waits:
            if locks_seal(changes):
                await self.require_seal("Holding all writes back")
            if not self._dispatcher.has_seam and (need := need_of_seam(changes, is_headless=self._device.is_headless)):
                await self._control.require_seam(need.capitalize())
            self._memory.seed = self._memory.seed if seed is None else seed
            seeding = Change(seed=self._memory.seed)
            await self._device.start_next_afresh(Afresh([seeding, *changes], state=await self._unpack(state)))
        elif changes or state:
            raise Unsupported("Nothing can be in force before main in an app that launch did not start.")
        elif hello := await self._control.hello():
            await self._control.change(Change(clear_requests={}, clear_plugins={}, display={}), hello)
        return await self._restart(notes=[note for change in changes for note in change.notes])

    async def start_over(self) -> Effects:
        """Restarts the app, even from a hang, with the set-up that it has and the storage that it began with."""
        if await self.waits_before_main():
            changes = [Change(used={"*": 0}, seed=self._memory.seed)]
            await self._device.start_next_afresh(
                Afresh(changes, keeps_setup=True, state=await self._unpack(self.state))
            )
        return await self._restart()

    async def save_stubs(self) -> str:
        """Returns a name for the stubs and the clock that are in force, for `start_from`."""
        name = os.urandom(4).hex()
        await self._device.phone.change(Change(save=name))
        return name

    async def start_from(
        self,
        saved_stubs: str,
        before: Sequence[Step],
        answers: list[RequestStub],
        *,
        state: Path | None,
        seed: int | None,
    ) -> Effects:
        """Restarts an app that we launched, even from a hang, with only these in force and storage as in `state`."""
        self._memory.seed = self._memory.seed if seed is None else seed
        back = [Change(restore=saved_stubs, used={"*": 0}, seed=self._memory.seed), Change(save=saved_stubs)]
        changes = [*back, *changes_of(before), Change(requests=answers)]
        await self._device.start_next_afresh(Afresh(changes, keeps_setup=True, state=await self._unpack(state)))
        return await self._restart()

    @contextlib.asynccontextmanager
    async def stubbing_apart(self, unless: Callable[[], bool] = lambda: False) -> AsyncIterator[None]:
        """Inside it `wait_for` counts only new requests. After it, the stubs and the clock are as they were.

        They stay as they are if `unless` holds by then.
        """
        await self._dispatcher.ready()
        with swallowing(Unsupported):
            self._dispatcher.count_requests(await self._dispatcher.requests.all())
        name, hello = os.urandom(4).hex(), await self._control.hello()
        if hello:
            await self._device.phone.change(Change(save=name))
        try:
            yield
        finally:
            undo = Change(restore=name) if hello else Change(clear_requests={}, clear_plugins={})
            with swallowing(MarionetteError):  # The app may have exited.
                if self._device.phone.is_present and not unless():
                    await asyncio.shield(self._device.phone.change(undo))

    async def _restart(self, notes: Sequence[Note] = ()) -> Effects:
        try:
            started = await self.hot_restart()
        except MarionetteError as error:
            if error.code in ("does_not_compile", "rejected"):
                # The app runs as before. A later restart must not empty its storage.
                await self._device.start_next_afresh(None)
            raise
        self._memory.afresh_in = self._connection.isolate
        errors = tuple(error for error in started.errors if not error.earlier)
        return Effects(
            errors=errors, requests=started.requests, calls=started.calls, exits=started.exits, notes=tuple(notes)
        )

    async def _unpack(self, state: Path | None) -> str | None:
        """Returns the folder that the phone is to copy."""
        self._memory.state = str(state) if state else None
        if state is None:
            return None
        launch = self._device.launch
        hello = None if launch else await self._control.hello()
        folder = launch.folder.path if launch and launch.folder else hello.folder if hello else None
        if not folder:
            raise Unsupported("Only a headless app can start from a state. A device has its own storage.")
        states.check(state, self.project.name)
        if self._unpacked != (version := (state, state.stat().st_mtime_ns)):
            await asyncio.to_thread(states.unpack, state, self.project.name, Path(folder, "state"))
            self._unpacked = version
        return str(Path(folder, "state"))
