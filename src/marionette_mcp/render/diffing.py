"""What `diff` found, in about 20 lines. It ends with the changed lines that never ran."""

import os

from marionette_mcp.facts import describe
from marionette_mcp.render.coverage import changed_lines
from marionette_mcp.results import Delta, Diff, Difference
from marionette_mcp.text import bare, count, cut, one_line

MOST_DIFFERENCES, MOST_LINES = 4, 12
TITLES = {
    "step": "The step",
    "error": "Errors",
    "screen": "On screen",
    "request": "Requests",
    "left": "Left the app",
    "stored": "Stored",
    "pixels": "Pixels",
}


def headline(result: Diff) -> str:
    changed, ref = result.changed, bare(result.ref)
    way = count(len(result.flows), "flow") if result.flows else "a walk"
    extent = f"in {count(result.steps, 'step')} of {way}, on {count(result.screens, 'screen')}"
    if result.differences:
        return f"{count(len(result.differences), 'difference')} from {ref}, {extent}."
    if changed.total and not changed.ran:
        return f"The change is untested: none of its lines ran. Nothing else differs from {ref}, {extent}."
    return f"No difference from {ref} {extent}{', but that is only a part of the check.' if result.is_partial else '.'}"


def where(difference: Difference) -> str:
    step = f"after step {len(difference.steps)}, {difference.steps[-1]}" if difference.steps else "at the start"
    source = f" of {one_line(os.path.basename(difference.source))}" if difference.source else ""
    return f"On {difference.place}, {step}{source}"


def _some(lines: tuple[str, ...], most: int) -> str:
    more = f" (+{len(lines) - most} more)" if len(lines) > most else ""
    return "; ".join(cut(line, 200) for line in lines[:most]) + more if lines else "nothing"


def delta(it: Delta, difference: Difference, most: int = 3) -> str:
    if it.kind == "pixels":
        area = "within {},{} {}×{}".format(*difference.area or (0, 0, 0, 0))
        return f"Pixels: {it.before[0]} → {it.after[0]}, {area}" if it.before else f"Pixels differ {area}"
    return f"{TITLES[it.kind]}: {_some(it.before, most)} → {_some(it.after, most)}"


def caveats(result: Diff) -> list[str]:
    """What was left out, and what was not compared."""
    lines = [f"{one_line(os.path.basename(it)) or 'The walk'}: {cut(why, 600)}" for it, why in result.stopped.items()]
    if result.noise:
        lines.append(f"Left out as noise, since it differs between runs of the same code: {_some(result.noise, 2)}.")
    if result.unchecked:
        lines.append(f"It could not be checked whether {count(result.unchecked, 'further suspect')} would repeat.")
    if result.untried:
        lines.append(f"The walk left {count(result.untried, 'action')} untried. Raise seconds, or give a flow.")
    if result.other_changes:
        lines.append(f"Also changed, with no lines to count: {_some(tuple(map(one_line, result.other_changes)), 3)}.")
    return lines


@describe.register
def _diff(result: Diff) -> str:
    lines, shown = [headline(result)], result.differences[:MOST_DIFFERENCES]
    for number, difference in enumerate(shown, 1):
        causes = f" Likely from {', '.join(difference.causes)}." if difference.causes else ""
        lines.append(f"{number}. {where(difference)}.{causes}")
        lines += [f"   {delta(it, difference)}" for it in difference.deltas[: MOST_LINES // len(shown) - 1]]
    if rest := len(result.differences) - len(shown):
        lines.append(f"… and {rest} more.")
    if shown:
        lines.append(f"{result.path} has report.html, and for each difference-N.yaml and both pictures.")
    return "\n".join([*lines, *caveats(result), *changed_lines(result.changed, 4)])
