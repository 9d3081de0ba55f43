"""All that is known so far. The walkers of all jobs share it, and one call leaves it to the next."""

import functools

from msgspec import Struct, field

from marionette_mcp.explore.chart import Chart
from marionette_mcp.explore.subject import Lines, Start
from marionette_mcp.explore.trail import Trail
from marionette_mcp.results import Fault

MAX_HELD = 200


class Found(Struct, dict=True):
    fault: Fault
    trail: Trail
    # The ways to it that have been replayed in vain, and how many calls have had no time for the next.
    failed_replays: list[Trail] = []
    postponed: int = 0

    @functools.cached_property
    def direct(self) -> Trail:
        """The trail on which it was found, without detours."""
        return self.trail.direct(1)


class Progress(Struct):
    chart: Chart = field(default_factory=Chart)
    # By their identity.
    found: dict[str, Found] = {}
    lines: Lines = {}
    # How often each thing was held, by its kind and then its target.
    held: dict[str, dict[str, int]] = {}
    disturbances: dict[str, int] = {}
    # How many of the given flows have been followed to their end.
    flows_followed: int = 0
    # The shapes of the screens that went on loading, and the seconds that the slowest of all others took.
    stuck: set[frozenset[str]] = set()
    longest_load: float = 0
    last_action_id: int = 0
    actions: int = 0
    acting_seconds: float = 0
    # About how long a restart takes on this machine, without the steps of a given flow.
    restart_seconds: float = 2

    def note_restart(self, start: Start, seconds: float) -> None:
        if not start.depth:
            self.restart_seconds = (self.restart_seconds + seconds) / 2

    def seconds_for(self, trail: Trail) -> float:
        """About how long its replay takes. Each step runs code that is not yet compiled, and waits for animations."""
        per_step = 2 * self.acting_seconds / max(1, self.actions) + 0.1
        return self.restart_seconds + (trail.start.depth + len(trail.steps)) * per_step

    def add_lines(self, lines: Lines) -> set[tuple[str, int]]:
        """Returns those that have run for the first time."""
        new = set()
        for file, states in lines.items():
            known = self.lines.get(file, {})
            new |= {(file, line) for line, has_run in states.items() if has_run and not known.get(line)}
            # Which lines can run is only estimated until a file is loaded, so the latest word on that holds.
            if any(states.values()) or not any(known.values()):
                self.lines[file] = states | {line: True for line, has_run in known.items() if has_run}
        return new

    def add_held(self, kind: str, target: str) -> None:
        times = self.held.setdefault(kind, {})
        name = target if target in times or len(times) < MAX_HELD else "others"
        times[name] = times.get(name, 0) + 1
