"""Where two pictures differ, as cells of a coarse grid, which are easy to intersect and to leave out."""

import collections
import functools
import io
from collections.abc import Iterable

from PIL import Image, ImageChops

CELL = 8
# Of 255 in a channel. Both pictures are drawn on one machine, so this can be strict.
FAINTEST = 3

Cells = frozenset[tuple[int, int]]
# Left, top, width and height.
Box = tuple[int, int, int, int]


def _opened(first: bytes, second: bytes) -> tuple[Image.Image, Image.Image]:
    one, other = (Image.open(io.BytesIO(png)).convert("RGB") for png in (first, second))
    return one.crop((0, 0, *other.size)), other


def _changed(one: Image.Image, other: Image.Image) -> Image.Image:
    gaps = ImageChops.difference(one, other).split()
    return functools.reduce(ImageChops.lighter, gaps).point(lambda gap: 255 * (gap > FAINTEST))


@functools.lru_cache(maxsize=64)
def differing(first: bytes | None, second: bytes | None) -> Cells:
    if not first or not second or first == second:
        return frozenset()
    coarse = _changed(*_opened(first, second)).reduce(CELL)
    return frozenset((at % coarse.width, at // coarse.width) for at, value in enumerate(coarse.tobytes()) if value)


def widened(cells: Iterable[tuple[int, int]], by: int = 2) -> Cells:
    steps = range(-by, by + 1)
    return frozenset((x + right, y + down) for x, y in cells for right in steps for down in steps)


def under(boxes: Iterable[Box]) -> Cells:
    return frozenset(
        (x, y)
        for left, top, width, height in boxes
        for x in range(max(0, left) // CELL, min(left + width, 8000) // CELL + 1)
        for y in range(max(0, top) // CELL, min(top + height, 8000) // CELL + 1)
    )


def box_of(cells: Cells) -> Box:
    columns, rows = {x for x, _ in cells}, {y for _, y in cells}
    left, top = min(columns) * CELL, min(rows) * CELL
    return left, top, (max(columns) + 1) * CELL - left, (max(rows) + 1) * CELL - top


def recolouring(first: bytes, second: bytes, cells: Cells) -> tuple[str, str] | None:
    """The colour that has given way to another in `cells`, and that other. None if things have rather moved."""
    one, other = _opened(first, second)
    pairs = collections.Counter[tuple[bytes, bytes]]()
    for x, y in sorted(cells)[:: len(cells) // 400 + 1]:
        old, new = (it.crop((x * CELL, y * CELL, (x + 1) * CELL, (y + 1) * CELL)).tobytes() for it in (one, other))
        colours = ((old[at : at + 3], new[at : at + 3]) for at in range(0, len(old), 3))
        pairs.update(pair for pair in colours if pair[0] != pair[1])
    for (old, new), number in pairs.most_common(1):
        if number * 8 >= pairs.total() and pairs[new, old] * 4 < number:
            return f"#{old.hex()}", f"#{new.hex()}"
    return None
