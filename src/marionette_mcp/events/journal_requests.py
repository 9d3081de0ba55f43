"""The requests of an app that has the seam. Its phone records them, in every isolate."""

import base64
from collections.abc import Awaitable, Callable

from marionette_mcp.events.requests import Exchange, Side, is_asset
from marionette_mcp.facts import Request
from marionette_mcp.protocol.messages import Reply
from marionette_mcp.text import Json

AskPhone = Callable[[str, Json], Awaitable[Json]]


class JournalRequests:
    def __init__(self, ask: AskPhone) -> None:
        self._ask = ask
        self.dropped = self.forgotten = 0
        # The ids of the real responses that we have heard of in this start.
        self._real: set[str] = set()

    async def begin(self) -> None:
        self.dropped, self.forgotten = 0, self.forgotten + len(self._real)
        self._real.clear()

    async def ensure_recording(self) -> None:
        pass

    async def stop(self) -> None:
        pass

    async def wait_for_answers(self, began: Reply, ended: Reply) -> bool:
        return False  # The app has.

    async def of_action(self, began: Reply, ended: Reply) -> list[Request]:
        return self._requests(ended.journal.of_kind("request"))

    async def all(self) -> list[Request]:
        log = await self._ask("requests", {})
        self.dropped = log["dropped"]
        return self._requests(log["entries"])

    async def exchange(self, request: Request, most: int) -> Exchange | None:
        if not (details := await self._ask("request", {"id": request.id, "most": most})):
            return None
        sent, received = (
            Side([(name, value) for name, value in side["headers"]], base64.b64decode(side["start"]), side["size"])
            for side in (details["sent"], details["received"])
        )
        messages, lost = tuple(details["messages"]), details.get("lostMessages", 0)
        return Exchange(request, details["started"], sent, received, messages, details["isOpen"], lost)

    def _requests(self, entries: list[Json]) -> list[Request]:
        fields = ("id", "method", "url", "status", "error", "ms", "stub", "held")
        requests = [
            Request(**{name: it[name] for name in fields}, asset=is_asset(it["method"], it["url"], it["type"]))
            for it in entries
        ]
        self._real.update(request.id for request in requests if request.status and not request.stub)
        return requests
