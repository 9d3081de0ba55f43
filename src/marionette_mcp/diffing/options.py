"""From a survey of the screen to what a walk can do there."""

import collections
import re
from collections.abc import Iterator

from marionette_mcp.diffing.walk import Option
from marionette_mcp.explore import values
from marionette_mcp.protocol.messages import Control, Survey
from marionette_mcp.steps.step import Step

# Of the controls that one place in the code makes, so many are tried on a screen. Those of a menu all differ.
MOST_ALIKE = 8
_UNDOES = re.compile(
    r"^(back|close|cancel|dismiss|no|clear|reset)\b|(log|sign) ?(out|off)|delete|remove", re.IGNORECASE
)


def _usable(survey: Survey) -> list[Control]:
    return [it for it in survey.controls if not (it.avoided or {"disabled", "blocked"}.intersection(it.entry.states))]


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
    fields = [it for it in _usable(survey) if it.keyboard is not None]
    return [_typing(it, at) for at, it in enumerate(fields, 1) if values.is_empty(it) and not values.narrows(it)]


def options_in(survey: Survey) -> list[Option]:
    page = f"{re.sub(r'[0-9]+', '0', survey.pattern or '')} {survey.screen.top}"
    controls = _usable(survey)
    totals, seen = collections.Counter(it.code for it in controls), collections.Counter[str]()
    options = []
    for control in controls:
        seen[control.code] += 1
        number = seen[control.code]
        # The rows of a long list, or the days of a calendar, are more of the same.
        if number <= (MOST_ALIKE if totals[control.code] <= MOST_ALIKE else 2):
            for step, cost, uses in _gestures(control, may_submit=not any(it.avoided for it in survey.controls)):
                key = f"{page}|{control.code}|{number}|{step.tool}|{step.args.get('direction')}"
                submits = step.tool == "tap" and not cost and not control.is_row
                cost += min(number - 1, 3)
                options.append(Option(key, step, _source(control), control.entry.text or "", cost, submits, uses))
    options.append(Option(f"{page}|back", Step("press_back_button"), cost=2, most_uses=1))
    options += [
        Option(f"link {it}", Step("open_link", {"url": it}), label=it, cost=3, most_uses=1) for it in survey.links
    ]
    return options


def _gestures(control: Control, *, may_submit: bool) -> Iterator[tuple[Step, float, int]]:
    """Each with its cost, and how often it is worth making."""
    entry, aim = control.entry, {"ref": control.entry.ref}
    if entry.more:
        left, top, width, height = entry.bounds or (0, 0, 0, 0)
        middle = {"coordinates": {"x": left + width // 2, "y": top + height // 2}}
        if "down" in entry.more:
            yield Step("hover", {**middle, "wheel": int(height * 0.9)}), 1, 4
        elif "right" in entry.more:
            yield Step("hover", {**middle, "wheel_x": int(width * 0.9)}), 2, 2
    elif control.keyboard is not None:
        yield _typing(control, 9).with_args(submit=may_submit), 2, 1
    elif control.slides:
        yield Step("swipe", {**aim, "direction": "right"}), 1, 1
    else:
        if control.taps:
            yield Step("tap", aim), 3 if _UNDOES.search(entry.text or "") else 0, 2
        for gesture in entry.takes:
            if gesture in ("long_press", "double_tap", "secondary_tap"):
                yield Step(gesture, aim), 2, 1
            elif gesture == "drag":
                yield Step("swipe", {**aim, "direction": "left"}), 3, 1
