"""Carries moves out on one app, and enters in the chart what came of them."""

from marionette_mcp.explore import moves
from marionette_mcp.explore.disturbances import Disturbance
from marionette_mcp.explore.driver import PRESS_BACK, Driver
from marionette_mcp.explore.forms import Forms
from marionette_mcp.explore.moves import BACK, LINK, START, STAY, UNLOCK, Move, Rank, State
from marionette_mcp.explore.planning import Planner
from marionette_mcp.explore.progress import Progress
from marionette_mcp.explore.subject import Start
from marionette_mcp.protocol.messages import Control
from marionette_mcp.results import Effects
from marionette_mcp.steps.step import Step
from marionette_mcp.tools import variables

MAX_SCROLLS = 30


class Walker:
    def __init__(self, driver: Driver, progress: Progress, planner: Planner) -> None:
        self._driver, self._progress, self._chart, self._planner = driver, progress, progress.chart, planner
        self.forms = Forms(driver, progress.chart)

    def is_in_state_for(self, move: Move) -> bool:
        return move.start is None or self._chart.starts[move.start][0] == self._driver.trail.start

    def can(self, move: Move) -> bool:
        driver = self._driver
        if move.kind == START:
            return True
        if driver.is_astray or not self.is_in_state_for(move):
            return False
        if move.kind == LINK:
            return True
        return move.screen == driver.here and (
            move.kind in (BACK, STAY, UNLOCK) or driver.control_for(move) is not None
        )

    async def make(self, move: Move) -> None:
        """Raises `Hung` or `Ended`."""
        driver = self._driver
        is_first, was_due = not move.times, move.is_due
        if was_due and move.changes_display:
            await self._change_displays(move)
            return
        if self._needs_filled_fields(move):
            # Should that hang the app, or take the control away, the next try is made without it.
            move.misses += 1
            await self.forms.fill_fields(but=(move.code, move.name) if move.kind == "type" else None)
            if not self.can(move):
                return
            move.misses -= 1
        self._count(move)
        if move.kind == START:
            assert move.disturbance
            start = Start(disturbance=move.disturbance.name, before_main=move.disturbance.begin)
            await driver.start_disturbed(start, move.disturbance.end)
            return
        if move.kind == UNLOCK:
            await self.forms.unlock(move, is_first=is_first)
            return
        news, before, control = driver.news, driver.survey, driver.control_for(move)
        effects = await self._carry_out(move)
        if effects is None:
            move.misses += 1
            if move.disturbance:
                self._progress.disturbances[move.disturbance.name] -= 1
            if is_first and move.kind != BACK:
                move.state = State.REFUSED
            return
        if not is_first and move.leads_to != driver.here and move.kind != BACK:
            move.misses += 1
        move.leads_to = driver.here
        if move.kind in ("scroll", "leap") and was_due and not move.disturbance:
            self._scroll_on(move, is_news=driver.news > news)
        elif is_first:
            self._chart.note_outcome(move, is_news=driver.news > news)
        if is_first and not move.disturbance and move.kind not in (BACK, LINK):
            self._planner.for_gesture(move, effects, before, driver.survey)
            if control and move.kind == "tap" and not move.detail:
                self.forms.note_tap(move, control, before, is_news=driver.news > news)

    def _count(self, move: Move) -> None:
        move.state, move.times = State.DONE if move.state != State.ENDLESS else move.state, move.times + 1
        if move.disturbance:
            tally = self._progress.disturbances
            tally[move.disturbance.name] = tally.get(move.disturbance.name, 0) + 1

    async def _change_displays(self, first: Move) -> None:
        """All that are due on its screen, since going back to the usual one takes as long as each of them."""
        driver = self._driver
        due = [
            it for it in self._chart.moves.values() if it.screen == first.screen and it.is_due and it.changes_display
        ]
        for move in due:
            assert move.disturbance
            self._count(move)
            action = driver.begin_action(None, move.disturbance.name)
            for step in move.disturbance.begin:
                await driver.perform(step)
            for step in move.disturbance.end:
                if move is due[-1]:
                    await driver.perform(step)
                else:
                    action.steps.append(step)
        await driver.look(due[-1], stays_on=first.screen)
        await driver.put_keyboard_away(due[-1])

    def _needs_filled_fields(self, move: Move) -> bool:
        if move.kind == "type":
            return not move.misses
        is_plain_tap = move.kind == "tap" and move.detail != moves.UNFILLED and not move.misses
        control = self._driver.control_for(move)
        return (
            is_plain_tap
            and not (control and (control.is_lazy or moves.holds_value(control)))
            and not moves.LEAVES.search(move.name)
        )

    def _scroll_on(self, move: Move, *, is_news: bool) -> None:
        """A list is scrolled to its end, but the further pages of one that shows nothing new can wait."""
        family = self._chart.note_outcome(move, is_news=is_news)
        if not self._driver.control_for(move):
            return
        move.state = State.PENDING if move.times < MAX_SCROLLS else State.ENDLESS
        patience = 4 if move.kind == "leap" else 2
        move.rank = Rank.SOON if family.barren < patience else Rank.ALIKE

    async def _carry_out(self, move: Move) -> Effects | None:
        """Returns what came of the move's gesture, or None if the app refused that."""
        control = self._driver.control_for(move)
        step = self._step_for(move, control)
        if move.disturbance:
            return await self._disturb(move, move.disturbance, step)
        assert step
        result = await self._driver.act(move, step, control)
        if result and control and move.kind == "type":
            await self.forms.submit(move, control)
        return result

    def _step_for(self, move: Move, control: Control | None) -> Step | None:
        """Without its target, which the app names."""
        if move.kind == LINK:
            return Step("open_link", variables.escape({"url": move.detail}))
        if not control:
            return PRESS_BACK if move.kind == BACK else None
        return moves.step_for(move.kind, move.detail, control, self._driver.survey)

    async def _disturb(self, move: Move, disturbance: Disturbance, gesture: Step | None) -> Effects | None:
        """The chart learns nothing until the disturbance has ended, as no other move finds the app like that."""
        driver = self._driver
        action = driver.begin_action(driver.control_for(move), disturbance.name)
        result: Effects | None = Effects()
        for step in disturbance.begin:
            result = await driver.perform(step)
        if gesture and result:
            await driver.read()
            control = driver.control_for(move)
            action.gesture = len(action.steps)
            result = (
                await driver.perform(Step(disturbance.tool or gesture.tool, gesture.args), control) if control else None
            )
            if len(action.steps) == action.gesture:
                action.gesture = None
            for step in disturbance.then if result else ():
                await driver.perform(step)
        for step in disturbance.end:
            await driver.perform(step)
        await driver.look(move, stays_on=action.screen if move.kind == STAY else None)
        await driver.put_keyboard_away(move)
        return result
