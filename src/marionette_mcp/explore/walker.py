"""Carries moves out on one app, and keeps track of where the app is and of what has broken."""

import contextlib
import copy
import itertools
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from msgspec import structs

from marionette_mcp.errors import MarionetteError
from marionette_mcp.explore import disturbances, faults, moves, values
from marionette_mcp.explore.chart import Family, variant_of
from marionette_mcp.explore.disturbances import Disturbance
from marionette_mcp.explore.moves import BACK, LINK, START, STAY, UNLOCK, Move, Rank, State
from marionette_mcp.explore.progress import Found, Progress
from marionette_mcp.explore.subject import Start, Subject
from marionette_mcp.explore.trail import Action, Trail, cause_among
from marionette_mcp.protocol.messages import Control, Survey
from marionette_mcp.results import ActionResult, Effects, Fault, Refused
from marionette_mcp.steps.step import Step
from marionette_mcp.text import Json
from marionette_mcp.tools import variables

MAX_SCROLLS, MAX_FIELDS = 30, 30
# In logical pixels. A lazy list lays out every row that it jumps over, so a longer leap might pass for a hang.
LEAP = 6000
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


class Walker:
    def __init__(self, subject: Subject, progress: Progress, wanted: frozenset[str]) -> None:
        """`wanted` has the names of the disturbances to try."""
        self._subject, self._progress, self._chart, self._wanted = subject, progress, progress.chart, wanted
        self.survey: Survey
        self.trail = Trail(Start(), [])
        # Whether the app is somewhere that the trail does not lead, as it is after a replay.
        self.is_astray = True
        self._trail_number = 0
        self._controls: dict[tuple[str, str], Control] = {}
        # The screens that are open, each with its survey's depth.
        self._open: list[tuple[int, int]] = []
        self._sightings: dict[int, Sighting] = {}
        # The fields that hold an awkward value of ours.
        self._spoilt: set[tuple[str, str]] = set()
        self._sequels = faults.Sequels()
        # Whether the move under way has shown a new screen, control or fault.
        self._is_news = False

    @property
    def here(self) -> int:
        return self._open[-1][1] if self._open else 0

    @property
    def open_screens(self) -> list[int]:
        return [] if self.is_astray else [screen for _, screen in self._open]

    async def restart(self, start: Start) -> None:
        self._begin_trail(start)
        began = self._subject.now()
        with self._watching():
            started = await self._subject.restart(start, hurried=True)
        self._progress.note_restart(start, self._subject.now() - began)
        self._spoilt.clear()
        self._sequels = faults.Sequels()
        self._open.clear()
        await self._arrive(started)
        if not start.flow:
            for disturbance in self._among_wanted(disturbances.of_start(self._subject.phone, started)):
                self._chart.add(Move(0, START, label="the start", disturbance=disturbance, rank=Rank.VARIATION))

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
        await self._look(None)
        self.is_astray = False
        for found in new_faults:
            found.fault = structs.replace(found.fault, screen=self.here)
        if all(start != known for known, _ in chart.starts):
            chart.starts.append((start, self.here))
            chart.branch(len(chart.starts) - 1, self.here, self._controls, self._trail_number)

    def control_for(self, move: Move) -> Control | None:
        """Its control, if that can be used now. For a way that is known, any row will do, and any caption."""
        control = self._controls.get((move.code, move.name))
        if not control and (move.times or move.disturbance):
            alike = (it for it in self.survey.controls if it.code == move.code and (move.is_row or not it.is_row))
            control = next((it for it in alike if it.is_usable), None)
        if not control or not control.is_usable:
            return None
        return control if move.kind not in ("scroll", "leap") or move.detail in control.entry.more else None

    def is_in_state_for(self, move: Move) -> bool:
        return move.start is None or self._chart.starts[move.start][0] == self.trail.start

    def can(self, move: Move) -> bool:
        if move.kind == START:
            return True
        if self.is_astray or not self.is_in_state_for(move):
            return False
        if move.kind == LINK:
            return True
        return move.screen == self.here and (move.kind in (BACK, STAY, UNLOCK) or self.control_for(move) is not None)

    async def make(self, move: Move) -> None:
        """Raises `Hung` or `Ended`."""
        is_first, was_due = not move.times, move.is_due
        move.state, move.times = State.DONE if move.state != State.ENDLESS else move.state, move.times + 1
        if move.disturbance:
            tally = self._progress.disturbances
            tally[move.disturbance.name] = tally.get(move.disturbance.name, 0) + 1
        if move.kind == START:
            await self._disturb_start(move)
            return
        if move.kind == UNLOCK:
            await self._fill_form(move, is_first=is_first)
            return
        if self._needs_filled_fields(move):
            await self.fill_fields(but=(move.code, move.name) if move.kind == "type" else None)
        if not self.can(move):
            # Filling the fields has taken its control away. Without that, it may be within reach.
            move.state, move.times = State.PENDING if is_first else State.DONE, move.times - 1
            move.misses += 1
            return
        self._is_news, before = False, self.survey
        effects = await self._carry_out(move)
        if effects is None:
            move.misses += 1
            if is_first and move.code and not move.disturbance:
                move.state = State.REFUSED
            return
        if not is_first and move.leads_to != self.here and move.kind != BACK:
            move.misses += 1
        move.leads_to = self.here
        if move.kind in ("scroll", "leap") and was_due and not move.disturbance:
            self._scroll_on(move)
        elif is_first:
            self._chart.note_outcome(move, is_news=self._is_news)
        if is_first and not move.disturbance and move.kind not in (BACK, LINK):
            self._plan_disturbances(move, effects, before)

    def _needs_filled_fields(self, move: Move) -> bool:
        if move.kind == "type":
            return not move.misses
        is_plain_tap = move.kind == "tap" and move.detail != moves.UNFILLED and not move.misses
        control = self.control_for(move)
        return is_plain_tap and not (control and control.is_lazy) and not moves.LEAVES.search(move.name)

    def _scroll_on(self, move: Move) -> None:
        """A list is scrolled to its end, but the further pages of one that shows nothing new can wait."""
        family = self._chart.note_outcome(move, is_news=self._is_news)
        if not self.control_for(move):
            return
        move.state = State.PENDING if move.times < MAX_SCROLLS else State.ENDLESS
        patience = 4 if move.kind == "leap" else 2
        move.rank = Rank.SOON if family.barren < patience else Rank.ALIKE

    def _plan_disturbances(self, move: Move, effects: Effects, before: Survey) -> None:
        """Once for each family of rows."""
        if move.is_stock or move.start is not None or move.rank == Rank.AWKWARD or move.detail == moves.UNFILLED:
            return
        has_effect = bool(effects.requests or effects.calls or effects.held) or self.here != move.screen
        # The second tap lands on whatever the first has brought up.
        risks_avoided = any(control.avoided for control in (*before.controls, *self.survey.controls))
        may_tap_twice = move.kind == "tap" and has_effect and not risks_avoided
        have_failed = bool(effects.requests) and all(map(disturbances.has_failed, effects.requests))
        planned = disturbances.of_gesture(self._subject.phone, effects, may_tap_twice=may_tap_twice)
        for disturbance in self._among_wanted(planned):
            # A failure is apt to run code of its own, where bad timing only runs the same code in another order.
            is_failure = disturbance.name in ("offline", "server_error", "denied_permission")
            rank = Rank.REPEAT if have_failed else Rank.VARIATION if is_failure else Rank.AWKWARD
            variant = variant_of(move, disturbance=disturbance, rank=rank)
            if not (move.is_row and variant.family in self._chart.families):
                self._chart.families[variant.family] = Family()
                self._chart.add(variant)

    def _among_wanted(self, planned: Iterable[Disturbance]) -> Iterator[Disturbance]:
        return (disturbance for disturbance in planned if disturbance.name in self._wanted)

    async def _disturb_start(self, move: Move) -> None:
        assert move.disturbance
        start = Start(disturbance=move.disturbance.name, before_main=move.disturbance.begin)
        self._begin_trail(start)
        self._sequels = faults.Sequels()
        with self._watching():
            self._note(await self._subject.restart(start, hurried=True))
        for step in move.disturbance.end:
            self._begin_action(None)
            await self._perform(step)

    async def _carry_out(self, move: Move) -> Effects | None:
        """Returns what came of the move's gesture, or None if the app refused that."""
        control = self.control_for(move)
        step = self._step_for(move, control)
        if move.disturbance:
            return await self._disturb(move, move.disturbance, step)
        assert step
        result = await self._act(move, step, control)
        if result and control and move.kind == "type":
            await self._submit(move, control)
        return result

    def _step_for(self, move: Move, control: Control | None) -> Step | None:
        """Without its target, which the app names."""
        if move.kind == LINK:
            return Step("open_link", variables.escape({"url": move.detail}))
        if not control:
            return PRESS_BACK if move.kind == BACK else None
        if move.kind == "type":
            # The keyboard's action may do what a button to avoid does.
            submit = {} if any(it.avoided for it in self.survey.controls) else {"submit": True}
            return Step("enter_text", {"input": variables.escape(move.detail), **submit})
        if move.kind in ("scroll", "leap"):
            left, top, width, height = control.entry.bounds or (0, 0, 0, 0)
            is_across = move.detail in ("left", "right")
            reach = LEAP if move.kind == "leap" else round((width if is_across else height) * 0.9)
            turn = {"wheel_x" if is_across else "wheel": -reach if move.detail in ("up", "left") else reach}
            return Step("hover", turn | {"coordinates": {"x": left + width // 2, "y": top + height // 2}})
        return Step(move.kind, {"direction": move.detail} if move.kind == "swipe" else {})

    async def _disturb(self, move: Move, disturbance: Disturbance, gesture: Step | None) -> Effects | None:
        """The chart learns nothing until the disturbance has ended, as no other move finds the app like that."""
        action = self._begin_action(self.control_for(move), disturbance.name)
        result: Effects | None = Effects()
        for step in disturbance.begin:
            result = await self._perform(step)
        if gesture and result:
            await self._survey()
            control = self.control_for(move)
            action.gesture = len(action.steps)
            result = (
                await self._perform(Step(disturbance.tool or gesture.tool, gesture.args), control) if control else None
            )
            if len(action.steps) == action.gesture:
                action.gesture = None
            for step in disturbance.then if result else ():
                await self._perform(step)
        for step in disturbance.end:
            await self._perform(step)
        await self._look(move, stays_on=action.screen if move.kind == STAY else None)
        await self._put_keyboard_away(move)
        return result

    async def _submit(self, move: Move, field: Control) -> None:
        """Taps the buttons that follow the field, or empties it again if it only narrows a list."""
        self._spoilt.add((move.code, move.name))
        if values.narrows(field):
            if move.detail and self.can(move):
                await self._act(None, Step("enter_text", {"input": ""}), self.control_for(move))
            return
        tapped: list[str] = []
        for _ in range(2):
            controls, at = self.survey.controls, self.control_for(move)
            if self.here != move.screen or at is None:
                return
            following = (*controls[controls.index(at) :], *controls[: controls.index(at)])
            if button := next((it for it in following if moves.submits(it) and it.entry.ref not in tapped), None):
                tapped.append(button.entry.ref)
                await self._act(None, TAP, button)

    async def fill_fields(self, but: tuple[str, str] | None = None) -> bool:
        """With values that suit them, where they are empty or hold an awkward one. Returns whether any was filled."""
        screen = self.here
        filled: set[tuple[str, str]] = set()
        while self.here == screen and len(filled) < MAX_FIELDS:
            name = next((it for it in self._controls if it != but and it not in filled and self._is_unfilled(it)), None)
            if name is None:
                break
            filled.add(name)
            self._spoilt.discard(name)
            field = self._controls[name]
            await self._act(None, Step("enter_text", {"input": values.suitable(field)}), field, hides_keyboard=False)
        await self._put_keyboard_away(None)
        return bool(filled)

    def _is_unfilled(self, name: tuple[str, str]) -> bool:
        field = self._controls[name]
        if field.keyboard is None or not field.is_usable or values.narrows(field):
            return False
        return values.is_empty(field) or name in self._spoilt

    async def _fill_form(self, move: Move, *, is_first: bool) -> None:
        """Makes each choice that the screen is known to offer, until a button that was never enabled is."""
        chart, screen, first = self._chart, self.here, len(self.trail.actions)
        locked = [name for name, control in self._controls.items() if not control.is_enabled]
        choices = {
            it.family: it
            for it in chart.moves.values()
            if (it.screen, it.kind, it.detail, it.disturbance, it.start) == (screen, "tap", None, None, None)
            and it.leads_to is not None
            and (it.leads_to == screen or chart.screens[it.leads_to].is_dialog)
            and not moves.LEAVES.search(it.name)
        }
        if is_first and not chart.locked_on(screen):
            return
        await self.fill_fields()
        for choice in list(choices.values())[:MAX_FIELDS]:
            is_unlocked = any(name in self._controls and self._controls[name].is_enabled for name in locked)
            if self.here != screen or is_unlocked:
                break
            control = self.control_for(choice)
            if control and not {"checked", "selected"}.intersection(control.entry.states):
                await self._act(move, TAP, control)
                await self._choose_in_dialog(move, screen)
        for earlier, later in itertools.pairwise(self.trail.actions[first:]):
            later.needs = earlier.id

    async def _choose_in_dialog(self, move: Move, page: int) -> None:
        """Two of its rows, as a range of dates needs, and then its last button."""
        for number in range(3):
            if self.here == page or not self.survey.screen.top:
                return
            taps = [it for it in self.survey.controls if it.taps and it.is_usable and it.keyboard is None]
            taps = [it for it in taps if not (it.entry.more or moves.LEAVES.search(it.entry.text or ""))]
            rows = [it for it in taps if it.is_row and it.entry.type != "TextButton"]
            buttons = [it for it in taps if it.entry.type == "TextButton"] or taps
            if number < min(2, len(rows)):
                await self._act(move, TAP, rows[min(len(rows) // 2 + number, len(rows) - 1)])
            elif buttons:
                await self._act(move, TAP, buttons[-1])
        if self.here != page and self.survey.screen.top:
            await self._act(move, PRESS_BACK, None)

    async def retrace(self, trail: Trail) -> None:
        await self.restart(trail.start)
        for action in trail.actions:
            self.trail.actions.append(structs.replace(action, screen=self.here, steps=[]))
            results = [await self._perform(step) for step in action.steps]
            await self._look(None, stays_on=self.here if action.stays else None)
            if not all(results):
                return

    async def linger(self, seconds: float) -> None:
        """For errors that come some time after the last action."""
        if not self.is_astray:
            with self._watching():
                self._note(await self._subject.aftermath(seconds))

    async def _act(
        self, move: Move | None, step: Step, control: Control | None, *, hides_keyboard: bool = True
    ) -> ActionResult | None:
        """One step as an action of its own, and then a look at the screen."""
        action = self._begin_action(control)
        result = await self._perform(step, control)
        if not action.steps:
            self.trail.actions.pop()
        await self._look(move if result else None, stays_on=action.screen if action.stays else None)
        if hides_keyboard:
            await self._put_keyboard_away(move)
        return result

    def _begin_action(self, control: Control | None, disturbance: str | None = None) -> Action:
        self._progress.last_action_id += 1
        name = next((name for name, it in self._controls.items() if it is control), None)
        needs = self._sightings[self.here].causes.get(name) if name else None
        if control and control.entry.more:
            # A list is scrolled on from where the last turn of the wheel has left it.
            visit = itertools.takewhile(lambda action: action.screen == self.here, reversed(self.trail.actions))
            needs = next((action.id for action in visit if action.uses("hover")), needs)
        action = Action(self.here, [], disturbance, id=self._progress.last_action_id, needs=needs, control=name)
        self.trail.actions.append(action)
        return action

    async def _put_keyboard_away(self, move: Move | None) -> None:
        """As a part of the action that has raised it: without that one, a back press would leave the page."""
        if self.survey.screen.keyboard:
            if not self.trail.actions:
                self._begin_action(None)
            await self._perform(PRESS_BACK)
            await self._look(move, stays_on=self.here)

    async def _perform(self, step: Step, control: Control | None = None) -> ActionResult | None:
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

    async def _survey(self) -> None:
        began = self._subject.now()
        with self._watching():
            self.survey = await self._subject.survey()
        self._controls = moves.named_controls(self.survey)
        self._progress.acting_seconds += self._subject.now() - began

    async def _look(self, last: Move | None, stays_on: int | None = None) -> None:
        await self._survey()
        await self._wait_while_loading()
        chart, survey, known = self._chart, self.survey, len(self._chart.screens)
        screen = chart.locate(survey, stays_on=stays_on)
        self._sequels.move_to(screen)
        self._open = [*(it for it in self._open if it[0] < survey.depth), (survey.depth, screen)]
        self._note_causes()
        seen_at = self._trail_number, len(self.trail.actions)
        if chart.learn(screen, survey, last, seen_at):
            self._is_news = True
        if screen != known:
            return
        self._is_news = True
        if not survey.controls or not all(control.is_stock for control in survey.controls):
            self._plan_screen_disturbances(seen_at)
        with self._watching():
            chart.screens[screen].findings, chart.screens[screen].picture = await self._subject.audit(screen)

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
            await self._survey()
        progress.longest_load = max(progress.longest_load, waited)

    def _note_causes(self) -> None:
        last, actions = self._sightings.get(self.here), self.trail.actions
        since = actions[last.trail_length :] or actions[-1:] if last else []
        cause = cause_among(since).id if since else None
        usable = (name for name, control in self._controls.items() if control.is_usable)
        causes = {name: last.causes.get(name, cause) if last else None for name in usable}
        self._sightings[self.here] = Sighting(len(actions), causes)

    def _plan_screen_disturbances(self, seen_at: tuple[int, int]) -> None:
        phone = self._subject.phone
        plain = Move(self.here, STAY, label="the screen", rank=Rank.VARIATION, seen_at=seen_at)
        for disturbance in self._among_wanted(disturbances.of_screen(phone)):
            self._chart.add(variant_of(plain, disturbance=disturbance))
        if fields := [name for name, it in self._controls.items() if it.keyboard is not None and it.is_usable]:
            for disturbance in self._among_wanted(disturbances.of_field(phone)):
                code, name = fields[0]
                tap = {"kind": "tap", "code": code, "name": name, "detail": moves.UNFILLED}
                self._chart.add(variant_of(plain, disturbance=disturbance, **tap))

    @contextlib.contextmanager
    def _watching(self) -> Iterator[None]:
        """Takes a hang or an exit for the fault that it is."""
        try:
            yield
        except MarionetteError as error:
            if not (found := faults.in_failure(error)):
                raise
            self._add(found)
            self.is_astray = True
            raise (Ended if "exit" in found else Hung)() from None

    def _note(self, effects: Effects, *, after_link: bool = False) -> list[Found]:
        for held in effects.held:
            self._progress.add_held(held.kind, held.target)
        project = self._subject.project
        errors = tuple(self._sequels.without(effects.errors, project))
        return self._add(faults.in_effects(Effects(errors=errors, logs=effects.logs), project, after_link=after_link))

    def _add(self, seen: dict[str, Fault]) -> list[Found]:
        """Returns those that are new."""
        added = []
        for identity, fault in seen.items():
            known = self._progress.found.get(identity)
            if known is None or self._is_better_way_to(known, fault):
                screen = self.trail.actions[-1].screen if self.trail.actions else 0
                found = Found(structs.replace(fault, screen=screen), copy.deepcopy(self.trail))
                self._progress.found[identity] = found
                added.append(found)
                self._is_news = self._is_news or known is None
        return added

    def _is_better_way_to(self, known: Found, fault: Fault) -> bool:
        """A fault that also comes by itself must not stay set aside, nor pass for one that we provoked."""
        if known.fault.ignored_because or fault.ignored_because:
            return not fault.ignored_because
        return bool(known.trail.direct(1).provocations) and not self.trail.provocations and not known.failed_replays


def _selector_of(control: Control) -> Json:
    entry = control.entry
    names = {"key": entry.key, "identifier": entry.identifier, "text": entry.text, "type": entry.type}
    name = next(name for name, value in names.items() if value)
    return {name: names[name]} | ({"within": entry.beside} if entry.beside else {})
