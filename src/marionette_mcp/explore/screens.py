"""Telling the app's screens apart, and naming them."""

import textwrap
from collections.abc import Iterator

from msgspec import Struct

from marionette_mcp.explore.moves import without_numbers
from marionette_mcp.facts import Finding
from marionette_mcp.protocol.messages import Survey
from marionette_mcp.render.screens import on_top

# The least `likeness` of a survey to the screen that it is of.
SAME = 0.75


class KnownScreen(Struct):
    """Two screens are the same if the same code makes what is on them, whatever their data."""

    name: str
    route: str
    first_shape: frozenset[str]
    shape: frozenset[str]
    title: str | None
    widgets: tuple[str, ...]
    # Whether it lies over a page.
    is_dialog: bool
    # How many pages and dialogs were open when it was first seen.
    depth: int
    findings: tuple[Finding, ...] = ()
    picture: str | None = None
    # For a dialog, the number of the screen that it first lay over.
    below: int | None = None
    # How many steps have gone into its moves, but for those that found a new page.
    steps: int = 0

    @classmethod
    def of(cls, survey: Survey, others: list["KnownScreen"]) -> "KnownScreen":
        taken = {other.name for other in others}
        name = next(name for name in _names(survey, others) if name not in taken)
        shape, is_dialog = survey.shape, bool(survey.screen.top)
        return cls(name, route_of(survey), shape, shape, survey.title, survey.widgets, is_dialog, survey.depth)

    def likeness(self, survey: Survey) -> float:
        """From 0 to 2."""
        if self.route != route_of(survey):
            return 0
        if not (survey.shape and self.shape):
            return float(survey.shape == self.shape)
        known = len(survey.shape & self.shape) / len(survey.shape)
        kept = len(survey.shape & self.first_shape) / max(1, len(self.first_shape))
        has_only_lost_or_gained = 1 in (known, kept)
        return (known + kept) / 2 + (1 if has_only_lost_or_gained else 0)


def _short(text: str) -> str:
    return textwrap.shorten(text.partition(" · ")[0], 40, placeholder="…")


def route_of(survey: Survey) -> str:
    return f"{without_numbers(survey.pattern or '')} {survey.screen.top}"


def _names(survey: Survey, others: list[KnownScreen]) -> Iterator[str]:
    """The plainest first: the page and its dialog, and then with what sets it apart from its namesakes."""
    title = _short(survey.title) if survey.title else None
    parts = [survey.page or title or next(iter(survey.widgets), "Screen")]
    if survey.screen.top:
        parts.append(on_top(survey.screen.top))
    name = " · ".join(parts)
    yield name
    tabs = [it.entry.text for it in survey.controls if "selected" in it.entry.states and it.entry.text]
    if tabs and not survey.screen.top:
        parts.append(_short(tabs[-1]))
        yield " · ".join(parts)
    namesakes = [other for other in others if other.name.startswith(name)]
    if title and title not in parts and all(other.title != survey.title for other in namesakes):
        yield f"{name} · {title}"
    yield from (f"{name} · {own}" for own in survey.widgets if all(own not in other.widgets for other in namesakes))
    for control in survey.controls:
        if control.entry.text and all(control.code not in other.shape for other in namesakes):
            yield f"{name} · {_short(control.entry.text)}"
    yield from (f"{name} #{number}" for number in range(2, len(others) + 3))
