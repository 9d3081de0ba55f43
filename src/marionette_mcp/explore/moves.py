"""What can be done with each control, and how soon each of those things is due."""

import enum
import functools
import itertools
import re
from collections.abc import Iterator

from msgspec import Struct

from marionette_mcp.explore import values
from marionette_mcp.explore.disturbances import Disturbance
from marionette_mcp.protocol.messages import Control, Survey
from marionette_mcp.steps.step import Step
from marionette_mcp.tools import variables

# Buttons that are apt to take away what else the screen offers. This only orders the moves, and rules none out.
LEAVES = re.compile(r"^(back|close|cancel|dismiss|no|clear|reset)\b|(log|sign) ?(out|off)|delete|remove", re.IGNORECASE)
# Another language gives every control another name, so that all that is known of the app is lost.
_LANGUAGE = re.compile("language|locale", re.IGNORECASE)
# The kinds of move that need no control: a back press, a link, a disturbance of a screen, and one of the app's start.
BACK, LINK, STAY, START = "back", "link", "stay", "start"
# The kind of move that fills in a whole form, toggles and pickers too, so as to enable one of its buttons.
UNLOCK = "unlock"
# The `detail` of a tap for which the screen's fields are not filled first.
UNFILLED = "unfilled"
# In logical pixels. A lazy list lays out every row that it jumps over, so a longer leap might pass for a hang.
LEAP = 6000


class Rank(enum.IntEnum):
    """A move of a later rank is made first only if it is much nearer."""

    FIRST = -3
    FIRST_ROW = -2
    EARLY = -1
    NEW = 0
    SOON = 1
    GESTURE = 2
    VARIATION = 3
    AWKWARD = 4
    REPEAT = 5
    ALIKE = 7


class State(enum.StrEnum):
    PENDING = "pending"
    # It ran new code and stayed on its screen, so it is worth making once more.
    AGAIN = "again"
    DONE = "done"
    AVOIDED = "avoided"
    DISABLED = "disabled"
    REFUSED = "refused"
    LOST = "lost"
    # Left out: a row after many like it that did nothing new, and a list that was scrolled and did not end.
    ALIKE = "alike"
    ENDLESS = "endless"


class Move(Struct, dict=True):
    """Something to do on a screen. Its `kind` is a gesture's tool, `type`, `scroll`, `leap`, or one of those above."""

    screen: int
    kind: str
    code: str = ""
    # What tells its control from others of that code, how a reply calls the control, and where the app makes it.
    name: str = ""
    label: str = ""
    source: str | None = None
    # The text to type, the direction to scroll in, or the link.
    detail: str | None = None
    disturbance: Disturbance | None = None
    # For a branch from a step of a flow, the number of the start whose state it is to be made in.
    start: int | None = None
    rank: Rank = Rank.NEW
    # Its control differs from others only in its data, or is none of the app's writing.
    is_row: bool = False
    is_stock: bool = False
    # The move on the same screen that brought its control out, and the trail and the action at which it was first seen.
    revealed_by: str | None = None
    seen_at: tuple[int, int] = (0, 0)
    state: State = State.PENDING
    # How often it was made, how often the way to it failed, and how often it did not lead where it had before.
    times: int = 0
    attempts: int = 0
    misses: int = 0
    leads_to: int | None = None

    @functools.cached_property
    def family(self) -> str:
        """Equal for the same move on each of the controls that one piece of code makes."""
        disturbance = self.disturbance.name if self.disturbance else None
        return f"{self.screen}|{self.kind}|{self.code}|{self.detail}|{disturbance}|{self.start}"

    @functools.cached_property
    def key(self) -> str:
        return f"{self.family}|{self.name}"

    @functools.cached_property
    def use(self) -> tuple[str | None, ...]:
        """Equal for the same use of the same control on any screen."""
        return self.kind, self.code, self.name, self.detail, self.disturbance.name if self.disturbance else None

    @property
    def changes_display(self) -> bool:
        return self.kind == STAY and self.disturbance is not None and self.disturbance.is_of_display

    def give_up(self) -> None:
        is_half_scrolled = self.times and self.kind in ("scroll", "leap")
        self.state = State.DONE if self.state == State.AGAIN else State.ENDLESS if is_half_scrolled else State.LOST

    @property
    def is_due(self) -> bool:
        return self.state in (State.PENDING, State.AGAIN)


def without_numbers(text: str) -> str:
    return re.sub(r"\d+", "0", text)


