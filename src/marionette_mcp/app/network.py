"""The app's `dart:io` HTTP requests, from the VM's own profile."""

import asyncio
import contextlib
import time
import zlib
from dataclasses import dataclass

from marionette_mcp.app.link import Link
from marionette_mcp.app.secrets import HIDDEN, Secrets, hide_credentials, is_credential
from marionette_mcp.errors import MarionetteError
from marionette_mcp.text import Json, bare, cut, quote
from marionette_mcp.vmservice.client import RpcError

_SWITCH = "ext.dart.io.httpEnableTimelineLogging"
MOST_KEPT = 500
LONGEST_BODY = 8000


@dataclass(frozen=True)
class Request:
    id: str
    method: str
    uri: str
    started: int  # In µs, on the app's clock.
    status: int | None
    error: str | None
    ms: int | None

    @classmethod
    def of(cls, entry: Json) -> "Request":
        request, response = entry.get("request") or {}, entry.get("response") or {}
        ended = response.get("endTime") or response.get("startTime") or entry.get("endTime")
        status, error = response.get("statusCode"), request.get("error") or response.get("error")
        ms = round((ended - entry["startTime"]) / 1000) if ended and (status or error) else None
        return cls(str(entry["id"]), entry["method"], entry["uri"], entry["startTime"], status, error, ms)

    @property
    def is_pending(self) -> bool:
        """dart:io records no error for a connection that drops before the response, so this may stay true."""
        return self.status is None and self.error is None


class Network:
    def __init__(self, link: Link, secrets: Secrets) -> None:
        self._link = link
        self._secrets = secrets
        self._switched_on = False
        self._requests: dict[str, Request] = {}
        self._updated = 0
        self._in_profile = 0

    @property
    def is_available(self) -> bool:
        return _SWITCH in self._link.extensions

    async def start(self) -> None:
        """Recording begins here; each new isolate needs it again."""
        self._updated = self._in_profile = 0
        self._requests.clear()
        if self.is_available and not (await self._link.call(_SWITCH)).get("enabled"):
            await self._link.call(_SWITCH, {"enabled": "true"})
            self._switched_on = True

    def stop(self) -> None:
        if self._switched_on and self._link.isolate:
            self._link.send(_SWITCH, {"enabled": "false"})

    async def since(self, ms: int) -> list[Request]:
        if not self.is_available:
            return []
        profile = await self._link.call("ext.dart.io.getHttpProfile", {"updatedSince": str(self._updated)})
        self._updated = profile["timestamp"] - 1000
        for request in map(Request.of, profile["requests"]):
            self._in_profile += request.id not in self._requests
            self._requests[request.id] = request
        while len(self._requests) > MOST_KEPT:
            del self._requests[next(iter(self._requests))]
        # The app keeps every body for as long as the profile holds it. One that DevTools records is not ours to clear.
        # Clearing loses the answers that are still to come, so it waits for them, but not for ever.
        waiting = any(request.is_pending for request in self._requests.values())
        if self._switched_on and self._in_profile > MOST_KEPT * (2 if waiting else 1):
            self._link.send("ext.dart.io.clearHttpProfile")
            self._in_profile = 0
        return [request for request in self._requests.values() if request.started >= ms * 1000]

    async def outcome(self, ms: int, patience: float) -> list[Request]:
        """The requests since `ms`, after waiting a while for their answers."""
        until = time.monotonic() + patience
        requests = await self.since(ms)
        while any(request.is_pending for request in requests) and time.monotonic() < until:
            await asyncio.sleep(0.02)
            requests = await self.since(ms)
        return requests

    def describe(self, request: Request) -> str:
        uri = cut(self._clean(request.uri), 200)
        result = request.status or f"failed with {quote(cut(self._clean(request.error or ''), 200))}"
        outcome = "no answer (still waiting, or dropped)" if request.is_pending else f"{result} in {request.ms} ms"
        return f"r{self._number(request)} {bare(request.method)} {uri} → {outcome}"

    async def details(self, name: str) -> str:
        found = [request for request in await self.since(0) if f"r{self._number(request)}" == name.strip().lower()]
        if not found:
            raise MarionetteError(f"There is no request {bare(name)}. Call get_network without id to list them.")
        try:
            entry = await self._link.call("ext.dart.io.getHttpProfileRequest", {"id": found[0].id}, 30)
        except RpcError:
            raise MarionetteError(f"The app no longer has the headers and body of {name}.") from None
        lines = [self.describe(found[0])]
        for side in ("request", "response"):
            headers = (entry.get(side) or {}).get("headers") or {}
            lines.append(f"{side.capitalize()}:")
            for header, values in headers.items():
                value = HIDDEN if is_credential(header) else self._clean(", ".join(map(str, values)))
                lines.append(f"  {bare(header)}: {quote(cut(value, 500))}")
            if body := bytes(entry.get(f"{side}Body") or []):
                lines.append(f"  body: {self._body(body)}")
        return "\n".join(lines)

    def _number(self, request: Request) -> str:
        # The VM's ids are long and may be negative. This is the same for every client.
        return f"{zlib.crc32(request.id.encode()) % 0x100000:05x}"

    def _body(self, body: bytes) -> str:
        with contextlib.suppress(UnicodeDecodeError):
            text = body.decode()
            shown = self._clean(text[: LONGEST_BODY + 1000])[:LONGEST_BODY]
            return quote(shown + (f"… ({len(body)} bytes in all)" if len(text) > LONGEST_BODY else ""))
        return f"{len(body)} bytes that are not text"

    def _clean(self, text: str) -> str:
        return self._secrets.scrub(hide_credentials(text))
