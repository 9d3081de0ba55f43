"""Reading a HAR file as the stubs that give its responses again."""

import base64
import binascii
import collections
import json
import re
from collections.abc import Iterable
from pathlib import Path
from typing import Any, Literal, NamedTuple

import msgspec
from msgspec import Struct, field, structs

from marionette_mcp import files
from marionette_mcp.errors import BadInput
from marionette_mcp.events.requests import Exchange
from marionette_mcp.facts import Note
from marionette_mcp.phone import stubs
from marionette_mcp.phone.changes import RequestStub
from marionette_mcp.text import HIDDEN, Json, count, cut

MAX_FILE = 30_000_000
MAX_ENTRIES = 5000
# What a request makes anew each time: a UUID, a long number in hex or decimal, or a time.
_FLEETING = re.compile(
    r"[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}|[0-9a-f]{20,}|\d{10,}"
    r"|\d{4}-\d\d-\d\d[T ]\d\d:\d\d[\d:.]*(Z|[-+][\d:]+)?",
    re.IGNORECASE,
)
_UUID = re.compile(r"[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}", re.IGNORECASE)
_TIME_IN_QUERY = re.compile(r"(?<==)(1\d{9}(\d{3}){0,2}|\d{4}-\d\d-\d\dT[^&]*)(?=&|$)")


class _Pair(Struct):
    name: str
    value: Any = ""


class _Content(Struct, rename="camel"):
    text: str | None = None
    encoding: str | None = None
    mime_type: str | None = None
    size: float | None = None
    # Playwright's, for a body that lies beside the HAR file.
    file: str | None = field(default=None, name="_file")


class _Request(Struct, rename="camel"):
    method: str
    url: str
    headers: list[_Pair] | None = None
    post_data: _Content | None = None


class _Response(Struct):
    status: int | None = None
    headers: list[_Pair] | None = None
    content: _Content | None = None


class _Message(Struct):
    type: str
    data: str = ""
    opcode: int = 1


class _Entry(Struct):
    request: _Request
    response: _Response | None = None
    messages: list[_Message] | None = field(default=None, name="_webSocketMessages")
    # Ours: how a request failed, and that the server had not ended an event stream.
    failure: Literal["offline", "timeout"] | None = field(default=None, name="_failure")
    is_open: bool = field(default=False, name="_isOpen")
    # Ours too: how many of a WebSocket's last messages the recording had no room for.
    lost_messages: int = field(default=0, name="_lostMessages")


class _Log(Struct):
    entries: list[Any]


class _File(Struct):
    log: _Log


class _Unusable(Exception):
    """Its message says why an entry is left out."""


class Recorded(NamedTuple):
    stubs: list[RequestStub]
    # On the entries that were left out.
    notes: list[Note]


def load(path: str, delay: int | None = None, *, strict: bool = False) -> Recorded:
    """A request that was made several times gets its responses in turn, and then the last again."""
    try:
        entries = msgspec.convert(json.loads(files.read(Path(path), MAX_FILE)), _File).log.entries
    except (ValueError, RecursionError, msgspec.ValidationError) as error:
        raise BadInput(f"{path} is no HAR file: {cut(str(error), 200)}.") from None
    if strict and not entries:  # The app is to make no request.
        return Recorded([RequestStub(url="", recorded=True, strict=True, is_fallback=True)], [])
    usable, notes = [], []
    left_out = collections.defaultdict[str, list[str]](list)
    for number, raw in enumerate(entries, 1):
        name = f"entry {number}"
        try:
            entry = msgspec.convert(raw, _Entry, strict=False)
            name = f"{entry.request.method} {cut(entry.request.url, 200)}"
            usable.append(structs.replace(_stub_of(entry, Path(path).parent), delay=delay, strict=strict))
            if entry.lost_messages:
                notes.append(note_on_lost_messages(entry.request.url, entry.lost_messages))
        except (msgspec.ValidationError, binascii.Error):
            left_out["malformed"].append(name)
        except _Unusable as why:
            left_out[str(why)].append(name)
    responses = len(usable)
    if not 0 < responses <= MAX_ENTRIES:
        whys = "".join(f" Left out as {why}: {len(names)}." for why, names in left_out.items())
        raise BadInput(f"{path} has {count(responses, 'usable response')}. It must have from 1 to {MAX_ENTRIES}.{whys}")
    notes += [
        Note(kind="left_out", name=why, message=f"{len(names)} ({', '.join(names[:3])}{', …' if names[3:] else ''})")
        for why, names in left_out.items()
    ]
    fallbacks = [_fallback(stub, url=url) for stub in usable if (url := _loose_url(stub)) != stub.url]
    return Recorded(
        [stub for stubs in (fallbacks, usable) for alike in _by_url(stubs) for stub in _in_turn(alike)], notes
    )


def note_on_lost_messages(url: str, lost: int) -> Note:
    return Note(kind="lost_messages", message=f"{count(lost, 'message')} of {cut(url, 200)}")


def _by_url(stubs: Iterable[RequestStub]) -> Iterable[list[RequestStub]]:
    groups = collections.defaultdict[object, list[RequestStub]](list)
    for stub in stubs:
        groups[stub.method, stub.url].append(stub)
    return groups.values()


def _fallback(stub: RequestStub, **differences: Any) -> RequestStub:
    return structs.replace(stub, id=f"{stub.id}~{min(differences)}", is_fallback=True, **differences)


