"""Turns the VM service's streams into events, each of the app's lines and errors once."""

import asyncio
import base64
import re
from collections import deque
from collections.abc import Iterator

from marionette_mcp.debug import swallowing
from marionette_mcp.errors import MarionetteError
from marionette_mcp.events.log import ECHO_MS, LEVELS, LONGEST_LINE, MOST_LINES, Event, EventLog, Position
from marionette_mcp.flutter import stacks
from marionette_mcp.protocol.connection import Connection
from marionette_mcp.text import Json
from marionette_mcp.vmservice.objects import text_of

STREAMS = ("Stdout", "Stderr", "Logging", "Extension")
# How the engine begins an error that nothing caught.
UNHANDLED = "Unhandled Exception: "
# How a browser begins one. Flutter has no hook for those on the web.
_UNHANDLED_IN_BROWSER = re.compile(r"(Rethrown)?DartError: ")


class Console:
    """Fills its `log` from the moment that it subscribes, beginning with what the app has said before."""

    def __init__(self, connection: Connection) -> None:
        self.log = EventLog()
        self._connection = connection
        self._unfinished = {"Stdout": b"", "Stderr": b""}
        self._last_hooked = 0
        self._dumping_at: int | None = None
        self._incomplete: deque[tuple[Event, str, Json]] = deque(maxlen=MOST_LINES)
        self._completing: asyncio.Task[None] | None = None
        connection.listeners.append(self._on_event)

    async def subscribe(self, *, errors: bool = True) -> None:
        """The stream with the `errors` also has an event for each frame ever drawn, which is slow to replay."""
        wanted = [stream for stream in STREAMS if errors or stream != "Extension"]
        if not all(map(self._connection.is_subscribed, wanted)):
            await self._connection.subscribe(*wanted)
            self.log.sort()

    async def after(self, position: Position) -> list[Event]:
        if self._completing and not self._completing.done():
            await asyncio.wait([self._completing], timeout=3)
        return self.log.after(position)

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
        elif kind == "marionette.journal":
            if data["kind"] == "error":
                self._last_hooked = time
            self.log.add(Event.in_journal(data["journal"], data))
        elif kind == "Flutter.Error" and not self._follows_hook(time):
            self.log.add(_from_diagnostics(time, data))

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
            self.log.add(Event(time, "error", message, "flutter", stack, stream=stream))
            return
        if stream == "Stderr" and (prefix := _UNHANDLED_IN_BROWSER.match(text)):
            message, stack = stacks.split(text[prefix.end() :])
            self.log.add(Event(time, "error", message, "flutter", stack, stream=stream))
            return
        last = self.log.last
        is_after_hook = last and last.source == "hook" and time - last.time < ECHO_MS
        # A profile build prints an error's text, and then its stack line by line.
        if last and is_after_hook and (text in last.text.splitlines() or stacks.is_frame(text)):
            return
        # With structured errors off, Flutter prints what our hook has reported.
        begins = re.match(r"══╡ EXCEPTION CAUGHT|Another exception was thrown", text)
        if begins and stream == "Stderr":  # A browser has it in one piece, and often before our hook's event.
            self.log.add(Event(time, "warning", text, "dump", stream=stream))
            return
        in_dump = self._dumping_at is not None and time - self._dumping_at < ECHO_MS  # A restart may cut it short.
        if in_dump or (begins and self._follows_hook(time)):
            has_ended = text.endswith("═" * 90) or text.startswith("Another exception")
            self._dumping_at = None if has_ended else time
            return
        self.log.add(Event(time, "info" if stream == "Stdout" else "warning", text, "print", stream=stream))

    def _on_record(self, time: int, isolate: str, record: Json) -> None:
        number = record.get("level") or 800  # The levels are package:logging's; `log` gives none by default.
        level = LEVELS[sum(number >= least for least in (800, 900, 1000))]
        line = Event(
            time, level, _record_text(record, record["message"].get("valueAsString", "")), "log", stream="Logging"
        )
        has_error = record.get("error", {}).get("kind", "Null") != "Null"
        if has_error and not record.get("level"):
            line.level = "error"
        self.log.add(line)
        if has_error or record["message"].get("valueAsStringIsTruncated"):
            self._incomplete.append((line, isolate, record))
            if not self._completing or self._completing.done():
                self._completing = asyncio.create_task(self._complete())

    async def _complete(self) -> None:
        """Fetches the rest of long messages, and their errors, before the VM forgets them."""
        while self._incomplete:
            line, isolate, record = self._incomplete.pop()
            text = line.text + ("… (the VM no longer has the rest)" if len(line.text) >= 128 else "")
            with swallowing(MarionetteError):
                text = _record_text(
                    record, await text_of(self._connection.vm, isolate, record["message"], LONGEST_LINE)
                )
                if record.get("error", {}).get("kind", "Null") != "Null":
                    text += f": {await text_of(self._connection.vm, isolate, record['error'], 2000)}"
                if record.get("stackTrace", {}).get("kind", "Null") != "Null":
                    line.stack = await text_of(self._connection.vm, isolate, record["stackTrace"], 4000)
            self.log.complete(line, text)


def _record_text(record: Json, message: str) -> str:
    name = record.get("loggerName", {}).get("valueAsString")
    return f"[{name}] {message}" if name else message


def _from_diagnostics(time: int, error: Json) -> Event:
    """An error from before our hook was in place, as the inspector's tree of descriptions."""

    def flatten(node: Json) -> Iterator[Json]:
        yield node
        for child in (*node.get("properties", []), *node.get("children", [])):
            yield from flatten(child)

    nodes = list(flatten(error))
    summary = next((node["description"] for node in nodes if node.get("level") == "summary"), error.get("description"))
    stack = "\n".join(str(node.get("description")) for node in nodes)[:8000]
    return Event(time, "error", str(summary), "flutter", stack, stream="Extension")
