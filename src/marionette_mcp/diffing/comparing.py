"""What differs between the two apps at a step, which of that repeats, and which is noise."""

import collections
import difflib
import re
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from msgspec import Struct, structs

from marionette_mcp.diffing import pixels
from marionette_mcp.diffing.observations import Line, Observation
from marionette_mcp.diffing.pixels import Cells


class Pair(NamedTuple):
    """The two apps after the same step."""

    before: Observation
    after: Observation

    @property
    def has_failed(self) -> bool:
        return bool(self.before.failure or self.after.failure)


class Gap(Struct, frozen=True):
    """The lines that only one of the apps has, and the pixels that those do not explain."""

    before: tuple[Line, ...] = ()
    after: tuple[Line, ...] = ()
    cells: Cells = frozenset()
    # The colour that has given way to another, and that other.
    colours: tuple[str, str] | None = None

    def __bool__(self) -> bool:
        return bool(self.before or self.after or self.cells)


def gap_of(pair: Pair) -> Gap:
    before, after = pair
    gone, new = _unshared(before.events + before.stored, after.events + after.stored)
    if (before.failure and before.failure[0]) != (after.failure and after.failure[0]):
        gone.insert(0, _outcome(before))
        new.insert(0, _outcome(after))
    if before.screen is None or after.screen is None:
        return Gap(tuple(gone), tuple(new))
    old_shown, new_shown = before.shown(), after.shown()
    matcher = difflib.SequenceMatcher(None, [it for it, _ in old_shown], [it for it, _ in new_shown], autojunk=False)
    hunks = [(old_shown[a:b], new_shown[c:d]) for kind, a, b, c, d in matcher.get_opcodes() if kind != "equal"]
    removed, added = [it for hunk in hunks for it in hunk[0]], [it for hunk in hunks for it in hunk[1]]
    cells: Cells = frozenset()
    # A line more or less moves all that follows it, which is not worth telling.
    if len(removed) == len(added) and (cells := pixels.differing(before.picture, after.picture)):
        cells -= pixels.widened(pixels.under(box for _, box in removed + added if box), 1)
        focused = pixels.under(it.bounds for it in after.screen.entries if it.bounds and "focused" in it.states)
        if len({x for x, _ in cells & focused}) <= 2:  # It is a cursor, which blinks.
            cells -= focused
    return Gap((*(it for it, _ in removed), *gone), (*(it for it, _ in added), *new), cells)


def gaps_along(pairs: Iterable[Pair]) -> Iterator[Gap]:
    """What differed on a page still shows round a dialog, as pixels alone. That is no further difference."""
    page: Pair | None = None
    for pair in pairs:
        gap = gap_of(pair)
        if not (pair.after.screen and pair.after.screen.top):
            page = pair
        elif page and gap.cells:
            beneath = pixels.differing(page.before.picture, page.after.picture)
            gap = structs.replace(gap, cells=gap.cells - pixels.widened(beneath))
        yield gap


def _outcome(observation: Observation) -> Line:
    return Line("step", f"fails: {observation.failure[0]}" if observation.failure else "is done")


def _unshared(before: Sequence[Line], after: Sequence[Line]) -> tuple[list[Line], list[Line]]:
    """How often an error is logged depends on the number of frames, so errors are not counted."""
    old, new = (
        collections.Counter(lines) | collections.Counter({line: 1 << 30 for line in lines if line.kind == "error"})
        for lines in (before, after)
    )
    return list(old - new), list(new - old)


def repeated(trials: Sequence[Pair]) -> Gap:
    """What differs in each of several runs to one step, and is the same in all runs of the same code."""
    gaps, (first, *others) = [gap_of(pair) for pair in trials], trials
    before = tuple(line for line in gaps[0].before if all(line in gap.before for gap in gaps))
    after = tuple(line for line in gaps[0].after if all(line in gap.after for gap in gaps))
    cells = frozenset.intersection(*(gap.cells for gap in gaps))
    for pair in others:
        for one, other in zip(first, pair, strict=True):
            cells = cells and cells - pixels.widened(pixels.differing(one.picture, other.picture))
    if cells and first.before.picture and first.after.picture:
        return Gap(before, after, cells, pixels.recolouring(first.before.picture, first.after.picture, cells))
    return Gap(before, after)


def noise_in(trials: Sequence[Pair]) -> list[str]:
    """What differed in the first run to a step, and did not repeat."""
    first, real = gap_of(trials[0]), repeated(trials)
    lines = [line for line in first.after if line not in real.after] or [
        line for line in first.before if line not in real.before
    ]
    moving = [f"pixels on {trials[0].after.place}"] if first.cells and not real.cells else []
    return [*(f"{line.kind} {line.text}" for line in lines), *moving]


def likeness(text: str) -> str:
    """Equal for texts that differ only in their numbers and ids."""
    return re.sub(r"[0-9a-f-]{8,}|\d+(?:[.,]\d+)*", "0", text)


class Novelty:
    """Tells each difference once. A total that stays wrong as it grows is one difference."""

    def __init__(self, *, by_place: bool = False) -> None:
        """`by_place` is for what may yet be noise, which must not hide its like on another screen."""
        self._seen: set[object] = set()
        self._by_place = by_place

    def copy(self) -> "Novelty":
        other = Novelty(by_place=self._by_place)
        other._seen = set(self._seen)
        return other

    def take(self, gap: Gap, place: str) -> Gap:
        """The part of `gap` that is new, which from now on is not."""
        placed = ("step", "screen") if self._by_place else ("step",)

        def names(lines: Iterable[Line], side: str) -> dict[Line, object]:
            return {line: (side, likeness(line.text), place if line.kind in placed else line.kind) for line in lines}

        before, after = names(gap.before, "before"), names(gap.after, "after")
        new = {line for line, name in (*before.items(), *after.items()) if name not in self._seen}
        old_shown, new_shown = ([line for line in lines if line.kind == "screen"] for lines in (gap.before, gap.after))
        edits = {}
        if len(old_shown) == len(new_shown):
            edits = {both: _edit(*both) for both in zip(old_shown, new_shown, strict=True)}
        for both, edit in edits.items():
            is_new = not new.isdisjoint(both) and edit not in self._seen
            new = new.union(both) if is_new else new.difference(both)
        picture = gap.colours or place
        has_new_pixels = bool(gap.cells) and picture not in self._seen
        self._seen.update(before.values(), after.values(), edits.values(), [picture] if gap.cells else [])
        lines = tuple(line for line in before if line in new), tuple(line for line in after if line in new)
        return Gap(*lines, gap.cells, gap.colours) if has_new_pixels else Gap(*lines)


def _edit(old: Line, new: Line) -> tuple[tuple[str, ...], ...]:
    """The words that differ, after the word that leads up to them. It is the same wherever the app shows that text."""
    one, other = (re.findall(r"[\w.]+|[^\w\s]", line.text) for line in (old, new))
    hunks = [it for it in difflib.SequenceMatcher(None, one, other, autojunk=False).get_opcodes() if it[0] != "equal"]
    return tuple((*one[max(0, a - 1) : b], "→", *other[c:d]) for _, a, b, c, d in hunks)
