"""Favours the moves that run new code."""

from marionette_mcp.explore.moves import Move, Rank, State
from marionette_mcp.explore.progress import Progress
from marionette_mcp.explore.subject import Subject

# A control's callback usually stands within so many lines of where the control is made.
CALLBACK_LINES = 8
MAX_TIMES = 5


class Steering:
    def __init__(self, subject: Subject, progress: Progress, interval: int) -> None:
        """Once in `interval` actions, the app is asked which lines have run in the files of the controls used."""
        self._subject, self._progress, self._interval = subject, progress, interval
        self._uncredited: list[Move] = []
        self._measured_at = 0
        self._measured_whole_at: int | None = None

    async def credit(self, move: Move) -> None:
        """The move has just been made."""
        if move.code:
            self._uncredited.append(move)
        if self._uncredited and self._progress.actions - self._measured_at >= self._interval:
            files = {file for move in self._uncredited for file, _ in _beside(move)}
            await self._take(files if self._progress.lines and files else None)

    async def measure(self) -> None:
        """Of all files, which takes as long as several actions."""
        if self._measured_whole_at != self._progress.actions:
            await self._take(None)

    async def _take(self, files: set[str] | None) -> None:
        """Takes in the lines that have run, and credits the moves since the last time with those that are new."""
        progress = self._progress
        new = progress.add_lines(await self._subject.lines(files))
        self._measured_whole_at = None if files else progress.actions
        self._measured_at = progress.actions
        moves, self._uncredited = self._uncredited, []
        is_one_family = len({move.family for move in moves}) == 1
        for move in moves if new else []:
            if not (is_one_family or new.intersection(_beside(move))):
                continue
            if family := progress.chart.families.get(move.family):
                family.barren = 0
            # A switch has a second position, and a counter a limit.
            is_repeatable = move.kind == "tap" and move.leads_to == move.screen and not move.disturbance
            if is_repeatable and move.state == State.DONE and move.times < MAX_TIMES and move.start is None:
                move.state, move.rank = State.AGAIN, Rank.VARIATION

    def promise(self, move: Move) -> float:
        """By how many ranks a move comes forward, because code that has never run stands beside its control."""
        if move.disturbance or move.kind == "type":
            return 0
        lines = self._progress.lines
        return 0.75 if any(lines.get(file, {}).get(line) is False for file, line in _beside(move)) else 0


def _beside(move: Move) -> list[tuple[str, int]]:
    file, _, line = (move.source or "").rpartition(":")
    return [(file, int(line) + offset) for offset in range(CALLBACK_LINES)] if file else []
