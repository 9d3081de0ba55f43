"""Entries, screens and their differences."""

import itertools
import re
from collections.abc import Iterator

from marionette_mcp.facts import Changes, Entry, Screen, describe
from marionette_mcp.text import bare, count, cut, one_line, quote

# Clients cut or file away longer replies.
MOST_CHARACTERS = 40_000
_NUMBERED = re.compile(r'e(\d+) (Type: \w+), text: "([1-9]?[0-9])"')
_QUOTED = "image text label tooltip hint value range reads hidden key identifier error".split()
_SHOWS_STATE = re.compile(
    r"check(?!out|list|room)|radio_|toggle|favorite|heart|bookmark|expand_|_o(n|ff)$"
    r"|^(done|star|error|warning|lock|cancel|push_pin|verified|thumb)(_|$)",
    re.I,
)


def short(text: str) -> str:
    """The app's text inside a sentence of ours."""
    return quote(cut(text, 80))


def at(point: tuple[float, float] | None) -> str:
    assert point
    return f"({int(point[0] + 0.5)}, {int(point[1] + 0.5)})"


def brief(entry: Entry | None) -> str:
    """An entry inside a sentence."""
    assert entry
    name = next((name for name in (entry.text, entry.key, entry.identifier) if name is not None), None)
    shown = short(name) if name is not None else entry.icon and f"(icon {entry.icon})"
    return " ".join(filter(None, [entry.ref, one_line(entry.type), shown]))


def on_top(name: str) -> str:
    """A page, a dialog or a sheet. A build that does not know who wrote a widget may know only its barrier."""
    return "a modal barrier" if name == "ModalBarrier" else one_line(name)


def held(value: str | None, hidden: int | None) -> str:
    """What a field holds."""
    return short(value or "") if hidden is None else count(hidden, "hidden character")


@describe.register
def line(entry: Entry, *, bounds: bool = False) -> str:
    parts = [f"Type: {one_line(entry.type)}"]
    if icon := entry.icon or next((name for name in entry.icons if _SHOWS_STATE.search(name)), None):
        parts.append(f"icon: {icon}")
    for name in _QUOTED:
        if (value := getattr(entry, name)) is not None:
            parts.append(
                f"value: {count(value, 'hidden character')}" if name == "hidden" else f"{name}: {quote(value)}"
            )
    parts += entry.states
    if entry.takes:
        parts.append(f"takes {' and '.join(entry.takes)}")
    if entry.more:
        parts.append(f"scrolls further {' and '.join(entry.more)}")
    if entry.beside is not None:
        parts.append(f"beside {quote(entry.beside)}")
    if bounds and entry.bounds:
        parts.append("at {},{} {}×{}".format(*entry.bounds))
    return f"{entry.ref} {', '.join(parts)}".lstrip()


@describe.register
def listing(screen: Screen, *, bounds: bool = False, most: int = MOST_CHARACTERS, folds: bool = False) -> str:
    sizes = " and ".join(f"{width}×{height}" for width, height in screen.sizes)
    parts = [screen.route and bare(screen.route), sizes, screen.top and f"{on_top(screen.top)} on top"]
    parts += ["keyboard up"] * screen.keyboard
    lines, size = [f"Screen {', '.join(filter(None, parts))}".rstrip()], 0
    for entry in screen.entries:
        if size > most:
            break
        lines.append(line(entry, bounds=bounds))
        size += len(lines[-1])
    if left := screen.cut + len(screen.entries) - len(lines) + 1:
        lines.append(f"… and {left} more. Narrow the listing with within or query.")
    elif not screen.entries:
        lines.append("Nothing to list." if screen.sizes else "The app has not drawn anything yet.")
    return "\n".join(_folded(lines) if folds else lines)


def _folded(lines: list[str]) -> Iterator[str]:
    """Days of a calendar and the like: a week or more of lines in which only the ref and a number count up."""

    def run_of(place: int, text: str) -> object:
        found = _NUMBERED.fullmatch(text)
        return (int(found[1]) - place, found[2], int(found[3]) - place) if found else place

    for _, pairs in itertools.groupby(enumerate(lines), lambda pair: run_of(*pair)):
        run = [text for _, text in pairs]
        first, last = _NUMBERED.fullmatch(run[0]), _NUMBERED.fullmatch(run[-1])
        if first and last and len(run) >= 7:
            run = [f'e{first[1]} to e{last[1]} {first[2]}, text: "{first[3]}" to "{last[3]}"']
        yield from run


def differences(changes: Changes) -> list[str]:
    """`-` has left the screen, `+` has come onto it, and `~` is the new state of what stayed."""
    lines = [f"- {line(Entry(ref=e.ref, type=e.type, text=e.text, key=e.key))}" for e in changes.removed]
    lines += [f"{'+' if entry.new else '~'} {line(entry)}" for entry in changes.entries]
    if changes.keyboard:
        return [*lines, f"The keyboard is {changes.keyboard}."]
    return [*lines, "Things moved, and the listing is the same."] if changes.moved else lines
