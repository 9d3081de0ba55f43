"""Telling faults apart, and from what is none of the app's doing."""

import re
from collections.abc import Iterable

from marionette_mcp.errors import MarionetteError
from marionette_mcp.facts import AppError, LogLine
from marionette_mcp.protocol.connection import Busy, Exited, Interrupted
from marionette_mcp.results import Effects, Fault
from marionette_mcp.text import cut

# What Flutter goes on to say once a layout has failed.
_SEQUEL = re.compile(r"was not laid out|hasSize|_needsLayout|NEEDS-LAYOUT|parentDataDirty|never been laid out")


def identity(fault: Fault) -> str:
    """Equal for the same fault on other data."""
    first = "" if fault.kind != "exception" else re.sub(r"[0-9]+|'.*|\".*|[:(\n].*", "", fault.message, flags=re.DOTALL)
    return f"{fault.kind} {fault.file}:{fault.line if fault.kind != 'hang' else 0} {first[:40]}"


def in_effects(effects: Effects, *, after_link: bool = False) -> list[Fault]:
    errors = [error for n, error in enumerate(effects.errors) if not (n and _SEQUEL.search(error.message))]
    logged: Iterable[LogLine] = (line for line in effects.logs if line.level == "error")
    return [
        Fault(
            kind=line.kind if isinstance(line, AppError) else "exception",
            message=cut(line.message, 600),
            file=line.file,
            line=line.line,
            excuse=_excuse(line, after_link),
        )
        for line in (*errors, *logged)
    ]


def _excuse(line: LogLine, after_link: bool) -> str | None:
    if not isinstance(line, AppError):
        return "logged"
    if line.injected in ("held", "plugin"):
        return {"held": "held_back", "plugin": "plugin"}[line.injected]
    if line.of_image and line.type in ("SocketException", "NetworkImageLoadException"):
        return "network"
    return "link" if after_link and line.kind != "overflow" else None


def in_failure(error: MarionetteError) -> Fault | None:
    """A hang or an exit, if that is why a call failed."""
    cause: BaseException | None = error
    while cause and not isinstance(cause, Interrupted):
        cause = cause.__context__
    if isinstance(cause, Busy):
        file, _, line = (cause.place or "").rpartition(":")
        return Fault(
            kind="hang", message="The app stopped answering.", file=file or None, line=int(line) if line else None
        )
    return Fault(kind="exit", message="The app exited.") if isinstance(cause, Exited) else None
