"""Waiting for an app's first screen, and finding out why none has come."""

import asyncio
import time
from collections.abc import Sequence

from msgspec import structs

from marionette_mcp.app.dispatcher import Dispatcher
from marionette_mcp.app.reporter import calls_in
from marionette_mcp.device.base import Device
from marionette_mcp.events.log import Event
from marionette_mcp.facts import AppError, Note, Screen
from marionette_mcp.flutter import lacks
from marionette_mcp.phone import stalls
from marionette_mcp.protocol.messages import Settled
from marionette_mcp.results import ActionResult, Effects

# How long a splash screen is given to make way, in seconds.
SPLASH = 10.0


def is_blank(screen: Screen | None) -> bool:
    """Whether it has at most a logo and a spinner."""
    entries = screen.entries if screen else ()
    return len(entries) <= 2 and not any(entry.text or entry.label or entry.tooltip or entry.hint for entry in entries)


class Start:
    """Only a headless app that we launched can tell what it waits for."""

    def __init__(self, device: Device, dispatcher: Dispatcher) -> None:
        self._device, self._phone, self._dispatcher = device, device.phone, dispatcher

    async def first_screen(self) -> list[Note]:
        """Waits while the screen is blank and the app is on its way. Returns what the app is still waiting for."""
        await self._dispatcher.ready()
        if not (self._device.is_headless and self._dispatcher.has_seam):
            return []
        until = time.monotonic() + SPLASH
        while (waits := await self._waits_if_blank()) and time.monotonic() < until:
            await asyncio.sleep(0.25)
        await self._phone.ask("started", {})
        return stalls.notes_on(waits, self._device.connection.project)

    async def _waits_if_blank(self) -> list[stalls.Wait]:
        if not is_blank((await self._dispatcher.request("list", {}, Settled)).screen):
            return []
        return stalls.of_the_app(await self._phone.waits(), self._device.connection.project)

    def finish(self, result: ActionResult, waiting: list[Note]) -> ActionResult:
        """Adds the likely causes to the `result` of a start that has gone wrong."""
        self._device.connection.warms_up_until = 0
        has_shown = not is_blank(result.screen)
        if not self._device.is_headless or (has_shown and not result.errors):
            return result
        notes = (*result.notes, *([] if has_shown else waiting), *self._lacks(result.errors))
        return structs.replace(result, notes=notes)

    async def so_far(self, waits: Sequence[stalls.Wait], failure: Event | None = None) -> Effects:
        """What an app has done that never called `runApp`, and so has no service of ours but the phone's."""
        project, journal = self._device.connection.project, await self._phone.journal()
        events = [*(Event.in_journal("", entry) for entry in journal.of_kind("error")), *filter(None, [failure])]
        facts = (event.fact(project) for event in events)
        errors = tuple({fact.message: fact for fact in facts if isinstance(fact, AppError)}.values())
        has_seam = (await self._phone.hello()).seam
        return Effects(
            errors=errors,
            calls=calls_in(journal, project),
            requests=tuple(await self._dispatcher.journalled_requests() if has_seam else ()),
            notes=(*stalls.notes_on(waits, project), *self._lacks(errors), *self._device.losses),
        )

    def _lacks(self, errors: tuple[AppError, ...]) -> list[Note]:
        launch = self._device.launch
        if not (launch and launch.folder):
            return []
        flavor = [] if launch.has_flavor else lacks.of_flavor(launch.root)
        return [*lacks.in_native_code(error.message for error in errors), *lacks.in_assets(launch.root), *flavor]
