"""What has been found, as a result."""

import itertools
from collections.abc import Iterator
from pathlib import Path

from msgspec import structs

from marionette_mcp.explore.chart import Chart
from marionette_mcp.explore.moves import BACK, UNLOCK, Move, State
from marionette_mcp.explore.progress import Found, Progress
from marionette_mcp.explore.steering import CALLBACK_LINES
from marionette_mcp.results import Exploration, Fault, HeldOutput, SeenScreen, UnreachedCode
from marionette_mcp.steps.step import Step
from marionette_mcp.text import cut, quote

MAX_UNREACHED_CODE = 10
_NOT_STARTED = "It found no control at all. The app may not start without what failed it below: stub that."
_UNTRIED = (State.AVOIDED, State.DISABLED, State.REFUSED, State.LOST, State.ALIKE, State.ENDLESS)


def of(progress: Progress, path: Path, avoid: list[str], *, allows_writes: bool, flows: int = 0) -> Exploration:
    chart = progress.chart
    pending = len(chart.due()) + flows - progress.flows_followed
    untried = _untried(chart)
    unreached = {
        **{str(state): [_label(move, chart) for move in untried if move.state == state] for state in _UNTRIED},
        "over_limit": [quote(chart.screens[number].name) for number in sorted(chart.over_limit)],
        "unmatched": [quote(name) for name in avoid if name not in chart.matched],
    }
    faults = tuple(map(_fault, progress.found.values()))
    held = tuple(
        HeldOutput(kind=kind, target=target, times=times)
        for kind, targets in progress.held.items()
        for target, times in targets.items()
    )
    barriers = [*untried, *(move for move in chart.moves.values() if move.is_due and not move.times)]
    has_controls = any(move.code for move in chart.moves.values())
    is_unstarted = not has_controls and any(fault.ignored_because in ("plugin", "held_back") for fault in faults)
    gaps = sorted(_gaps(progress), key=lambda gap: -gap.lines)[:MAX_UNREACHED_CODE]
    return Exploration(
        faults=faults,
        screens=tuple(_screen(number, chart) for number in range(len(chart.screens))),
        actions=progress.actions,
        acting_seconds=progress.acting_seconds,
        pending=pending,
        stopped=_NOT_STARTED if is_unstarted else None if chart.screens else "It did not get to the first screen.",
        unreached={why: tuple(dict.fromkeys(names)) for why, names in unreached.items() if names},
        held_back=None if allows_writes else sum(output.times for output in held),
        held=held,
        disturbances={name: times for name, times in progress.disturbances.items() if times},
        lines_run=sum(sum(lines.values()) for lines in progress.lines.values()),
        lines=sum(map(len, progress.lines.values())),
        unreached_code=tuple(_explained(gap, barriers, faults) for gap in gaps),
        path=path,
    )


def _untried(chart: Chart) -> list[Move]:
    """Without the controls that were used in the same way on another screen."""

    def use(move: Move) -> object:
        return move.use if move.code else move.key

    used = {use(move) for move in chart.moves.values() if move.state == State.DONE or move.is_due}
    enabled = {(move.code, move.name) for move in chart.moves.values() if move.state != State.DISABLED}
    return [
        move
        for move in chart.moves.values()
        if move.state in _UNTRIED
        and move.kind not in (BACK, UNLOCK)
        and (move.disturbance or move.state == State.ENDLESS or use(move) not in used)
        and not (move.state == State.DISABLED and (move.code, move.name) in enabled)
    ]


def _label(move: Move, chart: Chart) -> str:
    label = move.label if move.source or move.code else f"{move.label} on {quote(chart.screens[move.screen].name)}"
    return f"{label} ({move.disturbance.name})" if move.disturbance else label


def _screen(number: int, chart: Chart) -> SeenScreen:
    screen = chart.screens[number]
    leads_to: dict[int, str] = {}
    for move in chart.moves.values():
        if move.screen == number and move.leads_to is not None and move.leads_to != number:
            leads_to.setdefault(move.leads_to, _label(move, chart) if move.disturbance else move.label)
    return SeenScreen(name=screen.name, picture=screen.picture, findings=screen.findings, leads_to=leads_to)


def _fault(found: Found) -> Fault:
    """Until a replay has told which disturbances a fault needs, only one that was in force counts."""
    trail = found.direct if found.fault.awaits_replay else found.trail
    provoked_by = (found.trail if found.fault.reproduced else found.direct).provocations
    steps = tuple(map(_step, [*trail.start.before_main, *trail.steps]))
    return structs.replace(found.fault, steps=steps, provoked_by=provoked_by, after_steps=trail.start.depth)


def _step(step: Step) -> str:
    return f"{step.tool} {', '.join(f'{name}: {cut(quote(value), 40)}' for name, value in step.args.items())}".strip()


def _gaps(progress: Progress) -> Iterator[UnreachedCode]:
    for file, lines in progress.lines.items():
        barred_by = None if any(lines.values()) else "unused"
        for has_run, group in itertools.groupby(sorted(lines), key=lines.__getitem__):
            if not has_run:
                gap = list(group)
                yield UnreachedCode(file=file, first=gap[0], last=gap[-1], lines=len(gap), barred_by=barred_by)


def _explained(gap: UnreachedCode, barriers: list[Move], faults: tuple[Fault, ...]) -> UnreachedCode:
    """By an error that was thrown, or a control that was not used, in the lines just before it."""

    def is_just_before(place: str | None) -> bool:
        file, _, line = (place or "").rpartition(":")
        return file == gap.file and gap.first - CALLBACK_LINES < int(line) <= gap.first

    for fault in faults:
        if fault.ignored_because in (None, "held_back", "plugin") and any(map(is_just_before, fault.frames)):
            return structs.replace(gap, barred_by=fault.ignored_because or "fault")
    for move in barriers:
        if is_just_before(move.source) and not move.disturbance:
            return structs.replace(gap, barred_by=str(move.state), control=move.label)
    return gap
