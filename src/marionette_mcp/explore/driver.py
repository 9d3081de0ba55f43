"""Performs steps on one app. It keeps track of where the app is, how it got there, and what has broken."""

import contextlib
import itertools
from collections.abc import Iterator
from typing import NamedTuple

from msgspec import structs

from marionette_mcp.errors import MarionetteError
from marionette_mcp.explore import faults, moves
from marionette_mcp.explore.fault_log import FaultLog
from marionette_mcp.explore.moves import Move
from marionette_mcp.explore.planning import Planner
from marionette_mcp.explore.progress import Found, Progress
from marionette_mcp.explore.subject import Start, Subject
from marionette_mcp.explore.trail import Action, Trail, cause_among
from marionette_mcp.protocol.messages import Control, Survey
from marionette_mcp.results import ActionResult, Effects, Refused
from marionette_mcp.steps.step import Step
from marionette_mcp.text import Json
from marionette_mcp.tools import variables

# In seconds, for a target that the survey has just shown.
PATIENCE = 0.5
# In seconds. A flow's step waits a little longer than that for its target.
MAX_LOAD, LOAD_POLL = 4.0, 0.5
TAP, PRESS_BACK = Step("tap", {}), Step("press_back_button", {})


class Hung(Exception):
    """The app no longer answers, and needs a restart."""


class Ended(Exception):
    """The app has exited."""


class Sighting(NamedTuple):
    """The last look at a screen: how long the trail was, and for each control the action that had brought it out."""

    trail_length: int
    causes: dict[tuple[str, str], int | None]


