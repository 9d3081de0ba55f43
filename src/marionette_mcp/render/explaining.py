"""The replies of the tools that only look."""

from marionette_mcp.facts import Finding, describe
from marionette_mcp.render import phone
from marionette_mcp.render.actions import aimed_at
from marionette_mcp.render.effects import caused
from marionette_mcp.render.screens import MOST_CHARACTERS, brief, line, listing, short
from marionette_mcp.results import Actions, Audit, Inspection, Listing, SavedFlow, SavedState, Screenshots
from marionette_mcp.text import bare, count, cut, one_line, quote

MOST_FINDINGS = 60


@describe.register
def _listing(result: Listing) -> str:
    most = MOST_CHARACTERS * max(1, result.limit // 200)
    return "\n".join([listing(result.screen, bounds=result.with_bounds, most=most), *caused(result)])


@describe.register
def _screenshots(result: Screenshots) -> str:
    lines = []
    for image in result.images:
        caption = "{}×{}".format(*image.size)
        if subject := result.subject:
            name = one_line(aimed_at(subject))
            caption += " of {}, from ({:.0f}, {:.0f})".format(name, *image.origin)
        if image.scale is None:
            caption += ", in the device's pixels rather than tap coordinates."
        elif image.scale == 1:
            caption += "; one image pixel is one tap coordinate."
        else:
            caption += f"; divide image pixels by {image.scale:.4g} for tap coordinates."
        lines.append(f"{caption} Saved to {image.path}." if image.path else caption)
    return "\n".join([*lines, *map(str, result.notes)])


def semantics(result: Inspection) -> list[str]:
    entry = result.entry
    names = {name: getattr(entry, name) for name in ("text", "label", "value", "hint", "tooltip", "identifier")}
    return [
        *result.semantics,
        *(state for state in entry.states if state != "off screen"),
        *(f"{name} {short(text)}" for name, text in names.items() if text is not None),
        *([f"takes {' and '.join(result.gestures)}"] if result.gestures else []),
    ]


@describe.register
def _inspection(result: Inspection) -> str:
    widgets = [f"{widget.type} {widget.source}" for widget in result.widgets]
    lines = [
        line(result.entry),
        f"Created as {widgets[0]}" if widgets else "This build does not record where widgets are created.",
        *(f"  in {widget}" for widget in widgets[1:]),
        *([f"  … and {result.further_widgets} more"] if result.further_widgets else []),
        "At {},{}, size {}×{}; {}".format(*result.entry.bounds or (), result.constraints),
        f"Semantics: {', '.join(semantics(result)) or 'none'}",
        f"Cannot be tapped: {result.obstacle}." if result.obstacle else "Can be tapped.",
        *(f"{held.kind.capitalize()}: {held.text}" for held in result.held),
    ]
    return "\n".join(map(one_line, lines))


def fault(finding: Finding) -> str:
    if finding.kind == "overflow":
        too = "narrow" if finding.axis == "horizontal" else "short"
        return f"{finding.widget} is {finding.amount:.0f} px too {too} for its children"
    if finding.kind == "outside the safe area":
        edge = {"up": "top", "down": "bottom"}.get(finding.axis or "", finding.axis)
        return f"{brief(finding.entry)} lies under a notch or a system bar at the {edge}"
    if finding.size:
        return "{} is {}×{}, under {:g}".format(brief(finding.entry), *finding.size, finding.least)
    return brief(finding.entry) + (f" has contrast {finding.amount}, under {finding.least}" if finding.least else "")


@describe.register
def _audit(result: Audit) -> str:
    lines = []
    for finding in result.findings:
        others = max(finding.on.values()) - 1
        where = "all displays" if len(finding.on) == len(result.displays) > 1 else "; ".join(finding.on)
        parts = [others and f"and {others} like it", finding.source and f"({finding.source})", where and f"on {where}"]
        lines.append(one_line(" ".join([f"{finding.kind}: {fault(finding)}", *(str(part) for part in parts if part)])))
    swept = f" on {count(len(result.displays), 'display')}. The display is back as it was" if result.displays else ""
    head = f"{count(len(lines), 'finding') if lines else 'No findings'}{swept}."
    more = [f"… and {len(lines) - MOST_FINDINGS} more."] if len(lines) > MOST_FINDINGS else []
    return "\n".join([head, *lines[:MOST_FINDINGS], *more, *map(str, result.notes)])


@describe.register
def _actions(result: Actions) -> str:
    lines = []
    for action in result.actions:
        remark = action.remark or (f"is the tool {action.tool}" if action.tool else "takes any arguments")
        about = f": {quote(cut(action.description, 500))}" if action.description else "."
        lines.append(f"{bare(action.name)} {remark}{about}")
        if action.schema and action.is_checked:
            required = action.schema.get("required", [])
            for name, rules in action.schema.get("properties", {}).items():
                lines.append(f"  {bare(name)}{' (required)' if name in required else ''}: {cut(quote(rules), 1000)}")
    return "\n".join(lines) or "The app defines no actions. It can with registerMarionetteExtension."


@describe.register
def _saved(result: SavedFlow) -> str:
    lines = [f"Saved {count(result.steps, 'step')} to {result.path}."]
    if (added := result.steps - len(result.recorded) + len(result.skipped)) > 0:
        lines[0] += f" Those below are preceded by {added} for the set-up."
    if result.variables:
        lines.append(f"Passwords were left out. To replay it, set {', '.join(result.variables)} in the environment.")
    if not result.ends_in_check:
        lines.append("It does not end in a wait_for, so nothing checks its outcome.")
    if result.har:
        lines.append(f"It replays {count(result.real_requests, 'response')} from {result.har}, without credentials.")
    elif result.real_requests:
        lines.append("It needs the real backend. Pass har to keep its responses beside the flow.")
    for number in result.fleeting:
        lines.append(f"Step {number} may not last: it names an id or a time that is made anew in each run.")
    steps = [f"{n}. {step}{' (left out)' * (n in result.skipped)}" for n, step in enumerate(result.recorded, 1)]
    return "\n".join([*lines, *phone.unused(result.unused), *map(str, result.notes), *steps[-MOST_FINDINGS:]])


@describe.register
def _saved_state(result: SavedState) -> str:
    return (
        f"Saved {count(result.files, 'file')} ({result.size:,} bytes) to {result.path}. It holds the app's secrets, "
        "such as its tokens, so keep it out of version control. Pass it to launch as state."
    )
