"""What one app shows and has done after a step, as lines that can be compared."""

import contextlib
import hmac
import itertools
import json
import os
import re
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple
from urllib.parse import parse_qsl

from msgspec import Struct, structs

from marionette_mcp.diffing.pixels import Box
from marionette_mcp.events.requests import MAX_SHOWN_BODY
from marionette_mcp.facts import AppError, PlatformCall, Request, Screen
from marionette_mcp.render import screens
from marionette_mcp.text import bare, one_line, quote

# So many of a request's fields, and of a screen's elements, are compared one by one.
MOST_FIELDS = MOST_ENTRIES = 500
# These follow from the rest of a request, or from the connection.
_DERIVED_HEADERS = ("content-length", "transfer-encoding", "host", "accept-encoding", "connection")
# With a key that is never stored, a digest tells whether two secrets are equal, and nothing more.
_KEY = os.urandom(16)

# Takes out of a text the folders that tell one app from the other.
Neutral = Callable[[str], str]


class Line(NamedTuple):
    """Its `kind` is `step`, `screen`, `request`, `stored`, `left` or `error`. The app's text in it is quoted."""

    kind: str
    text: str


class Observation(Struct, frozen=True):
    # Why the step was not done: a code, and the whole message.
    failure: tuple[str, str] | None = None
    # None if the app could not be read.
    screen: Screen | None = None
    picture: bytes | None = None
    # All that it has sent, thrown or let out since it started, and all that it now stores.
    events: tuple[Line, ...] = ()
    stored: tuple[Line, ...] = ()
    # What could not be read, and so is not compared.
    unread: tuple[str, ...] = ()

    @property
    def place(self) -> str:
        """The page, and what lies on top of it."""
        if self.screen is None:
            return "no screen"
        top = self.screen.top and f"{screens.on_top(self.screen.top)} on top"
        return ", ".join(filter(None, [self.screen.route and bare(self.screen.route), top])) or "the first screen"

    def shown(self) -> list[tuple[Line, Box | None]]:
        """In reading order. The names of the app's own classes are left out, since a user does not see them."""
        if self.screen is None:
            return []
        heading = [
            *([f"The route {quote(self.screen.route)}"] if "/" in (self.screen.route or "") else []),
            *(["Something lies over the page"] if self.screen.top else []),
            *(["The keyboard is up"] if self.screen.keyboard else []),
        ]
        lines: list[tuple[Line, Box | None]] = [(Line("screen", text), None) for text in heading]
        rest = []
        for number, entry in enumerate(self.screen.entries):
            seen = structs.replace(entry, ref="", type="", beside=None, key=None, identifier=None)
            if text := screens.line(seen).removeprefix("Type: ").removeprefix(", "):
                if number < MOST_ENTRIES:
                    lines.append((Line("screen", text), entry.bounds))
                else:
                    rest.append(text)
        return lines + [(Line("screen", text), None) for text in summary(rest, "further elements")]


def fields(value: object, name: str = "") -> Iterator[str]:
    """A line for each leaf of a JSON value, so that a field that varies does not hide its neighbours."""
    if isinstance(value, str) and value[:1] in ("{", "["):
        with contextlib.suppress(ValueError, RecursionError):
            value = json.loads(value)
    if isinstance(value, dict) and value and len(name) < 300:
        for key, item in value.items():
            yield from fields(item, f"{name}.{key}" if name else str(key))
    elif isinstance(value, list) and value and len(name) < 300:
        for number, item in enumerate(value):
            yield from fields(item, f"{name}[{number}]")
    else:
        yield f"{quote(name)}: {quote(value)}" if name else quote(value)


def digest(content: bytes) -> str:
    return digest_of([content])


def digest_of(chunks: Iterable[bytes]) -> str:
    hashed = hmac.new(_KEY, digestmod="sha256")
    for chunk in chunks:
        hashed.update(chunk)
    return hashed.hexdigest()[:8]


def summary(texts: Iterable[str], name: str, neutral: Neutral = str) -> list[str]:
    """One line that differs if any of `texts` does, or none if there are none. It stands for what is past a limit."""
    chunks = (f"{neutral(text)}\n".encode(errors="backslashreplace") for text in texts)
    first = next(chunks, None)
    return [] if first is None else [f"{name}, digest {digest_of(itertools.chain([first], chunks))}"]


def of_request(request: Request, without_secrets: Callable[[Request], Request], neutral: Neutral = str) -> list[Line]:
    """`request` has its secrets. A line that hides one ends in a digest, so that a change of the secret shows."""
    real, shown = _texts_of(request), _texts_of(without_secrets(request))
    if len(real) != len(shown):  # Hiding has changed the body's shape, so its fields cannot be paired.
        real, shown = [*shown, "\n".join(real)], [*shown, f"{shown[0]} hidden values"]
    texts = [
        safe if safe == text else f"{safe} (digest {digest(text.encode(errors='replace'))})"
        for text, safe in zip(real, shown, strict=True)
    ]
    rest = summary(texts[1 + MOST_FIELDS :], f"{shown[0]} further fields", neutral)
    return [Line("request", text) for text in (*texts[: 1 + MOST_FIELDS], *rest)]


def unread_of(request: Request) -> str | None:
    """The part of its body of which only the size is compared."""
    sent = request.sent
    if sent and sent.size and not sent.body:
        return f"the binary body of {head_of_request(request)}"
    if sent and sent.size > MAX_SHOWN_BODY:
        return f"the body of {head_of_request(request)} past {MAX_SHOWN_BODY:,} bytes"
    return None


def head_of_request(request: Request) -> str:
    return f"{one_line(request.method)} {bare(request.url.partition('?')[0])}"


def _texts_of(request: Request) -> list[str]:
    head, query = head_of_request(request), request.url.partition("?")[2]
    parts = [f"query {quote(name)}: {quote(value)}" for name, value in parse_qsl(query, keep_blank_values=True)]
    if sent := request.sent:
        headers = {name.lower(): value for name, value in sent.headers.items()}
        parts += [f"header {quote(name)}: {quote(it)}" for name, it in headers.items() if name not in _DERIVED_HEADERS]
        is_form = "x-www-form-urlencoded" in headers.get("content-type", "")
        if sent.body:
            parts += [f"body {it}" for it in fields(dict(parse_qsl(sent.body, True)) if is_form else sent.body)]
        if unread_of(request):
            parts.append(f"body of {sent.size} bytes")
    return [head, *(f"{head} {part}" for part in parts)]


def of_call(call: PlatformCall) -> list[Line]:
    return [Line("left", f"{one_line(call.did)} {quote(call.text or '')}")] if call.did else []


def of_error(error: AppError) -> Line:
    """Without its place and its objects' hash codes, which an edit moves."""
    message = re.sub(
        r"#[0-9a-f]{5}\b|(?<=\.dart)(:\d+)+|(?<=': )line \d+ pos \d+", "", error.message.partition("\n")[0]
    )
    return Line("error", quote(message))