def _loose_url(stub: RequestStub) -> str:
    """A UUID in a read names the server's data. In a write, the app may have made it."""
    url = _TIME_IN_QUERY.sub(HIDDEN, stub.url)
    return url if stub.method in ("GET", "HEAD") else _UUID.sub(HIDDEN, url)


def stubs_for(exchanges: Iterable[Exchange]) -> list[RequestStub]:
    """As `load` gives them, for responses that need no file. Each answers its URL whatever the request's body."""
    found = []
    for request, _, _, received, *_ in exchanges:
        headers = [header for header in received.headers if header[0] not in stubs.OF_THE_WIRE]
        answer: Json = {"status": request.status, "headers": headers, "body": received.start}
        found.append(RequestStub(url=request.url, method=request.method, recorded=True, **answer))
    return [stub for alike in _by_url(found) for stub in _each_once(alike)]


def _stub_of(entry: _Entry, folder: Path) -> RequestStub:
    request, response = entry.request, entry.response
    if not re.match(r"(http|ws)s?://", request.url, re.IGNORECASE):
        raise _Unusable("no HTTP")
    method, url = request.method.upper(), stubs.with_plain_origin(request.url).replace(f"{HIDDEN}@", HIDDEN)
    sent = _bytes_of(request.post_data, folder).decode(errors="replace") if request.post_data else ""
    asked: Json = {"url": url, "method": method, "request_body": sent.replace(HIDDEN, "*") or None, "recorded": True}
    if entry.failure:
        return RequestStub(**asked, fail=entry.failure)
    if not (response and response.status and (200 <= response.status <= 599 or response.status == 101)):
        raise _Unusable("unanswered")
    content = response.content or _Content()
    headers = [
        (header.name.lower(), line)
        for header in response.headers or ()
        if stubs.HEADER_NAME.fullmatch(header.name) and header.name.lower() not in stubs.OF_THE_WIRE
        for line in str(header.value).replace("\0", "").splitlines()  # Browsers join repeated headers so.
    ]
    if response.status == 101:
        url = re.sub("^http", "ws", url)
        return RequestStub(
            url=url, method="GET", headers=headers, messages=_script(entry.messages or []), recorded=True
        )
    body = _bytes_of(content, folder)
    # A browser answered a 304 from its cache, which the app does not have.
    status = 200 if response.status == 304 and body else response.status
    was_asked_if_changed = any(header.name.lower().startswith("if-") for header in request.headers or ())
    length = next((str(it.value) for it in response.headers or () if it.name.lower() == "content-length"), "0")
    had_one = (content.size or 0) > 0 or content.file or (content.text is None and length.strip() != "0")
    has_none = method == "HEAD" or status in (204, 205) or (300 <= status < 400 and status != 304)
    if not body and not has_none and (had_one or (status == 304 and was_asked_if_changed)):
        raise _Unusable("without its body")
    if content.mime_type and body and "content-type" not in dict(headers):
        headers.append(("content-type", " ".join(content.mime_type.split())))
    return RequestStub(**asked, status=status, headers=headers, body=body, ends_stream=not entry.is_open)


def _bytes_of(content: _Content, folder: Path) -> bytes:
    if content.file and content.text is None and (folder / Path(content.file).name).is_file():
        return files.read(folder / Path(content.file).name, stubs.MAX_FILE)
    text = content.text or ""
    return base64.b64decode(text) if (content.encoding or "").lower() == "base64" else text.encode(errors="replace")


def _script(messages: list[_Message]) -> list[Json]:
    script, sent = [], 0
    for message in messages:
        if message.type == "send":
            sent += 1
        elif message.opcode in (1, 2):
            script.append({"after": sent, "text" if message.opcode == 1 else "bytes": message.data})
    return script


def _in_turn(alike: list[RequestStub]) -> list[RequestStub]:
    """The stubs for one method and URL, of which the last is asked first.

    A body tells requests apart if they had several, or if it is GraphQL. One that is as recorded comes before one that
    differs in its ids and times.
    """
    bodies = {stub.request_body for stub in alike}
    if len(bodies) == 1 and not _is_graphql(alike[0].request_body):
        return _each_once([structs.replace(stub, request_body=None) for stub in alike])
    loosened = [_fallback(stub, request_body=_loosened(stub.request_body)) for stub in alike]
    loose = [it for it, exact in zip(loosened, alike, strict=True) if it.request_body != _parsed(exact.request_body)]
    exact = [structs.replace(stub, request_body=stub.request_body or "") for stub in alike]
    return [*_each_once(loose), *_each_once(exact)]


def _each_once(in_order: list[RequestStub]) -> list[RequestStub]:
    seen, found = set(), []
    for stub in reversed(in_order):
        found.append(structs.replace(stub, times=1) if repr(stub.request_body) in seen else stub)
        seen.add(repr(stub.request_body))
    return found


def _parsed(body: str | None) -> Any:
    try:
        value = json.loads(body or "")
    except (ValueError, RecursionError):
        return body
    return value if isinstance(value, dict | list) else body


def _is_graphql(body: str | None) -> bool:
    value = _parsed(body)
    return isinstance(value, dict) and ("operationName" in value or "{" in str(value.get("query", "")))


def _loosened(body: str | None) -> Any:
    def loosen(value: Any) -> Any:
        if isinstance(value, dict):
            return {name: loosen(item) for name, item in value.items()}
        if isinstance(value, list):
            return [*map(loosen, value)]
        return (
            _FLEETING.sub("*", str(value)) if isinstance(value, str | int) and _FLEETING.search(str(value)) else value
        )

    return loosen(_parsed(body))
