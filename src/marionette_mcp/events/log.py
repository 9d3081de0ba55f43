"""One log of an app's output and errors. Each reader has a cursor of its own in it.

Errors come from the app's journal, and keep their numbers. Prints come on the VM's streams, which also carry those of
a worker or of an app that is stuck. They are numbered by their stream, in a way that every client finds the same.
"""

import itertools
import re
from collections import deque
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

import msgspec
from msgspec import structs

from marionette_mcp.facts import AppError, LogLine
from marionette_mcp.flutter.project import Project
from marionette_mcp.text import Json, cut

LEVELS = ("debug", "info", "warning", "error")
MOST_LINES = 5000
MOST_CHARACTERS = 4_000_000
MOST_FAILURES = 100
LONGEST_LINE = 16_000
ECHO_MS = 1000
MAX_STREAMS = 2000
_COLOUR = re.compile(r"\x1b\[[\d;]*m")

# By a stream's name or a journal's id, the number of an event in it.
Position = dict[str, int]


@dataclass(slots=True)
class Event:
    time: int  # In ms, by the app's time of day, which may step back.
    level: str
    text: str
    source: str
    stack: str = ""
    widget: str | None = None
    echoed: bool = False
    # The further fields of an `AppError`.
    facts: Json = field(default_factory=dict)
    stream: str = ""
    number: int = 0

    @classmethod
    def in_journal(cls, journal: str, entry: Json) -> "Event":
        event = cls(entry.get("time", 0), "info", entry.get("text", ""), "collector")
        if entry["kind"] == "error":
            facts = {name: entry.get(name) for name in ("type", "library", "injected", "thrown_at")}
            facts["kind"] = "overflow" if entry.get("overflow") else "exception"
            event = cls(
                event.time, "error", event.text, "hook", entry.get("stack", ""), entry.get("widget"), facts=facts
            )
        event.stream, event.number = journal, entry.get("seq", 0)
        return event

    def is_after(self, position: Position) -> bool:
        return self.number > position.get(self.stream, 0)

    @property
    def is_failure(self) -> bool:
        """An exception or an overflow, rather than a line that the app chose to log."""
        return self.source in ("hook", "flutter")

    def fact(self, project: Project) -> LogLine:
        place = project.blame(self.stack) or (self.widget and project.shorten(self.widget))
        file, _, line = place.rpartition(":") if place else (None, "", "")
        fact = LogLine(
            level=self.level, message=self.text, file=file, line=int(line) if line else None, stack=self.stack
        )
        return AppError(**structs.asdict(fact), **self.facts) if self.is_failure else fact


def position_after(events: Iterable[Event], before: Position) -> Position:
    position = dict(before)
    for event in events:
        position[event.stream] = max(event.number, position.get(event.stream, 0))
    return dict(list(position.items())[-MAX_STREAMS:])


class Cursor(msgspec.Struct):
    """How far one reader has got."""

    # The journal of the start of the app that it last heard of, and the last entry that it was told of.
    journal: str | None = None
    told: int = 0
    # How far it has been told of errors, and how far it has read the logs.
    errors_until: Position = {}
    logs_until: Position = {}
    # The likenesses of the latest of those errors, and of the latest other lines.
    errors_known: list[str] = []
    logs_known: list[str] = []
    # The ids of the requests that `wait_for` is no longer to take.
    requests_counted: list[str] = []


class EventLog:
    """Keeps the newest events, within limits of number and size."""

    def __init__(self) -> None:
        self.dropped = 0
        self.end: Position = {}
        self._numbered: dict[tuple[str, int], None] = {}
        self._events: deque[Event] = deque()
        # The failures among those that were dropped, since a flood of lines must not erase one.
        self._failures: deque[Event] = deque(maxlen=MOST_FAILURES)
        self._characters = 0
        self._has_collector = False

    @property
    def last(self) -> Event | None:
        return self._events[-1] if self._events else None

    def after(self, position: Position) -> list[Event]:
        return [event for event in itertools.chain(self._failures, self._events) if event.is_after(position)]

    def sort(self) -> None:
        """A stream's history comes all at once, after what others have brought since."""
        self._events = deque(sorted(self._events, key=lambda event: event.time))

    def add(self, event: Event) -> None:
        if not event.number:
            event.number = max(self.end.get(event.stream, 0) + 1, event.time * 1000)
        elif (event.stream, event.number) in self._numbered:
            return  # A journal's entry comes as an event, and with a reply.
        else:
            self._numbered[event.stream, event.number] = None
            if len(self._numbered) > MOST_LINES:
                del self._numbered[next(iter(self._numbered))]
        self.end[event.stream] = max(event.number, self.end.get(event.stream, 0))
        event.text = cut(_COLOUR.sub("", event.text), LONGEST_LINE)
        if self._is_echo(event) or (event.source == "dump" and self._near(event, "hook")):
            return
        if event.source == "hook" and (dump := self._near(event, "dump")):
            self._events.remove(dump)
            self._characters -= len(dump.text)
        self._events.append(event)
        self._characters += len(event.text)
        while len(self._events) > MOST_LINES or (self._characters > MOST_CHARACTERS and len(self._events) > 1):
            oldest = self._events.popleft()
            self._characters -= len(oldest.text)
            self.dropped += not oldest.is_failure or len(self._failures) == MOST_FAILURES
            if oldest.is_failure:
                self._failures.append(oldest)

    def complete(self, event: Event, text: str) -> None:
        """Gives an event the whole of its text, which came later."""
        text = _COLOUR.sub("", text)
        if any(kept is event for kept in reversed(self._events)):
            self._characters += len(text) - len(event.text)
        event.text = text

    def add_uncaught(self, messages: list[str]) -> None:
        """Errors that the engine wrote to its console alone, as it does before our hook is in the app."""
        for message in messages:
            if not any(event.is_failure and event.text.startswith(message) for event in self._recent()):
                self.add(Event(self.last.time if self.last else 0, "error", message, "flutter", stream="console"))

    def _is_echo(self, event: Event) -> bool:
        """Apps feed a collector the very lines that they print or log, and the engine prints our hook's errors."""
        self._has_collector = self._has_collector or event.source == "collector"
        if not self._has_collector and not event.is_failure:
            return False
        for other in self._recent():
            sources = {other.source, event.source}
            pair = sources == {"hook", "flutter"} or (len(sources) == 2 and "collector" in sources)
            is_same = other.text.strip() == event.text.strip() and abs(other.time - event.time) < ECHO_MS
            if pair and is_same and not other.echoed:
                other.echoed = True
                return True
        return False

    def _near(self, event: Event, source: str) -> Event | None:
        """An event from `source` at about the same time. Flutter's dump of an error only repeats our hook's event."""
        return next((it for it in self._recent() if it.source == source and abs(it.time - event.time) < ECHO_MS), None)

    def _recent(self) -> Iterator[Event]:
        return (event for event, _ in zip(reversed(self._events), range(300), strict=False))
