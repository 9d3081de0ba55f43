"""Writing an app's responses as a HAR file, without their secrets."""

import base64
import contextlib
import datetime
import json
import re
from collections.abc import Iterable
from typing import Any

from marionette_mcp import __version__
from marionette_mcp.events.requests import Exchange
from marionette_mcp.phone import stubs
from marionette_mcp.secrets.credentials import hide_credentials, is_credential
from marionette_mcp.secrets.hiding import Secrets
from marionette_mcp.text import HIDDEN, Json

# Apps read the claims of a JWT, so only its signature goes. Without that it opens nothing.
_JWT = re.compile(r"\b(eyJ[\w-]{8,}\.[\w-]{8,}\.)[\w-]+", re.ASCII)
_JSON_VALUE = re.compile(r'("(?:[^"\\]|\\.)*"|[^\s"{}\[\],:\d.+-][^\s"{}\[\],:]*)|[\d.eE+-]+')
_UNSIGNED = base64.urlsafe_b64encode(HIDDEN.encode()).decode().rstrip("=")
_UNKNOWN = {"httpVersion": "HTTP/1.1", "cookies": [], "headersSize": -1, "bodySize": -1}


def text_of(exchanges: Iterable[Exchange], secrets: Secrets) -> str:
    log = {
        "version": "1.2",
        "creator": {"name": "Marionette", "version": __version__},
        "entries": [_entry(exchange, secrets) for exchange in exchanges],
    }
    return json.dumps({"log": log}, indent=2, ensure_ascii=False) + "\n"


def _entry(exchange: Exchange, secrets: Secrets) -> Json:
    """Of a request it keeps only what is matched: its method, its URL and its body."""
    request, sent, received = secrets.hide(exchange.request), exchange.sent, exchange.received
    headers = [
        (name, safe)
        for name, value in received.headers
        if name not in stubs.OF_THE_WIRE and (safe := _header(name, value, secrets)) is not None
    ]
    asked: Json = {
        "method": request.method,
        "url": _JWT.sub(HIDDEN, request.url),
        "headers": [],
        "queryString": [],
        **_UNKNOWN,
    }
    is_socket = request.status == 101
    if not is_socket and sent.size and len(sent.start) == sent.size:
        with contextlib.suppress(UnicodeDecodeError):
            text = _JWT.sub(HIDDEN, hide_credentials(secrets.hide(sent.start.decode())))
            kind = dict(sent.headers).get("content-type", "")
            if not kind.startswith("multipart/"):  # Its boundary is another each time.
                asked["postData"] = {"mimeType": kind, "text": text}
    body = b"" if is_socket else received.start
    try:
        content = {"text": _without_secrets(body.decode(), secrets)}
    except UnicodeDecodeError:
        content = {"text": base64.b64encode(body).decode(), "encoding": "base64"}
    response = {
        "status": request.status or 0,
        "statusText": "",
        "headers": [{"name": name, "value": value} for name, value in headers],
        "content": {"size": len(body), "mimeType": dict(headers).get("content-type", ""), **content},
        "redirectURL": dict(headers).get("location", ""),
    }
    entry = {
        "startedDateTime": datetime.datetime.fromtimestamp(exchange.started / 1e6, datetime.UTC).isoformat(),
        "time": request.ms or 0,
        "request": asked,
        "response": response | _UNKNOWN,
        "cache": {},
        "timings": {"send": 0, "wait": request.ms or 0, "receive": 0},
    }
    if is_socket:
        entry["_webSocketMessages"] = [_message(message, secrets) for message in exchange.messages]
        if exchange.lost_messages:
            entry["_lostMessages"] = exchange.lost_messages
    elif request.error or not request.status:
        entry["_failure"] = "offline" if request.error else "timeout"
    elif exchange.is_open:
        entry["_isOpen"] = True
    return entry


def _message(message: Json, secrets: Secrets) -> Json:
    """Only the number of the app's own messages counts in a replay."""
    if message["sent"]:
        return {"type": "send", "opcode": 1, "data": HIDDEN}
    if "text" in message:
        return {"type": "receive", "opcode": 1, "data": _without_secrets(message["text"], secrets)}
    return {"type": "receive", "opcode": 2, "data": message["bytes"]}


def _header(name: str, value: str, secrets: Secrets) -> str | None:
    """An app may need a cookie or a token to be there."""
    if name == "set-cookie":
        return re.sub(r"=[^;]*", f"={HIDDEN}", value, count=1) if "=" in value else None
    if not is_credential(name):
        return _JWT.sub(rf"\g<1>{_UNSIGNED}", hide_credentials(secrets.hide(value)))
    return _JWT.sub(rf"\g<1>{_UNSIGNED}", value) if _unsigned(value.removeprefix("Bearer ")) else HIDDEN


def _unsigned(value: object) -> str | None:
    found = _JWT.fullmatch(value) if isinstance(value, str) else None
    return found[1] + _UNSIGNED if found else None


def _without_secrets(text: str, secrets: Secrets) -> str:
    """What is hidden keeps a shape that the app can read: a number becomes 0, and a JWT stays one."""

    def shaped(real: Any, safe: Any) -> Any:
        if isinstance(real, dict) and isinstance(safe, dict):
            return {name: shaped(real.get(name), item) for name, item in safe.items()}
        if isinstance(real, list) and isinstance(safe, list):
            return [*map(shaped, real, safe)]
        if safe != HIDDEN:
            return safe
        if isinstance(real, int | float):
            return type(real)()
        return _unsigned(real) or (real if str(real).lower() == "bearer" or _is_time(real) else safe)

    safe = _JWT.sub(rf"\g<1>{_UNSIGNED}", hide_credentials(_without_passwords(text, secrets)))
    with contextlib.suppress(ValueError, RecursionError):
        if (mended := shaped(json.loads(text), parsed := json.loads(safe))) != parsed:
            return json.dumps(mended, ensure_ascii=False)
    return safe


def _without_passwords(text: str, secrets: Secrets) -> str:
    """In JSON, a PIN's digits inside a longer number are no PIN."""
    hidden = secrets.hide(text)
    if hidden == text or not text.lstrip().startswith(("{", "[")):
        return hidden
    return _JSON_VALUE.sub(lambda it: secrets.hide(it[0]) if it[1] else "0" if it[0] in [*secrets] else it[0], text)


def _is_time(value: object) -> bool:
    """Such as a `token_expires_at`."""
    return bool(re.fullmatch(r"\d{4}-\d\d-\d\d[T ]\d\d:\d\d[\d:.]*(Z|[-+][\d:]+)?", str(value)))
