"""Switching `dart:io`'s record of requests on and off, and keeping it within bounds in the app."""

import asyncio
import base64
from collections.abc import Awaitable, Callable

from marionette_mcp.debug import swallowing
from marionette_mcp.errors import MarionetteError
from marionette_mcp.protocol.connection import Connection
from marionette_mcp.text import Json

SWITCH = "ext.dart.io.httpEnableTimelineLogging"
_LEAP = 8 << 20
# Sends an operation to our code in the app. It gives None if the app has none of ours.
Ask = Callable[[str, Json], Awaitable[Json | None]]


class HttpProfile:
    """Whoever switches it on bounds it and switches it off. A record that DevTools has asked for is left as it is."""

    def __init__(self, connection: Connection, ask: Ask, *, follows: bool) -> None:
        self.is_ours = self.is_trimmed = False
        self._connection, self._ask = connection, ask
        self._is_on = False
        self._resuming: asyncio.Task[None] | None = None
        # The VM's id for the library that trims, and the size of the heap when it was last asked to.
        self._library: str | None = None
        self._heap = 0
        connection.listeners.append(self._on_collection)
        if follows:
            connection.listeners.append(self._on_event)

    async def begin(self, *, is_ours: bool) -> None:
        """For a new isolate. In one that `is_ours`, the recording began before `main`."""
        self._is_on, self.is_ours, self.is_trimmed = False, is_ours, False
        self._library = None
        await self.ensure()

    async def ensure(self) -> None:
        if self._is_on or SWITCH not in self._connection.extensions:
            return
        if not (await self._connection.call(SWITCH)).get("enabled"):
            self.is_ours = True  # The switch takes effect even if we leave before its answer comes.
            await self._connection.call(SWITCH, {"enabled": "true"})
        elif not self.is_ours:
            # A client of ours that was killed has left it on.
            self.is_ours = bool((await self._ask("requests", {}) or {}).get("isTrimmed"))
        self._is_on = True
        reply = await self._in_app({"trim": True}) if self.is_ours else None
        self.is_trimmed = reply is not None
        with swallowing(MarionetteError, KeyError):
            trimmer = await self._connection.call("getObject", {"objectId": (reply or {})["trimmer"]})
            self._library = trimmer["class"]["library"]["id"]
            await self._connection.subscribe("GC")

    async def stop(self) -> None:
        if self._resuming:
            self._resuming.cancel()
        if self.is_ours and self._connection.isolate:
            with swallowing(MarionetteError, TimeoutError):
                async with asyncio.timeout(0.3):
                    await self._ask("requests", {"trim": False})
            self._connection.send(SWITCH, {"enabled": "false"})

    async def bodies(self, request: str, most: int) -> list[tuple[bytes, int]] | None:
        """The beginning and the size of what was sent and of what was received. None if the app no longer has them."""
        if (reply := await self._in_app({"request": request, "most": most})) is not None:
            return [(base64.b64decode(body["start"]), body["size"]) for body in reply.get("bodies", ())] or None
        whole = await self._connection.call("ext.dart.io.getHttpProfileRequest", {"id": request}, 30)
        bodies = (bytes(whole.get(name) or []) for name in ("requestBody", "responseBody"))
        return [(body[:most], len(body)) for body in bodies]

    async def _in_app(self, args: Json) -> Json | None:
        reply = await self._ask("requests", args)
        if reply and reply.get("holder"):
            with swallowing(MarionetteError, KeyError):  # A profile build may lack the names.
                await self._hand_over(reply["holder"])
            reply = await self._ask("requests", args)
        return None if reply is None or "holder" in reply or "crashed" in reply else reply

    async def _hand_over(self, holder: str) -> None:
        call = self._connection.call
        await call("ext.dart.io.getHttpProfile", {"updatedSince": str(1 << 60)})  # The record is made on first use.
        found = await call("getIsolate")
        for members, field, name in (
            ("libraries", "uri", "dart:_http"),
            ("classes", "name", "HttpProfiler"),
            ("fields", "name", "_profile"),
        ):
            found = await call("getObject", {"objectId": {it[field]: it["id"] for it in found[members]}[name]})
        await call("invoke", {"targetId": holder, "selector": "add", "argumentIds": [found["staticValue"]["id"]]})

    def _on_collection(self, stream: str, event: Json) -> None:
        """Only `invoke` reaches an app that a fast download keeps from its event loop."""
        if stream == "GC" and self._library and event.get("isolate", {}).get("id") == self._connection.isolate:
            heap = event.get("old", {}).get("used", 0)
            if heap > self._heap + _LEAP:
                self._connection.send("invoke", {"targetId": self._library, "selector": "trimSoon", "argumentIds": []})
            self._heap = heap

    def _on_event(self, stream: str, event: Json) -> None:
        """Another client that leaves switches the recording off for all."""

        async def resume() -> None:
            with swallowing(MarionetteError):
                await self.ensure()

        is_switch = event.get("extensionKind") == "HttpTimelineLoggingStateChange"
        if is_switch and self._is_on and not event["extensionData"].get("enabled"):
            self._is_on = False
            self._resuming = asyncio.create_task(resume())
