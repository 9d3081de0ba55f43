"""The debug log, which `MARIONETTE_LOG=FILE` asks for: each call to an app, and each error that we swallow."""

import contextlib
import json
import os
import time
import weakref
from types import TracebackType
from typing import Protocol

from marionette_mcp.text import HIDDEN, Json, cut, one_line, without_auth_codes

FILE = os.environ.get("MARIONETTE_LOG")
MAX_LINE = 4000
# What is typed may be a password, which we learn only from the reply. The others hold bodies, code or values.
_NEVER_SHOWN = {
    "input",
    "value",
    "secrets",
    "body",
    "request_body",
    "headers",
    "start",
    "png",
    "result",
    "event",
    "messages",
}


class Hider(Protocol):
    def hide_in_text(self, text: str) -> str: ...


# Those that know the connected apps' passwords.
hiders: "weakref.WeakSet[Hider]" = weakref.WeakSet()


def log(what: str, details: object = None) -> None:
    if not FILE:
        return
    line = what if details is None else f"{what} {json.dumps(_shown(details), ensure_ascii=False, default=repr)}"
    for hider in hiders:
        line = hider.hide_in_text(line)
    line = one_line(cut(without_auth_codes(line), MAX_LINE))
    with contextlib.suppress(OSError), open(FILE, "a", encoding="utf-8", errors="replace", opener=_private) as file:
        file.write(f"{time.strftime('%H:%M:%S')} [{os.getpid()}] {line}\n")


def _private(path: str, flags: int) -> int:
    return os.open(path, flags, 0o600)


def _shown(value: object) -> object:
    if isinstance(value, dict):
        fields: Json = value
        typed = {"key"} if fields.get("op") == "press_key" else set()
        return {name: HIDDEN if name in _NEVER_SHOWN | typed else _shown(item) for name, item in fields.items()}
    return [*map(_shown, value)] if isinstance(value, list | tuple) else value


class swallowing:
    """As `contextlib.suppress`, for a failure that someone who looks for a fault would want to know of."""

    def __init__(self, *kinds: type[BaseException]) -> None:
        self._kinds = kinds

    def __enter__(self) -> None:
        pass

    def __exit__(self, kind: object, error: BaseException | None, trace: TracebackType | None) -> bool:
        if not (trace and isinstance(error, self._kinds)):
            return False
        log(f"swallowed in {trace.tb_frame.f_code.co_qualname}: {type(error).__name__}: {error}")
        return True
