"""Telling a start that has stalled from one that is slow."""

from collections.abc import Sequence

from msgspec import Struct

from marionette_mcp.errors import MarionetteError
from marionette_mcp.facts import Note
from marionette_mcp.flutter.project import Project

# In seconds: between two looks, at one `await`, and after an error that has left nothing waiting.
INTERVAL, PATIENCE, AFTER_ERROR = 2.0, 30.0, 1.0
MAX_NAMED = 3


class Wait(Struct, frozen=True, rename="camel"):
    """Functions that await one another. Each line of `stack` is `function (uri:line:column)`, the innermost first."""

    stack: str
    is_main: bool


class Stalled(MarionetteError):
    """The app has not called `runApp`, and shows no sign that it will."""

    def __init__(self, waits: Sequence[Wait], seconds: float) -> None:
        super().__init__("The app has not called runApp.", "stalled")
        self.waits, self.seconds = waits, seconds


class Progress:
    """Of one start. Times are in seconds, on any steady clock."""

    def __init__(self, now: float) -> None:
        self._looked = self._moved = now
        self._place: set[str] | None = None

    def is_due(self, now: float) -> bool:
        return now - self._looked >= INTERVAL

    def check(self, now: float, waits: Sequence[Wait], *, has_thrown: bool) -> None:
        """Raises `Stalled`. A `main` that waits is judged by itself, whatever else goes on beside it."""
        place = {wait.stack for wait in waits if wait.is_main} or {wait.stack for wait in waits}
        self._looked = now
        if place != self._place:
            self._place, self._moved = place, now
        if now - self._moved >= (AFTER_ERROR if has_thrown and not waits else PATIENCE):
            raise Stalled(waits, now - self._moved)


def of_the_app(waits: Sequence[Wait], project: Project) -> list[Wait]:
    """Those of `main` or, if it has ended, any that the app's own code takes part in."""
    own = [wait for wait in waits if f"(package:{project.name}/" in wait.stack]
    return [wait for wait in waits if wait.is_main] or own


def notes_on(waits: Sequence[Wait], project: Project) -> list[Note]:
    notes = []
    for wait in of_the_app(waits, project):
        place, innermost = project.blame(wait.stack) or "", wait.stack.partition("\n")[0]
        inside = "" if project.blame(innermost) == place else f", inside {innermost.rpartition(':')[0]})"
        notes.append(Note(kind="waiting", name="main" if wait.is_main else "The app", message=place + inside))
    return list(dict.fromkeys(notes))[:MAX_NAMED]
