"""What `explore` found."""

import collections
from collections.abc import Sequence
from pathlib import Path

from marionette_mcp.facts import describe
from marionette_mcp.results import Exploration, Fault, HeldOutput, UnreachedCode
from marionette_mcp.text import count, cut, one_line, quote

MAX_FAULTS, MAX_NAMES = 20, 5
IGNORED_BECAUSE = {
    "held_back": "Came of a write that was held back",
    "plugin": "Came of a plugin that is not simulated",
    "network": "A picture or a font could not be fetched",
    "link": "Came of opening a route by its link alone",
    "logged": "Caught and logged by the app",
}
UNREACHED = {
    "avoided": "Avoided",
    "disabled": "Never enabled",
    "refused": "Could not be used",
    "lost": "Seen, but not found again",
    "alike": "Left out, after many like them did nothing new",
    "endless": "Not scrolled to the end",
    "over_limit": "Screens with more than can be charted",
    "unmatched": "Names in avoid that matched nothing",
}
# What could have been tried, unlike a control that is disabled or is to be avoided.
_MISSED = ("refused", "lost", "alike", "endless", "over_limit")
PROVOCATIONS = {
    "small_phone": "a small phone",
    "large_text": "large text",
    "landscape": "landscape",
    "keyboard": "the keyboard",
    "background": "going to the background",
    "offline": "being offline",
    "server_error": "a server that answers 500",
    "slow_server": "a slow server",
    "back_during_request": "a back press during a request",
    "double_tap": "a double tap",
    "denied_permission": "a denied permission",
    "link": "opening a route by its link",
}
_BARRIERS = {
    "unused": "no line of this file ran",
    "fault": "a fault comes just before",
    "held_back": "a held write comes just before",
    "plugin": "a plugin that is not simulated comes just before",
    "avoided": "{} is avoided",
    "disabled": "{} was never enabled",
    "refused": "{} could not be used",
    "lost": "{} was not found again",
    "alike": "{} was left out",
    "endless": "{} was not scrolled to the end",
    "pending": "{} is yet to be tried",
}


@describe.register
def fault_line(fault: Fault, longest: int = 200) -> str:
    place = f" ({one_line(fault.file)}:{fault.line})" if fault.file else ""
    return f"{fault.kind.capitalize()}: {quote(cut(fault.message, longest))}{place}"


@describe.register
def _unreached_code(gap: UnreachedCode) -> str:
    span = f"{gap.first}-{gap.last}" if gap.last > gap.first else gap.first
    why = f": {_BARRIERS[gap.barred_by].format(gap.control)}" if gap.barred_by else ""
    return one_line(f"{gap.file}:{span} ({count(gap.lines, 'line')}{why})")


@describe.register
def _held_output(held: HeldOutput) -> str:
    return f"{held.kind} {quote(cut(held.target, 100))}" + (f" ×{held.times}" if held.times > 1 else "")


def proof(fault: Fault) -> str:
    """How it came about, and whether it came again."""
    cause = ""
    if fault.provoked_by:
        cause = f"Provoked by {' and '.join(PROVOCATIONS[name] for name in fault.provoked_by)}. "
    if fault.flow:
        steps = count(fault.after_steps + len(fault.steps), "step")
        return f"{cause}Reproduced in {steps} by {Path(fault.flow).name}"
    if fault.reproduced is False:
        replay = "Not reproduced: it did not come again in a replay"
    else:
        replay = "Not replayed yet" if fault.awaits_replay else "Not replayed"
    return f"{cause}{replay}. The last steps: {'; '.join(fault.steps[-3:]) or 'none'}"


def caller_of(fault: Fault, result: Exploration) -> str:
    """The frame that tells it from other faults that are thrown at the same line."""
    twins = [it for it in result.faults if it is not fault and (it.file, it.line) == (fault.file, fault.line)]
    own = (frame for frame in fault.frames[1:] if not all(frame in twin.frames for twin in twins))
    return f", called from {one_line(frame)}" if (frame := next(own, None)) else ""


def headline(result: Exploration) -> str:
    faults = sum(not fault.ignored_because for fault in result.faults)
    found = count(faults, "fault") if faults else "No fault"
    return f"{found} in {count(result.actions, 'action')} on {count(len(result.screens), 'screen')}."


def outlook(result: Exploration) -> str:
    if result.stopped:
        return f"Stopped early. {result.stopped}"
    left = [f"{count(result.pending, 'action')} left to try"] if result.pending else []
    if unproved := sum(fault.awaits_replay for fault in result.faults):
        left.append(f"{count(unproved, 'fault')} to replay")
    if left:
        return f"The time ran out with {' and '.join(left)}. Call explore again to go on."
    if missed := sum(len(result.unreached.get(why, ())) for why in _MISSED):
        return f"It can go no further, and has left {count(missed, 'thing')} untried, as listed below."
    return "Nothing that it saw is left to try."


def coverage(result: Exploration) -> str:
    share = result.lines_run * 100 // result.lines
    return f"Ran {result.lines_run} of the app's {count(result.lines, 'line')} ({share}%)."


def disturbances(result: Exploration) -> str:
    return f"Disturbances: {', '.join(f'{times} × {name}' for name, times in sorted(result.disturbances.items()))}"


def _some(names: Sequence[object], limit: int = MAX_NAMES) -> str:
    more = f" and {len(names) - limit} more" if len(names) > limit else ""
    return one_line(", ".join(map(str, names[:limit]))) + more


@describe.register
def _exploration(result: Exploration) -> str:
    faults = [fault for fault in result.faults if not fault.ignored_because]
    lines = [f"{headline(result)} {outlook(result)}"]
    for number, fault in enumerate(faults[:MAX_FAULTS], 1):
        screen = f"On {quote(result.screens[fault.screen].name)}" if result.screens else "At the start"
        lines += [f"{number}. {fault}", f"   {screen}{caller_of(fault, result)}. {proof(fault)}."]
    if len(faults) > MAX_FAULTS:
        lines.append(f"The reports have {len(faults) - MAX_FAULTS} more.")
    for reason, words in IGNORED_BECAUSE.items():
        if apart := [fault_line(fault, 80) for fault in result.faults if fault.ignored_because == reason]:
            lines.append(f"{words}, and not counted: {_some(apart, 2)}")
    lines.append(f"Screens: {_some([quote(screen.name) for screen in result.screens], 20)}")
    if result.lines:
        gaps = ", ".join(map(str, result.unreached_code[:3]))
        lines.append(coverage(result) + (f" The largest parts not reached: {gaps}" if gaps else ""))
    if result.disturbances:
        lines.append(disturbances(result))
    findings = {(found.kind, found.source, found.column) for screen in result.screens for found in screen.findings}
    if kinds := collections.Counter(kind for kind, *_ in findings):
        lines.append(f"Audit: {', '.join(f'{number} × {kind}' for kind, number in sorted(kinds.items()))}")
    lines += [f"{UNREACHED[why]}: {_some(names)}" for why, names in result.unreached.items()]
    if result.held_back:
        lines.append(
            f"{count(result.held_back, 'write')} held back: {_some(result.held, 10)}. "
            "To see what lies behind a request, stub it."
        )
    return "\n".join([*lines, *map(str, result.notes), f"Flows, report.html and junit.xml are in {result.path}."])
