"""Fills fields in, makes the choices that a form asks for, and submits it."""

import itertools
import re

from marionette_mcp.explore import moves, values
from marionette_mcp.explore.chart import Chart
from marionette_mcp.explore.driver import PRESS_BACK, TAP, Driver
from marionette_mcp.explore.moves import Move, Rank
from marionette_mcp.protocol.messages import Control, Survey
from marionette_mcp.steps.step import Step

MAX_FIELDS = 30
_SAVES = re.compile(r"^(save|submit|done|ok|create|send|continue|(sign|log) ?(in|up))\b", re.IGNORECASE)


class Forms:
    def __init__(self, driver: Driver, chart: Chart) -> None:
        self._driver, self._chart = driver, chart

    async def submit(self, move: Move, field: Control) -> None:
        """Taps the button that saves the form, or those after the field. A field that narrows a list is emptied."""
        driver = self._driver
        driver.spoilt.add((move.code, move.name))
        if values.narrows(field):
            if move.detail and driver.here == move.screen and driver.control_for(move):
                await driver.act(None, Step("enter_text", {"input": ""}), driver.control_for(move))
            return
        tapped: list[str] = []
        for _ in range(2):
            controls, at = driver.survey.controls, driver.control_for(move)
            if driver.here != move.screen or at is None:
                return
            following = (*controls[controls.index(at) :], *controls[: controls.index(at)])
            savers = [driver.controls[name] for name in sorted(self._chart.savers) if name in driver.controls]
            likely = [it for it in following if _SAVES.search(it.entry.text or "")]
            buttons = (it for it in (*savers, *likely, *following) if moves.submits(it) and it.entry.ref not in tapped)
            if button := next(buttons, None):
                tapped.append(button.entry.ref)
                await driver.act(None, TAP, button)
                if button in savers:
                    return

    def note_tap(self, move: Move, control: Control, before: Survey, *, is_news: bool) -> None:
        """It may have saved a form, or made a choice in one."""
        has_closed = self._driver.survey.depth < before.depth
        has_fields = any(it.keyboard is not None and not values.narrows(it) for it in before.controls)
        is_way_back = moves.LEAVES.search(move.name)
        if has_closed and has_fields and moves.submits(control) and not is_way_back:
            self._chart.savers.add((move.code, move.name))
        if has_closed and before.screen.top and not is_way_back:
            self._chart.save_again(self._driver.here, Rank.EARLY)  # The next choice in that dialog would undo this one.
        elif self._driver.survey.depth == before.depth and not moves.submits(control):
            self._chart.save_again(self._driver.here, Rank.NEW if is_news else Rank.SOON)

    async def fill_fields(self, but: tuple[str, str] | None = None) -> bool:
        """With values that suit them, where they are empty or hold an awkward one. Returns whether any was filled."""
        driver = self._driver
        screen = driver.here
        filled: set[tuple[str, str]] = set()
        while driver.here == screen and len(filled) < MAX_FIELDS:
            name = next(
                (it for it in driver.controls if it != but and it not in filled and self._is_unfilled(it)), None
            )
            if name is None:
                break
            filled.add(name)
            driver.spoilt.discard(name)
            field = driver.controls[name]
            await driver.act(None, Step("enter_text", {"input": values.suitable(field)}), field, hides_keyboard=False)
        await driver.put_keyboard_away(None)
        return bool(filled)

    def _is_unfilled(self, name: tuple[str, str]) -> bool:
        field = self._driver.controls[name]
        if field.keyboard is None or not field.is_usable or values.narrows(field):
            return False
        return values.is_empty(field) or name in self._driver.spoilt

    async def unlock(self, move: Move, *, is_first: bool) -> None:
        """Makes each choice that the screen is known to offer, until a button that was never enabled is."""
        driver = self._driver
        chart, screen, first = self._chart, driver.here, len(driver.trail.actions)
        locked = [name for name, control in driver.controls.items() if not control.is_enabled]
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
            is_unlocked = any(name in driver.controls and driver.controls[name].is_enabled for name in locked)
            if driver.here != screen or is_unlocked:
                break
            control = driver.control_for(choice)
            if control and not {"checked", "selected"}.intersection(control.entry.states):
                await driver.act(move, TAP, control)
                await self._choose_in_dialog(move, screen)
        for earlier, later in itertools.pairwise(driver.trail.actions[first:]):
            later.needs = earlier.id

    async def _choose_in_dialog(self, move: Move, page: int) -> None:
        """Two of its rows, as a range of dates needs, and then its last button."""
        driver = self._driver
        for number in range(3):
            if driver.here == page or not driver.survey.screen.top:
                return
            taps = [it for it in driver.survey.controls if it.taps and it.is_usable and it.keyboard is None]
            taps = [it for it in taps if not (it.entry.more or moves.LEAVES.search(it.entry.text or ""))]
            rows = [it for it in taps if it.is_row and it.entry.type != "TextButton"]
            buttons = [it for it in taps if it.entry.type == "TextButton"] or taps
            if number < min(2, len(rows)):
                await driver.act(move, TAP, rows[min(len(rows) // 2 + number, len(rows) - 1)])
            elif buttons:
                await driver.act(move, TAP, buttons[-1])
        if driver.here != page and driver.survey.screen.top:
            await driver.act(move, PRESS_BACK, None)