def _name_of(control: Control) -> str:
    """Numbers tell rows apart. Anywhere else they only count something."""
    entry = control.entry
    if control.keyboard is not None or entry.more or control.refreshes:
        return entry.key or (entry.text or "" if control.is_row else "")
    name = " ".join(filter(None, [entry.text or entry.key or entry.icon, entry.beside if control.is_row else None]))
    return name if control.is_row else without_numbers(name)


def named_controls(survey: Survey) -> dict[tuple[str, str], Control]:
    """By their code and name, in reading order. Those that look the same are numbered."""
    named: dict[tuple[str, str], Control] = {}
    for control in survey.controls:
        name = plain = _name_of(control)
        twins = 1
        while (control.code, name) in named:
            twins += 1
            name = f"{plain} #{twins}"
        named[control.code, name] = control
    return named


def submits(control: Control) -> bool:
    """Whether it may be the button that takes what is in the screen's fields."""
    entry = control.entry
    is_button = control.taps and control.keyboard is None and not (entry.more or control.slides or control.refreshes)
    is_choice = {"checked", "unchecked", "selected"}.intersection(entry.states)
    is_button = is_button and entry.type != "SnackBar"
    return is_button and control.is_usable and not (control.is_lazy or is_choice or LEAVES.search(entry.text or ""))


def holds_value(control: Control) -> bool:
    """A toggle or a drop-down, which seldom leads to a further screen."""
    entry = control.entry
    return entry.value is not None or bool({"checked", "unchecked"}.intersection(entry.states))


def _rank_of_tap(control: Control, *, is_in_dialog: bool) -> Rank:
    entry = control.entry
    if _LANGUAGE.search(f"{entry.text} {entry.beside} {entry.key}"):
        return Rank.ALIKE
    if "selected" in entry.states or LEAVES.search(entry.text or ""):
        return Rank.GESTURE
    if holds_value(control):
        return Rank.SOON
    # Bars lead to an app's main pages.
    return Rank.EARLY if control.is_fixed and not (control.is_stock or is_in_dialog) else Rank.NEW


def kinds_for(control: Control, *, is_in_dialog: bool) -> Iterator[tuple[str, str | None, Rank]]:
    """What can be done with a control, each with its detail and its rank."""
    entry = control.entry
    if control.refreshes:
        yield "swipe", "down", Rank.SOON
    if entry.more:
        for way in entry.more:
            if not control.is_stock and (way in ("down", "right") or len(entry.more) == 1):
                yield "scroll", way, Rank.SOON
                yield "leap", way, Rank.GESTURE
    elif control.keyboard is not None:
        yield "type", values.suitable(control), Rank.SOON if values.narrows(control) else Rank.VARIATION
        if not control.is_stock:
            ranks = itertools.chain([Rank.GESTURE, Rank.VARIATION], itertools.repeat(Rank.AWKWARD))
            yield from (("type", text, rank) for text, rank in zip(values.awkward(control), ranks, strict=False))
    elif control.slides:
        yield from (("swipe", way, Rank.GESTURE) for way in ("left", "right"))
    elif not control.refreshes:
        if control.taps:
            yield "tap", None, _rank_of_tap(control, is_in_dialog=is_in_dialog)
        for kind in entry.takes:
            if kind in ("long_press", "double_tap", "secondary_tap"):
                yield kind, None, Rank.SOON
        if "drag" in entry.takes and entry.type != "SnackBar":
            yield from (("swipe", way, Rank.GESTURE) for way in ("left", "right"))


def step_for(kind: str, detail: str | None, control: Control, survey: Survey) -> Step:
    """The step for one of a control's `kinds_for`. It lacks its target, unless that is a point."""
    if kind == "type":
        # The keyboard's action may do what a button to avoid does.
        submit = {} if any(it.avoided for it in survey.controls) else {"submit": True}
        return Step("enter_text", {"input": variables.escape(detail), **submit})
    if kind in ("scroll", "leap"):
        left, top, width, height = control.entry.bounds or (0, 0, 0, 0)
        is_across = detail in ("left", "right")
        reach = LEAP if kind == "leap" else round((width if is_across else height) * 0.9)
        turn = {"wheel_x" if is_across else "wheel": -reach if detail in ("up", "left") else reach}
        return Step("hover", turn | {"coordinates": {"x": left + width // 2, "y": top + height // 2}})
    return Step(kind, {"direction": detail} if kind == "swipe" else {})
