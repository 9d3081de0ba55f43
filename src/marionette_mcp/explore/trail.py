"""What was done to an app since it started, and shorter ways to do the same."""

import collections
import heapq
import itertools
from collections.abc import Callable, Iterable

from msgspec import Struct

from marionette_mcp.explore.subject import Start
from marionette_mcp.steps.step import Step


class Action(Struct):
    """Steps that belong together, as a flow has them, and the screen that they began on.

    That is a gesture, or a disturbance: the steps that bring it about, a gesture, and the steps that end it. A back
    press follows if the keyboard has come up.
    """

    screen: int
    steps: list[Step]
    disturbance: str | None = None
    # Which of a disturbance's steps is the gesture.
    gesture: int | None = None
    # Its number among all actions, and that of the earlier one that brought its target out.
    id: int = 0
    needs: int | None = None
    # The code and the name of its target.
    control: tuple[str, str] | None = None
    # How many pages and dialogs were open.
    depth: int = 0

    def uses(self, tool: str) -> bool:
        return any(step.tool == tool for step in self.steps)

    def undisturbed(self) -> list["Action"]:
        """Its gesture by itself, if it has come as far as that."""
        if self.gesture is None or self.gesture >= len(self.steps):
            return []
        step = self.steps[self.gesture]
        return [Action(self.screen, [Step("tap", step.args) if self.disturbance == "double_tap" else step])]

    @property
    def provocation(self) -> str | None:
        """Its disturbance, as far as that has come. The keyboard rises on a small phone."""
        return "small_phone" if self.disturbance == "keyboard" and not self.uses("tap") else self.disturbance

    @property
    def stays(self) -> bool:
        """Whether all that it can bring up is more of the same screen. Scrolling sideways may turn a page."""
        args = self.steps[0].args if self.steps else {}
        return "wheel" in args or ("input" in args and not args.get("submit"))

    @property
    def field(self) -> object:
        """Equal for actions that type into the same field, and None for one that does more or something else."""
        if self.disturbance or not self.uses("enter_text"):
            return None
        return self.screen, {**self.steps[0].args, "input": None, "submit": None}


class Trail(Struct):
    start: Start
    actions: list[Action]

    @property
    def steps(self) -> list[Step]:
        return [step for action in self.actions for step in action.steps]

    @property
    def provocations(self) -> tuple[str, ...]:
        names = [self.start.disturbance, *(action.provocation for action in self.actions)]
        if any(action.uses("open_link") for action in self.actions):
            names.append("link")
        return tuple(dict.fromkeys(filter(None, names)))

    @property
    def is_whole(self) -> bool:
        """Whether it holds each action that one of its actions needs."""
        return {action.needs for action in self.actions} <= {None, *(action.id for action in self.actions)}

    def direct(self, keep: int, also: Iterable[int] = ()) -> "Trail":
        """Without round trips or what stayed on a screen, unless it filled a field or a later action needs it.

        The last `keep` actions stay as they are, and so do those whose ids are among `also`.
        """
        if keep >= len(self.actions):
            return self
        needed: set[int | None] = set(also)
        while True:
            kept = [*_without_detours(self.actions[: len(self.actions) - keep + 1], needed), *self.actions[-keep:]]
            if (needs := {action.needs for action in kept}) <= needed:
                return Trail(self.start, kept)
            needed |= needs


def _without_detours(actions: list[Action], needed: set[int | None]) -> list[Action]:
    """The way to the screen of the last action, which is not part of it."""
    settled: list[Action] = []
    kept: list[Action] = []
    for action, following in itertools.pairwise(actions):
        if action.uses("open_link"):
            kept = []
        if action.field:
            kept = [earlier for earlier in kept if earlier.field != action.field]
        if action.id in needed:
            settled, kept = [*settled, *kept, action], []
        elif following.screen != action.screen:
            kept.append(action)
            if visits := [number for number, earlier in enumerate(kept) if earlier.screen == following.screen]:
                # It is back on a screen that it has left. What it had typed there before still holds.
                del kept[visits[-1] :]
        elif action.field:
            kept.append(action)
    return [*settled, *kept]


def cause_among(actions: list[Action]) -> Action:
    """Which of these most likely made a control appear: the last to leave a form that was filled, or else the last."""
    filled = {action.screen for action in actions if action.field}
    return next((action for action in reversed(actions) if action.screen in filled), actions[-1])


def shortcut(
    trail: Trail, others: list[Trail], starts: list[tuple[Start, int]], screens_with: Callable[[Action], list[int]]
) -> Trail:
    """To the last action of `trail`, by the shortest way to its screen that can be put together from all trails."""
    direct = trail.direct(1)
    if not direct.actions or trail.start.before_main:
        return direct
    goal = direct.actions[-1].screen
    last_visit = [*itertools.takewhile(lambda action: action.screen == goal, direct.actions[::-1])][::-1]
    if not Trail(direct.start, last_visit).is_whole:
        return direct
    # From each screen to each next one: the fewest actions that have led there.
    edges = collections.defaultdict[int, dict[int, list[Action]]](dict)
    for other in others:
        visits = [list(actions) for _, actions in itertools.groupby(other.actions, lambda action: action.screen)]
        for visit, following in itertools.pairwise(visits):
            way = Trail(other.start, visit).direct(1)
            if way.is_whole and not way.provocations:
                for screen in screens_with(way.actions[0]):
                    known = edges[screen].setdefault(following[0].screen, way.actions)
                    edges[screen][following[0].screen] = min(known, way.actions, key=len)
    order = itertools.count()
    found = [(start.depth, next(order), screen, Trail(start, [])) for start, screen in starts]
    heapq.heapify(found)
    reached = set()
    while found:
        length, _, screen, way = heapq.heappop(found)
        if screen == goal:
            is_shorter = length + len(last_visit) < direct.start.depth + len(direct.actions)
            is_plainer = Trail(direct.start, direct.actions[: -len(last_visit)]).provocations
            return Trail(way.start, [*way.actions, *last_visit]) if is_shorter or is_plainer else direct
        if screen not in reached:
            reached.add(screen)
            for to, actions in edges[screen].items():
                longer = Trail(way.start, [*way.actions, *actions])
                heapq.heappush(found, (length + len(actions), next(order), to, longer))
    return direct
