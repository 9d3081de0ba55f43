"""Enters in the chart the disturbances that a start, a screen or a gesture calls for."""

from collections.abc import Iterable, Iterator

from marionette_mcp.explore import disturbances, moves
from marionette_mcp.explore.chart import Chart, Family, variant_of
from marionette_mcp.explore.disturbances import Disturbance
from marionette_mcp.explore.moves import START, STAY, Move, Rank
from marionette_mcp.explore.subject import Subject
from marionette_mcp.protocol.messages import Control, Survey
from marionette_mcp.results import Effects


class Planner:
    def __init__(self, subject: Subject, chart: Chart, wanted: frozenset[str]) -> None:
        """`wanted` has the names of the disturbances to try."""
        self._subject, self._chart, self._wanted = subject, chart, wanted

    def for_start(self, started: Effects) -> None:
        for disturbance in self._among_wanted(disturbances.of_start(self._subject.phone, started)):
            self._chart.add(Move(0, START, label="the start", disturbance=disturbance, rank=Rank.VARIATION))

    def for_screen(self, screen: int, controls: dict[tuple[str, str], Control], seen_at: tuple[int, int]) -> None:
        phone = self._subject.phone
        plain = Move(screen, STAY, label="the screen", rank=Rank.VARIATION, seen_at=seen_at)
        for disturbance in self._among_wanted(disturbances.of_screen(phone)):
            self._chart.add(variant_of(plain, disturbance=disturbance))
        if fields := [name for name, it in controls.items() if it.keyboard is not None and it.is_usable]:
            for disturbance in self._among_wanted(disturbances.of_field(phone)):
                code, name = fields[0]
                tap = {"kind": "tap", "code": code, "name": name, "detail": moves.UNFILLED}
                self._chart.add(variant_of(plain, disturbance=disturbance, **tap))

    def for_gesture(self, move: Move, effects: Effects, before: Survey, after: Survey) -> None:
        """Once for each family of rows."""
        if move.is_stock or move.start is not None or move.rank == Rank.AWKWARD or move.detail == moves.UNFILLED:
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
