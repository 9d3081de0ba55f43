"""Enters in the chart the disturbances that a start, a screen or a gesture calls for."""

import re
from collections.abc import Iterable, Iterator

from marionette_mcp.explore import disturbances, moves, values
from marionette_mcp.explore.chart import Chart, Family, variant_of
from marionette_mcp.explore.disturbances import Disturbance
from marionette_mcp.explore.moves import START, STAY, Move, Rank, State
from marionette_mcp.explore.subject import Subject
from marionette_mcp.protocol.messages import Survey
from marionette_mcp.results import Effects

# A screen that has gained widgets from so many places in the code is laid out on the other displays again.
MORE_TO_LAY_OUT = 3


class Planner:
    def __init__(self, subject: Subject, chart: Chart, wanted: frozenset[str]) -> None:
        """`wanted` has the names of the disturbances to try."""
        self._subject, self._chart, self._wanted = subject, chart, wanted

    def for_start(self, started: Effects) -> None:
        for disturbance in self._among_wanted(disturbances.of_start(self._subject.phone, started)):
            self._chart.add(Move(0, START, label="the start", disturbance=disturbance, rank=Rank.VARIATION))

    def for_screen(self, screen: int, survey: Survey, seen_at: tuple[int, int], *, is_new: bool) -> None:
        """Call it at each look. The displays are changed again once the screen has more to lay out, such as rows."""
        if survey.controls and all(control.is_stock for control in survey.controls):
            return
        chart, phone = self._chart, self._subject.phone
        # Flutter lays a menu out, and makes it scroll.
        unseen = set() if re.search("Menu|Dropdown", survey.screen.top or "") else survey.shape - chart.laid_out
        is_urgent = len(unseen) >= (1 if is_new else MORE_TO_LAY_OUT)
        plain = Move(screen, STAY, label="the screen", rank=Rank.AWKWARD, seen_at=seen_at)
        for disturbance in self._among_wanted(disturbances.of_screen(phone)) if is_new or is_urgent else ():
            move = chart.add(variant_of(plain, disturbance=disturbance))
            if is_urgent and move.changes_display:
                # Overflows are the commonest fault, and what is on the screen now may be hard to get back.
                move.state, move.rank, move.seen_at = State.PENDING, Rank.FIRST, seen_at
                chart.laid_out |= unseen
        if not is_new:
            return
        fields = [name for name, it in moves.named_controls(survey).items() if it.keyboard is not None and it.is_usable]
        for disturbance in self._among_wanted(disturbances.of_field(phone)) if fields else ():
            code, name = fields[0]
            tap = {"kind": "tap", "code": code, "name": name, "detail": moves.UNFILLED, "rank": Rank.SOON}
            chart.add(variant_of(plain, disturbance=disturbance, **tap))

    def for_gesture(self, move: Move, effects: Effects, before: Survey, after: Survey) -> None:
        """Once for each family of rows."""
        is_awkward = move.kind == "type" and values.is_awkward(move.detail)
        if move.is_stock or move.start is not None or is_awkward or move.detail == moves.UNFILLED:
            return
        has_effect = bool(effects.requests or effects.calls or effects.held) or move.leads_to != move.screen
        # The second tap lands on whatever the first has brought up.
        risks_avoided = any(control.avoided for control in (*before.controls, *after.controls))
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
