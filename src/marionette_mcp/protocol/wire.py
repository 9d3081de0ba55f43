"""Our own protocol: one JSON string in and out, under a lease.

The app acts on a request only while its lease runs, and we renew it while we wait. So once we have given up and said
that an action was not done, it cannot happen later.
"""

import asyncio
import itertools
import json
import os
import time
from typing import Protocol

from marionette_mcp.errors import InputSent, MarionetteError, OutcomeUnknown, Unreachable
from marionette_mcp.protocol.connection import SILENCE, Connection, Interrupted
from marionette_mcp.text import Json

# The number changes with the shape of replies, so that today's code can serve beside an older copy of the package.
PREFIX = "ext.marionette.v3"
CALL = f"{PREFIX}.call"
LEASE = f"{PREFIX}.lease"
OLDER_CALL = "ext.marionette.call"
RENEWAL = 0.5
# On top of a request's own timeout: another client's gesture before it, its own, and the settling.
OVERRUN = 150.0


class Driver(Protocol):
    """Speaks to the code in the app. Requests and replies are those of docs/architecture.md."""

    # What is unavailable through it.
    limits: str | None

    async def request(self, operation: str, args: Json, *, acts: bool) -> Json: ...


class NotDone(Unreachable):
    """The app could not answer, and the request will never be carried out."""

    def __init__(self, cause: Interrupted) -> None:
        super().__init__(f"Not done: {cause.clause}. {cause.advice}")
        self.cause = cause


class Wire:
    """Raises `NotDone` if a request will never be carried out, and `OutcomeUnknown` if it may have been."""

    limits: str | None = None

    def __init__(self, connection: Connection, *, events_are_late: bool, longest_call: float | None) -> None:
        self._connection = connection
        self._events_are_late, self._longest_call = events_are_late, longest_call
        self._ids = (f"{prefix}.{n}" for prefix in [os.urandom(4).hex()] for n in itertools.count())
        self._acting: dict[str, bool] = {}
        # The app's monotonic clock less ours, in ms. It is taken as a reply arrives, so leases end early, not late.
        self._skew: float | None = None
        connection.listeners.append(self._on_event)

    async def greet(self) -> Json:
        """For each isolate."""
        self._skew = None
        return await self.request("hello", {}, acts=False)

    async def request(self, operation: str, args: Json, *, acts: bool) -> Json:
        try:
            await self._connection.check()
        except Interrupted as cause:
            raise NotDone(cause) from None
        name = next(self._ids)
        self._acting[name] = False
        timeout = args.get("timeout", 0)
        # A wait sends no input, so it is safe to sit out a busy app, whose work may be just what is waited for.
        patience = timeout if operation == "wait_for" else 0
        if not acts:
            patience = max(patience, self._connection.warms_up_until - time.monotonic())
        request = {**args, "op": operation, "id": name, "lease": self._lease(patience)}
        answer, began = self._send(request), time.monotonic()
        try:
            await self._hold(answer, name, began, timeout + OVERRUN, patience)
            while answer.result().get("pending"):
                answer = self._send({"op": "await", "id": name})
                await self._hold(answer, name, began, timeout + OVERRUN, patience)
        except Interrupted as cause:
            is_sure = not acts or await self._has_heard_all()
            if self._acting[name]:
                raise InputSent(
                    f"The input was sent, but then {cause.clause}, so its effect is not known. {cause.advice}"
                ) from None
            if not is_sure:
                raise OutcomeUnknown(f"It is not known whether this was done: {cause.clause}. {cause.advice}") from None
            raise NotDone(cause) from None
        finally:
            del self._acting[name]
            if answer.cancel():
                self._connection.send(LEASE, {"id": name, "until": "0"})
        reply = answer.result()
        self._set_clock(reply)
        return reply

    def _send(self, request: Json) -> asyncio.Future[Json]:
        limit = {"answerWithin": int(self._longest_call * 1000)} if self._longest_call else {}
        return self._connection.send(CALL, {"json": json.dumps(request | limit)})

    async def _has_heard_all(self) -> bool:
        """Whether news of a first input would have reached us. A lost connection may have taken it along."""
        if self._events_are_late:
            return False
        if not self._connection.is_subscribed("Extension"):
            try:
                for event in (await self._connection.vm.call("getStreamHistory", {"stream": "Extension"}))["history"]:
                    self._on_event("Extension", event)
            except MarionetteError:
                return False
        return not self._connection.vm.closed

    async def _hold(self, answer: asyncio.Future[Json], name: str, began: float, limit: float, patience: float) -> None:
        """Renews the lease until the answer comes. After `patience`, an unanswered renewal shows a stuck app."""
        renewed = time.monotonic()
        renewal: asyncio.Future[Json] | None = None
        try:
            while not await self._connection.wait(answer, RENEWAL):
                now = time.monotonic()
                left = max(0, began + patience - now)
                if now - began > limit:
                    raise Interrupted(f"the app took more than {limit:g} s", "List the screen.")
                if renewal is None or renewal.done():
                    renewed = now
                    renewal = self._connection.send(LEASE, {"id": name, "until": str(self._lease(left) or 1 << 60)})
                elif now - renewed > SILENCE and not left:
                    raise await self._connection.stuck(int(now - renewed))
        finally:
            if renewal:
                renewal.cancel()

    def _lease(self, patience: float) -> int | None:
        return None if self._skew is None else int((time.monotonic() + patience + SILENCE) * 1000 + self._skew)

    def _set_clock(self, reply: Json) -> None:
        self._skew = reply["now"] - time.monotonic() * 1000

    def _on_event(self, stream: str, event: Json) -> None:
        if event.get("extensionKind") == "marionette.acting" and event["extensionData"].get("id") in self._acting:
            self._acting[event["extensionData"]["id"]] = True
