"""What to do next when no flow is given: first what is near the changed lines, and then all the rest."""

import collections
import itertools
from collections.abc import Callable, Sequence

from msgspec import Struct

from marionette_mcp.steps.step import Step

# What one use of a control, one step on the way to it and one restart add to its cost. A step nearer to the changed
# lines takes 1 off.
REPEAT, HOP, RESTART = 7, 1.5, 12
# A control is used again, since the app then holds other data. The way to one is given up after so many steps.
MOST_USES, MOST_APPROACHES = 2, 10


class Option(Struct, frozen=True):
    """Something that can be done on the screen."""

    # Equal for the same gesture on the same control, whenever that is on screen.
    key: str
    # It names its target by a ref.
    step: Step
    # The file and the line that make the control.
    source: tuple[str, int] | None = None
    # The caption of the control, or the link.
    label: str = ""
    # What is apt to undo or to leave costs more.
    cost: float = 0
    # Whether the fields on its screen are to be filled in first.
    submits: bool = False
    most_uses: int = MOST_USES


class Walk:
    def __init__(self, distance: Callable[[Option], int]) -> None:
        self._distance = distance
        self._options: dict[str, Option] = {}
        # What could be done after each option the last time, and after a start.
        self._leads_to: dict[str | None, list[str]] = {}
        self._uses = collections.Counter[str]()
        self._approaches = collections.Counter[str]()
        self._last: str | None = None

    def restart(self) -> None:
        self._last = None

    @property
    def untried(self) -> int:
        return sum(not self._uses[key] for key in self._options)

    @property
    def is_done(self) -> bool:
        return not any(map(self._is_due, self._ways(self._leads_to.get(None, []))))

    def choose(self, options: Sequence[Option]) -> Option | None:
        """`options` are those on screen now. None means that the best next step is a restart, if any."""
        here = {option.key: option for option in options}
        self._options |= here
        self._leads_to[self._last] = list(here)
        ways: list[tuple[float, str, str | None]] = [
            (self._cost(key) + HOP * hops, key, first)
            for key, (first, hops) in self._ways(list(here)).items()
            if self._is_due(key)
        ]
        if self._last is not None:
            ways += [
                (self._cost(key) + HOP * hops + RESTART, key, None)
                for key, (_, hops) in self._ways(self._leads_to.get(None, [])).items()
                if self._is_due(key)
            ]
        if not ways:
            return None
        _, goal, first = min(ways, key=lambda way: way[0])
        if goal != first:
            self._approaches[goal] += 1
        if first is None:
            return None
        self._uses[first] += 1
        self._last = first
        return here[first]

    def _is_due(self, key: str) -> bool:
        return self._uses[key] < self._options[key].most_uses and self._approaches[key] < MOST_APPROACHES

    def _cost(self, key: str) -> float:
        option = self._options[key]
        repeats = self._uses[key] * REPEAT * MOST_USES / option.most_uses
        return option.cost + self._distance(option) + repeats

    def _ways(self, start: list[str]) -> dict[str, tuple[str, int]]:
        """For each option that can be reached: the first step to it, and how many steps come before it."""
        ways = {key: (key, 0) for key in start}
        for hops in itertools.count(1):
            edge = [key for key, (_, before) in ways.items() if before == hops - 1]
            if not edge:
                break
            for key in sorted(edge, key=lambda key: self._options[key].cost):
                for following in self._leads_to.get(key, ()):
                    ways.setdefault(following, (ways[key][0], hops))
        return ways
