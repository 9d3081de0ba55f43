"""The requests of an app that has no seam, from `dart:io`'s own record. Only that has those of clients that the app
made before we came."""

import asyncio
import time
import zlib
from collections.abc import Awaitable, Callable
from dataclasses import dataclass

from msgspec import structs

from marionette_mcp.debug import swallowing
from marionette_mcp.errors import Unsupported
from marionette_mcp.events.http_profile import SWITCH, Ask, HttpProfile
from marionette_mcp.events.requests import Exchange, Headers, Side, is_asset
from marionette_mcp.facts import Request
from marionette_mcp.protocol.connection import Connection
from marionette_mcp.protocol.messages import Reply
from marionette_mcp.text import Json
from marionette_mcp.vmservice.client import RpcError

MAX_KEPT = 2000
ANSWER_PATIENCE = 3.0
# In µs: how far the start of a request may lie from the phone's word on it.
_SLOWEST_MATCH = 2_000_000


@dataclass
class _Kept:
    started: int  # In µs, by the app's time of day.
    request: Request
    headers: tuple[Headers, Headers]
    # `stub`, or `repeat` if it is the phone passing another on.
    role: str | None = None


class ProfileRequests:
    """`matches` gives the entries of the phone's journal that say what it made of each request."""

    def __init__(
        self,
        connection: Connection,
        ask: Ask,
        matches: Callable[[], Awaitable[list[Json]]],
        *,
        follows: bool,
        is_ours: bool,
    ) -> None:
        self._connection, self._matches, self._is_ours = connection, matches, is_ours
        self._profile = HttpProfile(connection, ask, follows=follows)
        # By the VM's id.
        self._kept: dict[str, _Kept] = {}
        self._paired: set[int] = set()
        self.forgotten = self.dropped = 0
        # The start of the newest request that was dropped, and the time of the last look.
        self._floor = self._updated = self._in_profile = 0

    async def begin(self) -> None:
        self._updated = self._in_profile = self.dropped = self._floor = 0
        self.forgotten += sum(bool(kept.request.status and not kept.role) for kept in self._kept.values())
        self._kept.clear()
        self._paired.clear()
        await self._profile.begin(is_ours=self._is_ours)

    async def ensure_recording(self) -> None:
        await self._profile.ensure()

    async def stop(self) -> None:
        await self._profile.stop()

    async def wait_for_answers(self, began: Reply, ended: Reply) -> bool:
        """One answer may lead to another request."""
        has_no_news = ended.newest_request == "" or ended.newest_request in self._kept
        if has_no_news and not self._since(began.wall_clock):
            return False  # To ask would mean waiting for the frame that the app is drawing.
        until, seen = time.monotonic() + ANSWER_PATIENCE, 0
        while time.monotonic() < until:
            await self._refresh()
            made = self._since(began.wall_clock)
            if any(request.is_pending for request in made):
                await asyncio.sleep(0.02)
            elif len(made) == seen:
                return seen > 0
            else:
                seen = len(made)
        return True

    async def of_action(self, began: Reply, ended: Reply) -> list[Request]:
        if self._since(began.wall_clock):
            await self._refresh()
            await self._pair()
        return self._since(began.wall_clock)

    async def all(self) -> list[Request]:
        if SWITCH not in self._connection.extensions:
            raise Unsupported(
                "This app's requests cannot be seen: only those made with dart:io can, so none on the web."
            )
        await self._refresh()
        await self._pair()
        return self._since(0)

    async def exchange(self, request: Request, most: int) -> Exchange | None:
        for name, kept in list(self._kept.items()):
            if kept.request.id == request.id:
                with swallowing(RpcError):
                    if bodies := await self._profile.bodies(name, most):
                        sent, received = (Side(h, *body) for h, body in zip(kept.headers, bodies, strict=True))
                        return Exchange(request, kept.started, sent, received)
        return None

    def _since(self, ms: int) -> list[Request]:
        return [
            structs.replace(kept.request, stub=kept.role == "stub")
            for kept in self._kept.values()
            if kept.started >= ms * 1000 and kept.role != "repeat"
        ]

    async def _refresh(self) -> None:
        if SWITCH not in self._connection.extensions:
            return
        profile = await self._connection.call("ext.dart.io.getHttpProfile", {"updatedSince": str(self._updated)})
        self._updated = profile["timestamp"] - 1000
        for entry in (entry for entry in profile["requests"] if entry["startTime"] > self._floor):
            known = self._kept.get(str(entry["id"]))
            self._in_profile += known is None
            headers = _headers(entry, "request"), _headers(entry, "response")
            self._kept[str(entry["id"])] = _Kept(
                entry["startTime"], _request(entry), headers, known.role if known else None
            )
        while len(self._kept) > MAX_KEPT:
            oldest = self._kept.pop(next(iter(self._kept)))
            self.dropped, self._floor = self.dropped + 1, oldest.started
        # Without our code to trim it, the record can only be cleared, which loses the answers that are still to come.
        is_untrimmed = self._profile.is_ours and not self._profile.is_trimmed
        if is_untrimmed and self._in_profile > 500 and not any(k.request.is_pending for k in self._kept.values()):
            self._connection.send("ext.dart.io.clearHttpProfile")
            self._in_profile = 0

    async def _pair(self) -> None:
        """A stub took the latest such request before its match. One that was passed on is made again just after."""
        by_url: dict[str, list[_Kept]] = {}
        for kept in self._kept.values():
            by_url.setdefault(kept.request.url, []).append(kept)
        for match in await self._matches() if self._kept else ():
            way = -1 if match["stub"] else 1
            for kept in by_url.get(match["url"], [])[::way] if match["seq"] not in self._paired else ():
                is_near = 0 <= (kept.started - match["time"]) * way < _SLOWEST_MATCH
                if is_near and not kept.role and match["method"] in ("*", kept.request.method):
                    kept.role = "stub" if match["stub"] else "repeat"
                    self._paired.add(match["seq"])
                    break


def _request(entry: Json) -> Request:
    """dart:io records no error for a connection that drops before the response, so that stays pending."""
    request, response = entry.get("request") or {}, entry.get("response") or {}
    ended = response.get("endTime") or response.get("startTime") or entry.get("endTime")
    status, error = response.get("statusCode"), request.get("error") or response.get("error")
    return Request(
        # The VM's ids are long and may be negative. This is the same for every client.
        id=f"r{zlib.crc32(str(entry['id']).encode()) % 0x100000:05x}",
        method=entry["method"],
        url=entry["uri"],
        status=status,
        error=error,
        asset=is_asset(entry["method"], entry["uri"], dict(_headers(entry, "response")).get("content-type")),
        ms=round((ended - entry["startTime"]) / 1000) if ended and (status or error) else None,
    )


def _headers(entry: Json, side: str) -> Headers:
    headers = (entry.get(side) or {}).get("headers") or {}
    return [(name, str(value)) for name, values in headers.items() for value in values]
