"""From a survey of the screen to what a walk can do there."""

import collections
import re
from collections.abc import Iterator

from marionette_mcp.diffing.walk import Option
from marionette_mcp.explore import moves, values
from marionette_mcp.explore.screens import route_of
from marionette_mcp.protocol.messages import Control, Survey
from marionette_mcp.steps.step import Step

# Of the controls that one place in the code makes, so many are tried on a screen. Those of a menu all differ.
MOST_ALIKE = 8


def _source(control: Control) -> tuple[str, int] | None:
    found = re.match(r"([^:<]+)[^:]*:(\d+):", control.code)
    return (found[1], int(found[2])) if found else None


def files_on(survey: Survey) -> set[str]:
    """The names of the files that make what is on screen."""
    return {re.split("[:<]", code)[0] for code in survey.shape}


def _typing(field: Control, number: int) -> Step:
    """Fields that would get the same text get different ones, so that it shows if the app mixes them up."""
    text = values.suitable(field)
    return Step("enter_text", {"ref": field.entry.ref, "input": f"{text} {number}" if " " in text else text})


def fillings(survey: Survey) -> list[Step]:
    fields = [it for it in survey.controls if it.is_usable and it.keyboard is not None]
    return [_typing(it, at) for at, it in enumerate(fields, 1) if values.is_empty(it) and not values.narrows(it)]


def options_in(survey: Survey) -> list[Option]:
    page = route_of(survey)
    controls = [it for it in survey.controls if it.is_usable]
    totals, seen = collections.Counter(it.code for it in controls), collections.Counter[str]()
    options = []
    for control in controls:
        seen[control.code] += 1
        number = seen[control.code]
        # The rows of a long list, or the days of a calendar, are more of the same.
        if number <= (MOST_ALIKE if totals[control.code] <= MOST_ALIKE else 2):
            for name, step, (cost, uses) in _gestures(control, survey):
                key = f"{page}|{control.code}|{number}|{name}"
                submits = step.tool == "tap" and not cost and not control.is_row
                cost += min(number - 1, 3)
                options.append(Option(key, step, _source(control), control.entry.text or "", cost, submits, uses))
    options.append(Option(f"{page}|back", Step("press_back_button"), cost=2, most_uses=1))
    options += [
        Option(f"link {it}", Step("open_link", {"url": it}), label=it, cost=3, most_uses=1) for it in survey.links
    ]
    return options


def _gestures(control: Control, survey: Survey) -> Iterator[tuple[str, Step, tuple[float, int]]]:
    """Those that `explore` makes, but for its leaps and awkward texts. Each has a name, and its `_worth`."""
    for kind, detail, _ in moves.kinds_for(control, is_in_dialog=bool(survey.screen.top)):
        step = moves.step_for(kind, detail, control, survey)
        if kind == "type":
            yield kind, step.with_args(**_typing(control, 9).args), _worth(control, kind, detail)
            return
        if kind != "leap":
            aimed = step if "coordinates" in step.args else step.with_args(ref=control.entry.ref)
            yield f"{kind} {detail}", aimed, _worth(control, kind, detail)


def _worth(control: Control, kind: str, detail: str | None) -> tuple[float, int]:
    """A gesture's cost, and how often it is worth making."""
    if kind == "tap":
        return 3 if moves.LEAVES.search(control.entry.text or "") else 0, 2
    if kind == "scroll":
        return (1, 4) if detail == "down" else (2, 2)
    if kind == "swipe":
        return 1 if control.slides or control.refreshes else 3, 1
    return 2, 1
