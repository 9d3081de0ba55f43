"""Gathers the evidence for a result: the requests, plugin calls, errors and logs that an action caused."""

from collections.abc import Sequence
from typing import NamedTuple

import msgspec
from msgspec import structs

from marionette_mcp.app.dispatcher import Dispatcher
from marionette_mcp.debug import swallowing
from marionette_mcp.device.base import Device
from marionette_mcp.errors import MarionetteError
from marionette_mcp.events.console import Console
from marionette_mcp.events.log import Event, Position, position_after
from marionette_mcp.facts import AppError, Exit, LogLine, PlatformCall, Request
from marionette_mcp.flutter.project import Project
from marionette_mcp.protocol.messages import Journal, Reply, Settled
from marionette_mcp.results import ActionResult, Effects
from marionette_mcp.text import Json

MAX_KNOWN = 50


class Began(NamedTuple):
    """Where an action began: in the logs, and by the app's first reply to it. With no reply, at the app's start."""

    position: Position
    reply: Reply = Reply()

    def as_args(self) -> Json:
        return {"since": [self.reply.journal.id, self.reply.journal.first]}


class Reporter:
    """Each caller is told of each error once, whatever other callers have been told."""

    def __init__(self, device: Device, dispatcher: Dispatcher, console: Console) -> None:
        self._device, self._dispatcher, self._console = device, dispatcher, console

    async def listen(self) -> Position:
        """Readies the records for an action, and returns where the logs end."""
        dispatcher = self._dispatcher
        await dispatcher.ready()
        # Errors from before our code was in this isolate are in no journal.
        await self._console.subscribe(errors=dispatcher.cursor.journal != dispatcher.journal_id)
        with swallowing(MarionetteError):  # The action itself will say why the app cannot answer.
            await dispatcher.requests.ensure_recording()
        return dict(self._console.log.end)

    async def action(self, tool: str, reply: Settled, began: Began) -> ActionResult:
        """The action is done, so this raises nothing. Should the app fail now, the next call will say so."""
        last, requests, source = reply, list[Request](), self._dispatcher.requests
        with swallowing(MarionetteError):
            if await source.wait_for_answers(began.reply, reply):
                last = await self._dispatcher.request("settle", {"mark": reply.mark, **began.as_args()}, Settled)
            requests = await source.of_action(began.reply, last)
        effects = await self.effects(last, began, requests)
        effects = structs.replace(effects, notes=tuple(dict.fromkeys((*reply.notes, *effects.notes))))
        return ActionResult(
            tool=tool,
            done=reply.done,
            selector=reply.selector,
            fleeting=reply.fleeting,
            secret=reply.secret,
            size=next(iter(reply.heading.sizes), None),
            unchanged=last.unchanged,
            changes=last.changes,
            earlier=last.earlier,
            screen=last.screen,
            unsettled=last.unsettled,
            **structs.asdict(effects),
        )

    async def effects(self, reply: Reply, began: Began, requests: Sequence[Request] = ()) -> Effects:
        """What came of an action, and what is notable from before it that the caller has not been told of."""
        cursor, journal = self._dispatcher.cursor, reply.journal
        cursor.journal, cursor.told = journal.id, journal.last
        errors, logs = await self._lines(journal, began.position)
        calls = calls_in(journal, self._device.connection.project)
        # A stub that has not matched is news only when something of its kind went past it.
        request_went_past = any(not request.stub for request in requests)
        call_went_past = any(call.outcome != "stub" for call in calls)
        return Effects(
            errors=errors,
            logs=logs,
            requests=tuple(requests),
            calls=calls,
            exits=msgspec.convert(journal.of_kind("exit"), tuple[Exit, ...]),
            unused=tuple(stub for stub in journal.unused if (request_went_past if stub.url else call_went_past)),
            notes=reply.notes,
        )

    async def _lines(self, journal: Journal, before: Position) -> tuple[tuple[AppError, ...], tuple[LogLine, ...]]:
        cursor, log = self._dispatcher.cursor, self._console.log
        for entry in journal.entries:
            if entry["kind"] in ("error", "log"):
                log.add(Event.in_journal(journal.id, entry))
        if self._device.run:
            log.add_uncaught(self._device.run.take_uncaught())
        before = before | {journal.id: max(0, journal.first - 1)}
        untold = [event for event in await self._console.after(cursor.errors_until) if event.is_failure]
        cursor.errors_until = position_after(untold, cursor.errors_until)
        errors, logs = [], []
        for event in (*untold, *(event for event in log.after(before) if not event.is_failure)):
            line = event.fact(self._device.connection.project)
            if isinstance(line, AppError):
                again = line.likeness in cursor.errors_known
                errors.append(structs.replace(line, earlier=not event.is_after(before), again=again))
            else:
                logs.append(structs.replace(line, again=line.likeness in cursor.logs_known))
        cursor.errors_known = list(dict.fromkeys([*cursor.errors_known, *(e.likeness for e in errors)]))[-MAX_KNOWN:]
        cursor.logs_known = list(dict.fromkeys([*cursor.logs_known, *(line.likeness for line in logs)]))[-MAX_KNOWN:]
        return tuple(errors), tuple(logs)


def calls_in(journal: Journal, project: Project) -> tuple[PlatformCall, ...]:
    calls = []
    for entry in journal.of_kind("call"):
        file, _, line = (project.blame(entry.get("stack", "")) or "").rpartition(":")
        calls.append(msgspec.convert(entry | {"file": file or None, "line": int(line) if line else None}, PlatformCall))
    return tuple(calls)
