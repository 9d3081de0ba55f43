"""An app's HTTP requests, whichever record they come from."""

import codecs
import contextlib
import re
from collections.abc import AsyncIterator
from typing import NamedTuple, Protocol

from marionette_mcp.errors import MarionetteError
from marionette_mcp.facts import Message, Request
from marionette_mcp.protocol.messages import Reply
from marionette_mcp.text import Json, bare

MAX_SHOWN_BODY = 100_000
MAX_RECORDED_BODY = 2 << 20
_ASSET = re.compile(r"^(image|font)/|\.(png|jpe?g|gif|webp|avif|svg|bmp|ttf|otf|woff2?)$", re.IGNORECASE)

Headers = list[tuple[str, str]]


class Side(NamedTuple):
    """What was sent or received. `start` is as much of the body as was asked for and kept."""

    headers: Headers
    start: bytes
    size: int

    def as_message(self) -> Message:
        text = None
        with contextlib.suppress(UnicodeDecodeError):
            text = codecs.getincrementaldecoder("utf-8")().decode(self.start)
        names = dict.fromkeys(name for name, _ in self.headers)
        joined = {name: ", ".join(value for other, value in self.headers if other == name) for name in names}
        return Message(headers=joined, body=text, size=self.size)


class Exchange(NamedTuple):
    request: Request
    started: int  # In µs since 1970, on the phone's clock.
    sent: Side
    received: Side
    # A WebSocket's, each with whether it was `sent`, and its `text` or its `bytes`.
    messages: tuple[Json, ...] = ()
    # Whether the server had yet to end the response.
    is_open: bool = False
    # How many messages came after the last that the app had room for.
    lost_messages: int = 0


class RequestSource(Protocol):
    # How many requests of this start are no longer kept, and how many real responses of earlier starts.
    dropped: int
    forgotten: int

    async def begin(self) -> None:
        """For each new isolate."""

    async def ensure_recording(self) -> None: ...

    async def stop(self) -> None: ...

    async def wait_for_answers(self, began: Reply, ended: Reply) -> bool:
        """Returns whether it waited for any of an action's requests, and so the screen must be read again."""

    async def of_action(self, began: Reply, ended: Reply) -> list[Request]: ...

    async def all(self) -> list[Request]:
        """Raises `Unsupported` if this app's cannot be seen."""

    async def exchange(self, request: Request, most: int) -> Exchange | None:
        """With the first `most` bytes of its bodies. None if the app no longer has them."""


def is_asset(method: str, url: str, content_type: str | None) -> bool:
    return method == "GET" and bool(_ASSET.search(f"{content_type or ''} {url.partition('?')[0]}"))


async def whole(source: RequestSource, name: str) -> Exchange:
    request = next((request for request in await source.all() if request.id == name.strip().lower()), None)
    if request is None:
        raise MarionetteError(f"There is no request {bare(name)}. Call get_network without id to list them.", "absent")
    if (exchange := await source.exchange(request, MAX_SHOWN_BODY)) is None:
        raise MarionetteError(f"The app no longer has the headers and body of {name}.", "absent")
    return exchange


async def real_exchanges(source: RequestSource, *, unanswered: bool = False) -> AsyncIterator[Exchange]:
    """Each response of a real server that the app still has in full, and if asked, the requests that got none."""
    for request in await source.all():
        if (request.status or unanswered) and not request.stub:
            exchange = await source.exchange(request, MAX_RECORDED_BODY)
            if exchange and len(exchange.received.start) == exchange.received.size:
                yield exchange
