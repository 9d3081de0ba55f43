"""The steps from a restart to each state that exploring starts from, and the flow of a fault that lies beyond one."""

import itertools
from pathlib import Path

from msgspec import Struct

from marionette_mcp.errors import BadInput
from marionette_mcp.explore.subject import Start
from marionette_mcp.phone import stubs
from marionette_mcp.phone.changes import RequestStub
from marionette_mcp.steps import flow_file
from marionette_mcp.steps.step import Step, head_of
from marionette_mcp.text import Json

SEAL = Step("stub_request", stubs.SEAL)
# It changes nothing. After it, a stub is no longer in force before `main`; and a flow needs at least one step.
_NO_OP = Step("set_lifecycle", {"state": "resumed"})


class Course(Struct):
    """A given flow, with its variables as they are written. With no flow there is one course, which is empty."""

    # What is in force before `main`, and then each action with the waits that follow it.
    head: list[Step] = []
    legs: list[list[Step]] = []
    state: str | None = None
    seed: int | None = None
    screen: tuple[int, int] | None = None
    # Stubs that repeat the answers to the writes on the way, from the one time that those were let out.
    answers: list[RequestStub] = []

    @classmethod
    def of(cls, flow: flow_file.Flow) -> "Course":
        steps = [*map(flow_file.at_its_file, flow.steps)]
        if other := next((step for step in steps if step.app), None):
            raise BadInput(f"{other.place}: explore walks one app, and this step is for another.")
        head = head_of(steps)
        legs: list[list[Step]] = []
        for step in steps[len(head) :]:
            if not step.in_flow.is_check:
                legs.append([step])
            elif legs and step.tool == "wait_for":
                legs[-1].append(step)
        return cls(head, legs, str(flow.state) if flow.state else None, flow.seed, flow.screen)

    @property
    def needs_own_start(self) -> bool:
        return bool(self.head or self.state or self.seed is not None)


class Origin(Struct):
    """What was done to the app before `explore` was called."""

    # The steps before the last restart that set the phone up, and all steps since then.
    earlier: list[Step]
    prelude: list[Step]
    size: tuple[int, int] | None
    state: str | None
    seed: int | None
    # The arguments of `set_clock` for the time at which a headless app began.
    clock: Json | None = None

    @property
    def set_up(self) -> list[Step]:
        return [*self.earlier, *(step for step in self.prelude if step.can_precede_main)]

    @property
    def actions(self) -> list[Step]:
        """What a restart has to repeat. Checks lead nowhere, and stubs are still in force."""
        steps = (step for step in self.prelude if not step.in_flow.is_check)
        return [step for step in steps if not step.can_precede_main or step.tool == "set_display"]

    def state_for(self, course: Course) -> Path | None:
        return Path(state) if (state := course.state or self.state) else None

    def seed_for(self, course: Course) -> int | None:
        return self.seed if course.seed is None else course.seed


def flow_to(origin: Origin, course: Course, start: Start, steps: list[Step], *, sealed: bool) -> list[Step]:
    """The steps that we were given may write, as they did once. The seal comes before the first of our own."""
    leading = head_of(origin.prelude)
    head = [*([Step("set_clock", origin.clock)] if origin.clock else []), *origin.earlier, *leading]
    if not course.head or head[-len(course.head) :] != course.head:
        head += course.head
    given = [*origin.prelude[len(leading) :], *itertools.chain(*course.legs[: start.depth])]
    if start.before_main:
        head, given = [*head, *(step for step in given if step.can_precede_main), *start.before_main], []
    is_sealed = any(step.args == SEAL.args for step in head)
    lead = [*head, *given, *([SEAL] if sealed and not is_sealed else [])]
    if all(step.can_precede_main for step in lead) and (steps[0].can_precede_main if steps else not lead):
        lead.append(_NO_OP)
    return [*lead, *steps]
