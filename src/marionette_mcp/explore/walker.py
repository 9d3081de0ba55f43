"""Carries moves out, and keeps track of where the app is and of what has broken."""

import itertools
import time

from msgspec import Struct, structs

from marionette_mcp.errors import MarionetteError
from marionette_mcp.explore import faults, values
from marionette_mcp.explore.chart import BACK, LEAVES, Chart, Move, Step, name_of
from marionette_mcp.explore.subject import Subject
from marionette_mcp.protocol.messages import Survey, Thing
from marionette_mcp.results import Effects, Fault, Refused
from marionette_mcp.text import Json
from marionette_mcp.tools import variables

# A lazy list lays out every row that it jumps over, so a longer leap might pass for a hang.
MOST_SCROLLS, LONGEST_LEAP = 30, 6000


class Found(Struct):
    fault: Fault
    # From the app's start.
    steps: list[Step]


class Progress(Struct):
    """All that one call leaves to the next."""

    chart: Chart
    found: dict[str, Found] = {}
    actions: int = 0
    acting_seconds: float = 0
    held_back: int = 0


class Broken(Exception):
    """The app hangs, or has exited."""


class Walker:
    def __init__(self, subject: Subject, progress: Progress) -> None:
        self._subject, self._progress, self._chart = subject, progress, progress.chart
        self.here = 0
        self.survey: Survey
        # The fields that hold an awkward value of ours, by their code and name.
        self._spoilt: set[tuple[str, str]] = set()

    @property
    def trail(self) -> list[Step]:
        return self._chart.runs[-1]

    async def begin(self, started: Effects) -> None:
        """The app is where exploring starts."""
        self._chart.runs.append([])
        self._spoilt.clear()
        self._note(started)
        await self._look(None)

    def thing_for(self, move: Move) -> Thing | None:
        """Its control, if that can be used now. Any row will do for a way that is known."""
        usable = [
            thing
            for thing in self.survey.things
            if thing.code == move.code and not (thing.avoided or {"disabled", "blocked"} & set(thing.entry.states))
        ]
        if move.kind == "scroll":
            usable = [thing for thing in usable if move.detail in thing.entry.more]
        named = (thing for thing in usable if name_of(thing) == move.name)
        return next(named, usable[0] if usable and usable[0].is_row and move.state == "done" else None)

    def can(self, move: Move) -> bool:
        return move.kind == "link" or (move.screen == self.here and (move.kind == BACK or bool(self.thing_for(move))))

    async def make(self, move: Move) -> None:
        """Raises `Broken`."""
        is_new, thing = move.state == "pending", self.thing_for(move)
        if move.kind == "tap" and thing and not thing.is_row and not LEAVES.search(move.name):
            await self.fill_fields()
            thing = self.thing_for(move)
        move.state, move.times = "done" if is_new else move.state, move.times + 1
        if move.kind in (BACK, "link"):
            is_done = await self._step(
                move, *(("open_link", {"url": move.detail}) if move.detail else ("press_back_button", {}))
            )
        else:
            is_done = bool(thing and await self._use(move, thing))
        if not is_done:
            move.misses += 1
            move.state = "refused" if is_new and move.kind != BACK else move.state
            return
        move.misses += not is_new and move.leads_to != self.here
        move.leads_to = self.here
        if is_new and move.kind == "scroll" and self.thing_for(move) and move.times < MOST_SCROLLS:
            move.state, move.rank = "pending", 1 if move.times < 6 else 4

    async def _use(self, move: Move, thing: Thing) -> bool:
        entry = thing.entry
        if move.kind == "type":
            return await self._type(move, thing)
        if move.kind != "scroll":
            return await self._step(move, move.kind, {"direction": move.detail} if move.detail else {}, thing)
        left, top, width, height = entry.bounds or (0, 0, 0, 0)
        is_across = move.detail in ("left", "right")
        # Page by page at first, and then in leaps to the end.
        reach = min(LONGEST_LEAP, (width if is_across else height) * 0.9 * 8 ** max(0, self._scrolled() - 1))
        turn = {"wheel_x" if is_across else "wheel": round(reach) * (-1 if move.detail in ("up", "left") else 1)}
        return await self._step(move, "hover", turn | {"coordinates": {"x": left + width // 2, "y": top + height // 2}})

    def _scrolled(self) -> int:
        """How many of the latest steps on this screen have turned the wheel."""
        on_screen = itertools.takewhile(lambda step: step.screen == self.here, reversed(self.trail))
        return min(6, sum(step.tool == "hover" for step in on_screen))

    async def _type(self, move: Move, field: Thing) -> bool:
        """Then submits it: by the keyboard, and by the buttons that follow it."""
        await self.fill_fields(but=field)
        may_submit = not any(thing.avoided for thing in self.survey.things)
        field = self.thing_for(move) or field
        if not await self._step(move, "enter_text", {"input": move.detail, "submit": may_submit}, field):
            return False
        self._spoilt.add((move.code, move.name))
        for number in range(0 if values.narrows(field) else 2):
            things, at = self.survey.things, self.thing_for(move)
            if self.here != move.screen or at is None:
                break
            buttons = [thing for thing in (*things[things.index(at) :], *things[: things.index(at)]) if _submits(thing)]
            if buttons[number:]:
                await self._step(None, "tap", {}, buttons[number])
        if values.narrows(field) and self.here == move.screen and (at := self.thing_for(move)) and move.detail:
            await self._step(None, "enter_text", {"input": ""}, at)
        return True

    async def fill_fields(self, but: Thing | None = None) -> bool:
        """With values that suit them, where they are empty or hold an awkward one. Returns whether any was."""
        screen, filled = self.here, {(but.code, name_of(but))} if but else set()
        while self.here == screen:
            fields = (t for t in self.survey.things if t.keyboard is not None and (t.code, name_of(t)) not in filled)
            field = next((field for field in fields if self._wants_filling(field)), None)
            if field is None or len(filled) > 30:
                break
            filled.add((field.code, name_of(field)))
            self._spoilt.discard((field.code, name_of(field)))
            await self._step(None, "enter_text", {"input": values.suitable(field)}, field)
        return len(filled) > bool(but)

    def _wants_filling(self, field: Thing) -> bool:
        is_open = not (field.avoided or "disabled" in field.entry.states or values.narrows(field))
        return is_open and (values.is_empty(field) or (field.code, name_of(field)) in self._spoilt)

    async def retrace(self, steps: list[Step]) -> None:
        for step in steps:
            if not await self._step(None, step.tool, variables.expand(step.args, {})):
                break

    async def _step(self, move: Move | None, tool: str, args: Json, thing: Thing | None = None) -> bool:
        """Whether it was done."""
        began, screen = time.monotonic(), self.here
        step = Step(tool, variables.escape({name: value for name, value in args.items() if value is not False}), screen)
        step.hides_keyboard = tool == "press_back_button" and self.survey.screen.keyboard
        aim = {"ref": thing.entry.ref} if thing else {}
        patience = {} if tool in ("press_back_button", "open_link") else {"timeout": 0.5}
        try:
            result = await self._subject.act(tool, args | aim | patience)
            step.args = variables.escape(result.selector or {}) | step.args
            self.trail.append(step)
            self._note(result, after_link=tool == "open_link")
        except Refused as refused:
            self._note(refused.effects, after_link=tool == "open_link")
            await self._look(None)
            return False
        except MarionetteError as error:
            # No reply has come to say how a flow should name the target.
            step.args = variables.escape(_selector_of(thing) if thing else {}) | step.args
            self.trail.append(step)
            raise self._broken(error) from None
        self._progress.actions += 1
        self._progress.acting_seconds += time.monotonic() - began
        await self._look(
            move, stays_on=screen if "wheel" in args or (tool == "enter_text" and not args.get("submit")) else None
        )
        if self.survey.screen.keyboard and not step.hides_keyboard:
            await self._step(move, "press_back_button", {})
        return True

    async def _look(self, last: Move | None, stays_on: int | None = None) -> None:
        chart, known, began = self._chart, len(self._chart.places), time.monotonic()
        try:
            self.survey = await self._subject.survey()
            self._progress.acting_seconds += time.monotonic() - began
            self.here = chart.locate(self.survey, stays_on=stays_on)
            chart.learn(self.here, self.survey, last)
            if self.here == known:
                chart.places[known].findings, chart.places[known].picture = await self._subject.look_at(known)
        except MarionetteError as error:
            raise self._broken(error) from None

    def _broken(self, error: MarionetteError) -> Exception:
        if fault := faults.in_failure(error):
            self._add(fault)
            return Broken(fault.kind)
        return error

    def _note(self, effects: Effects, *, after_link: bool = False) -> None:
        self._progress.held_back += len(effects.held)
        for fault in faults.in_effects(effects, after_link=after_link):
            self._add(fault)

    def _add(self, fault: Fault) -> None:
        known = self._progress.found.get(name := faults.identity(fault))
        if known is None or (known.fault.excuse and not fault.excuse):
            screen = self.trail[-1].screen if self.trail else 0
            self._progress.found[name] = Found(structs.replace(fault, screen=screen), list(self.trail))


def _submits(thing: Thing) -> bool:
    entry = thing.entry
    is_button = thing.taps and thing.keyboard is None and not (entry.more or thing.slides or thing.is_row)
    is_off = thing.avoided or {"disabled", "blocked", "checked", "unchecked", "selected"} & set(entry.states)
    return is_button and not is_off and not LEAVES.search(entry.text or "")


def _selector_of(thing: Thing) -> Json:
    entry = thing.entry
    names = {"key": entry.key, "identifier": entry.identifier, "text": entry.text, "type": entry.type}
    name = next(name for name, value in names.items() if value)
    return {name: names[name]} | ({"within": entry.beside} if entry.beside else {})
