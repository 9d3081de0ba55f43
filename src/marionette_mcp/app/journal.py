"""The app's logs and errors, each once, from the VM service's streams."""

import asyncio
import base64
import contextlib
import re
from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass

from marionette_mcp.app.headless import UNHANDLED
from marionette_mcp.app.link import Link
from marionette_mcp.errors import MarionetteError
from marionette_mcp.text import Json, cut
from marionette_mcp.vmservice.objects import text_of

STREAMS = ("Stdout", "Stderr", "Logging", "Extension")
LEVELS = ("debug", "info", "warning", "error")
MOST_LINES = 5000
MOST_CHARACTERS = 4_000_000
LONGEST_LINE = 16_000
ECHO_MS = 1000
_STACK_LINE = re.compile(r"#\d+ |\(elided |<asynchronous suspension>")


@dataclass(slots=True)
class Line:
    time: int  # In ms, on the app's clock.
    level: str
    text: str
    source: str
    stack: str = ""
    widget: str | None = None
    echoed: bool = False

    @property
    def is_failure(self) -> bool:
        """An exception or an overflow, rather than a line that the app chose to log."""
        return self.source in ("hook", "flutter")


class Journal:
    def __init__(self, link: Link) -> None:
        self.dropped = 0
        self._link = link
        self._lines: deque[Line] = deque()
        self._characters = 0
        self._unfinished = {"Stdout": b"", "Stderr": b""}
        self._last_hooked = 0
        self._in_dump = False
        self._has_collector = False
        self._incomplete: deque[tuple[Line, str, Json]] = deque(maxlen=MOST_LINES)
        self._completing: asyncio.Task[None] | None = None
        link.listeners.append(self._on_event)

    async def since(self, time: int) -> list[Line]:
        """The lines of `time` and later, in order."""
        if self._completing and not self._completing.done():
            await asyncio.wait([self._completing], timeout=3)
        return sorted((line for line in self._lines if line.time >= time), key=lambda line: line.time)

    def add_uncaught(self, messages: list[str], time: int) -> None:
        """Errors that the engine wrote to its console alone, as it does before our hook is in the app."""
        for message in messages:
            if not any(line.is_failure and line.text.startswith(message) for line in self._recent()):
                self._add(Line(time, "error", message, "flutter"))

    def close(self) -> None:
        if self._completing:
            self._completing.cancel()

    def _on_event(self, stream: str, event: Json) -> None:
        if stream not in STREAMS:
            return
        time, kind, data = event.get("timestamp", 0), event.get("extensionKind"), event.get("extensionData", {})
        if stream in self._unfinished:
            self._on_output(stream, time, base64.b64decode(event.get("bytes", "")))
        elif stream == "Logging":
            self._on_record(time, event.get("isolate", {}).get("id", ""), event["logRecord"])
        elif kind == "marionette.log":
            self._add(Line(time, "info", str(data.get("text")), "collector"))
        elif kind == "marionette.error":
            self._last_hooked = time
            self._add(Line(time, "error", str(data.get("text")), "hook", data.get("stack", ""), data.get("widget")))
        elif kind == "Flutter.Error" and not self._follows_hook(time):
            self._add(_from_diagnostics(time, data))

    def _follows_hook(self, time: int) -> bool:
        """Whether Flutter is now reporting an error that our hook has just passed on to it."""
        follows, self._last_hooked = 0 <= time - self._last_hooked < ECHO_MS, 0
        return follows

    def _on_output(self, stream: str, time: int, data: bytes) -> None:
        data = self._unfinished[stream] + data
        whole = data.endswith(b"\n") or len(data) > LONGEST_LINE * 4
        self._unfinished[stream] = b"" if whole else data
        text = data.decode(errors="replace").rstrip().removeprefix("flutter: ") if whole else ""
        if not text:
            return
        if text.startswith(UNHANDLED):
            message, _, stack = text.removeprefix(UNHANDLED).partition("\n#0")
            if not self._follows_hook(time):
                self._add(Line(time, "error", message, "flutter", stack))
            return
        last = self._lines[-1] if self._lines else None
        is_after_hook = last and last.source == "hook" and time - last.time < ECHO_MS
        # A profile build prints an error's text, and then its stack line by line.
        if last and is_after_hook and (text in last.text.splitlines() or _STACK_LINE.match(text)):
            return
        # With structured errors off, Flutter prints what our hook has reported.
        begins = re.match(r"══╡ EXCEPTION CAUGHT|Another exception was thrown", text)
        if self._in_dump or (begins and self._follows_hook(time)):
            self._in_dump = not text.endswith("═" * 90) and not text.startswith("Another exception")
            return
        self._add(Line(time, "info" if stream == "Stdout" else "warning", text, "print"))

    def _on_record(self, time: int, isolate: str, record: Json) -> None:
        number = record.get("level") or 800  # The levels are package:logging's; `log` gives none by default.
        level = LEVELS[sum(number >= least for least in (800, 900, 1000))]
        line = Line(time, level, _record_text(record, record["message"].get("valueAsString", "")), "log")
        has_error = record.get("error", {}).get("kind", "Null") != "Null"
        if has_error and not record.get("level"):
            line.level = "error"
        self._add(line)
        if has_error or record["message"].get("valueAsStringIsTruncated"):
            self._incomplete.append((line, isolate, record))
            if not self._completing or self._completing.done():
                self._completing = asyncio.create_task(self._complete())

    async def _complete(self) -> None:
        """Fetches the rest of long messages, and their errors, before the VM forgets them."""
        while self._incomplete:
            line, isolate, record = self._incomplete.pop()
            text = line.text + ("… (the VM no longer has the rest)" if len(line.text) >= 128 else "")
            with contextlib.suppress(MarionetteError):
                text = _record_text(record, await text_of(self._link.vm, isolate, record["message"], LONGEST_LINE))
                if record.get("error", {}).get("kind", "Null") != "Null":
                    text += f": {await text_of(self._link.vm, isolate, record['error'], 2000)}"
                if record.get("stackTrace", {}).get("kind", "Null") != "Null":
                    line.stack = await text_of(self._link.vm, isolate, record["stackTrace"], 4000)
            if self._lines and line.time >= self._lines[0].time:
                self._characters += len(text) - len(line.text)
            line.text = text

    def _add(self, line: Line) -> None:
        line.text = cut(line.text, LONGEST_LINE)
        if self._is_echo(line):
            return
        self._lines.append(line)
        self._characters += len(line.text)
        while len(self._lines) > MOST_LINES or (self._characters > MOST_CHARACTERS and len(self._lines) > 1):
            self._characters -= len(self._lines.popleft().text)
            self.dropped += 1

    def _is_echo(self, line: Line) -> bool:
        """Apps often feed a collector the very lines that they print or log."""
        self._has_collector = self._has_collector or line.source == "collector"
        if not self._has_collector:
            return False
        for other in self._recent():
            pair = (other.source == "collector") != (line.source == "collector")
            if pair and not other.echoed and other.text == line.text and abs(other.time - line.time) < ECHO_MS:
                other.echoed = True
                return True
        return False

    def _recent(self) -> Iterator[Line]:
        return (line for line, _ in zip(reversed(self._lines), range(300), strict=False))


def _record_text(record: Json, message: str) -> str:
    name = record.get("loggerName", {}).get("valueAsString")
    return f"[{name}] {message}" if name else message


def _from_diagnostics(time: int, error: Json) -> Line:
    """An error from before our hook was in place, as the inspector's tree of descriptions."""

    def flatten(node: Json) -> Iterator[Json]:
        yield node
        for child in (*node.get("properties", []), *node.get("children", [])):
            yield from flatten(child)

    nodes = list(flatten(error))
    summary = next((node["description"] for node in nodes if node.get("level") == "summary"), error.get("description"))
    return Line(
        time, "error", str(summary), "flutter", "\n".join(str(node.get("description")) for node in nodes)[:8000]
    )