class Driver:
    """Its methods raise `Hung` or `Ended`."""

    def __init__(self, subject: Subject, progress: Progress, planner: Planner) -> None:
        self._subject, self._progress, self._chart, self._planner = subject, progress, progress.chart, planner
        self.survey: Survey
        self.controls: dict[tuple[str, str], Control] = {}
        self.trail = Trail(Start(), [])
        # Whether the app is somewhere that the trail does not lead, as it is after a replay.
        self.is_astray = True
        # How often it has come upon a new screen, control or fault.
        self.news = 0
        # The fields that hold an awkward value of ours.
        self.spoilt: set[tuple[str, str]] = set()
        self._trail_number = 0
        # The screens that are open, each with its survey's depth.
        self._open: list[tuple[int, int]] = []
        self._sightings: dict[int, Sighting] = {}
        self._log = FaultLog(progress, subject.project)

    @property
    def here(self) -> int:
        return self._open[-1][1] if self._open else 0

    @property
    def open_screens(self) -> list[int]:
        return [] if self.is_astray else [screen for _, screen in self._open]

    @property
    def is_broken(self) -> bool:
        return self._log.sequels.is_broken

    async def restart(self, start: Start) -> None:
        began = self._subject.now()
        started = await self._start(start)
        self._progress.note_restart(start, self._subject.now() - began)
        await self._arrive(started)
        if not start.flow:
            self._planner.for_start(started)

    async def start_disturbed(self, start: Start, ending: tuple[Step, ...]) -> None:
        """The chart learns nothing of such a start, so the app stays astray."""
        self._note(await self._start(start))
        for step in ending:
            self.begin_action(None)
            await self.perform(step)

    async def _start(self, start: Start) -> Effects:
        self._begin_trail(start)
        self._open.clear()
        self.spoilt.clear()
        self._log = FaultLog(self._progress, self._subject.project)
        with self._watching():
            return await self._subject.restart(start, hurried=True)

    async def follow_flow(self) -> None:
        """Takes the next step of the flow that it has started on. Where that leads is a start too."""
        self._begin_trail(structs.replace(self.trail.start, depth=self.trail.start.depth + 1))
        with self._watching():
            effects = await self._subject.follow_flow()
        self._progress.actions += 1
        await self._arrive(effects)

    def _begin_trail(self, start: Start) -> None:
        self.trail, self.is_astray = Trail(start, []), True
        self._sightings.clear()

    async def _arrive(self, effects: Effects) -> None:
        chart, start = self._chart, self.trail.start
        self._trail_number = len(chart.trails)
        chart.trails.append(self.trail)
        new_faults = self._note(effects)
        await self.look(None)
        self.is_astray = False
        for found in new_faults:
            found.fault = structs.replace(found.fault, screen=self.here)
        if all(start != known for known, _ in chart.starts):
            chart.starts.append((start, self.here))
            chart.branch(len(chart.starts) - 1, self.here, self.controls, self._trail_number)

    def control_for(self, move: Move) -> Control | None:
        """Its control, if that can be used now. For a way that is known, any row will do, and any caption."""
        control = self.controls.get((move.code, move.name))
        if not control and (move.times or move.disturbance):
            alike = (it for it in self.survey.controls if it.code == move.code and (move.is_row or not it.is_row))
            control = next((it for it in alike if it.is_usable), None)
        if not control or not control.is_usable:
            return None
        return control if move.kind not in ("scroll", "leap") or move.detail in control.entry.more else None

    async def retrace(self, trail: Trail) -> None:
        await self.restart(trail.start)
        for action in trail.actions:
            self.trail.actions.append(structs.replace(action, screen=self.here, steps=[]))
            results = [await self.perform(step) for step in action.steps]
            await self.look(None, stays_on=self.here if action.stays else None)
            if not all(results):
                return

    async def linger(self, seconds: float) -> None:
        """For errors that come some time after the last action."""
        if not self.is_astray:
            with self._watching():
                self._note(await self._subject.aftermath(seconds))

    async def act(
        self, move: Move | None, step: Step, control: Control | None, *, hides_keyboard: bool = True
    ) -> ActionResult | None:
        """One step as an action of its own, and then a look at the screen."""
        action = self.begin_action(control)
        result = await self.perform(step, control)
        if not action.steps:
            self.trail.actions.pop()
        await self.look(move if result else None, stays_on=action.screen if action.stays else None)
        if hides_keyboard:
            await self.put_keyboard_away(move)
        return result

    def begin_action(self, control: Control | None, disturbance: str | None = None) -> Action:
        self._progress.last_action_id += 1
        name = next((name for name, it in self.controls.items() if it is control), None)
        needs = self._sightings[self.here].causes.get(name) if name else None
        if control and control.entry.more:
            # A list is scrolled on from where the last turn of the wheel has left it.
            visit = itertools.takewhile(lambda action: action.screen == self.here, reversed(self.trail.actions))
            needs = next((action.id for action in visit if action.uses("hover")), needs)
        number, depth = self._progress.last_action_id, self._open[-1][0] if self._open else 0
        action = Action(self.here, [], disturbance, id=number, needs=needs, control=name, depth=depth)
        self.trail.actions.append(action)
        return action

    async def put_keyboard_away(self, move: Move | None) -> None:
        """As a part of the action that has raised it: without that one, a back press would leave the page."""
        if self.survey.screen.keyboard:
            if not self.trail.actions:
                self.begin_action(None)
            await self.perform(PRESS_BACK)
            await self.look(move, stays_on=self.here)

    async def perform(self, step: Step, control: Control | None = None) -> ActionResult | None:
        """Adds the step to the last action, unless a flow would fail on it. Returns None if the app refused it."""
        began, steps = self._subject.now(), self.trail.actions[-1].steps
        is_link = step.tool == "open_link"
        if step.tool == "hover":
            control = None  # It has a point, which lasts even when the list has no name.
        # Should the app hang, no reply will say how a flow is to name the target.
        steps.append(Step(step.tool, variables.escape(_selector_of(control) if control else {}) | step.args))
        with self._watching():
            try:
                aim = {"ref": control.entry.ref} if control else {}
                result = await self._subject.act(Step(step.tool, step.args | aim), PATIENCE)
            except Refused as refused:
                if not refused.refusal.sent and not is_link:
                    steps.pop()
                self._note(refused.effects, after_link=is_link)
                if refused.refusal.sent or is_link:
                    steps.pop()
                return None
        if control:
            steps[-1] = Step(step.tool, variables.escape(result.selector or {}) | step.args)
        self._note(result, after_link=is_link)
        if result.was_in_vain:
            steps.pop()
        self._progress.actions += 1
        self._progress.acting_seconds += self._subject.now() - began
        return result

    async def read(self) -> None:
        began = self._subject.now()
        with self._watching():
            self.survey = await self._subject.survey()
        self.controls = moves.named_controls(self.survey)
        self._progress.acting_seconds += self._subject.now() - began

    async def look(self, last: Move | None, stays_on: int | None = None) -> None:
        await self.read()
        await self._wait_while_loading()
        chart, survey, known = self._chart, self.survey, len(self._chart.screens)
        screen = chart.locate(survey, stays_on=stays_on)
        self._log.sequels.move_to(screen)
        self._open = [*(it for it in self._open if it[0] < survey.depth), (survey.depth, screen)]
        self._note_causes()
        seen_at = self._trail_number, len(self.trail.actions)
        if chart.learn(screen, survey, last, seen_at):
            self.news += 1
        self._planner.for_screen(screen, survey, seen_at, is_new=screen == known)
        if screen != known:
            return
        self.news += 1
        if survey.screen.top and len(self._open) > 1:
            chart.screens[screen].below = self._open[-2][1]
        with self._watching():
            chart.screens[screen].findings = await self._subject.audit()
            chart.screens[screen].picture = await self._subject.take_picture(str(screen + 1))

    async def _wait_while_loading(self) -> None:
        """A splash screen or a spinner may wait for a timer, which no action's reply does."""
        progress, waited = self._progress, 0.0
        while (self.survey.is_busy or not self.survey.controls) and self.survey.shape not in progress.stuck:
            is_start = not (self.trail.actions or self.trail.start.depth)
            if waited >= (MAX_LOAD if is_start or self.survey.is_busy else LOAD_POLL):
                progress.stuck.add(self.survey.shape)
                return
            with self._watching():
                self._note(await self._subject.aftermath(LOAD_POLL))
            waited += LOAD_POLL
            await self.read()
        progress.longest_load = max(progress.longest_load, waited)

    def _note_causes(self) -> None:
        last, actions = self._sightings.get(self.here), self.trail.actions
        since = actions[last.trail_length :] or actions[-1:] if last else []
        cause = cause_among(since).id if since else None
        usable = (name for name, control in self.controls.items() if control.is_usable)
        causes = {name: last.causes.get(name, cause) if last else None for name in usable}
        self._sightings[self.here] = Sighting(len(actions), causes)

    @contextlib.contextmanager
    def _watching(self) -> Iterator[None]:
        """Takes a hang or an exit for the fault that it is."""
        try:
            yield
        except MarionetteError as error:
            if not (found := faults.in_failure(error)):
                raise
            self._log.add(found, self.trail)
            self.is_astray = True
            raise (Ended if "exit" in found else Hung)() from None

    def _note(self, effects: Effects, *, after_link: bool = False) -> list[Found]:
        known = len(self._progress.found)
        added = self._log.note(effects, self.trail, after_link=after_link)
        self.news += len(self._progress.found) - known
        return added


def _selector_of(control: Control) -> Json:
    entry = control.entry
    names = {"key": entry.key, "identifier": entry.identifier, "text": entry.text, "type": entry.type}
    name = next(name for name, value in names.items() if value)
    return {name: names[name]} | ({"within": entry.beside} if entry.beside else {})
