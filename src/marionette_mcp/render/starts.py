"""Why an app did not get to its first screen."""

import json

from marionette_mcp.render.effects import caused
from marionette_mcp.render.phone import has_stub, stub_for
from marionette_mcp.results import Effects
from marionette_mcp.text import one_line


def main_failed(effects: Effects) -> str:
    return _explained("The app's main threw before it called runApp.", effects)


def stalled(effects: Effects, seconds: float) -> str:
    if any(note.kind == "waiting" for note in effects.notes):
        return _explained(f"The app has not called runApp, and has stood still for {seconds:.0f} s.", effects)
    if effects.errors:
        return _explained("The app threw before it called runApp, and its own handler took the error.", effects)
    return _explained(f"The app's main has ended, and nothing has called runApp for {seconds:.0f} s.", effects)


def _explained(headline: str, effects: Effects) -> str:
    lines = [headline, *caused(effects)]
    if any(call.outcome == "unanswered" for call in effects.calls):
        steps = [{"stub_plugin": stub_for(call)} for call in effects.calls if has_stub(call)]
        example = f": {one_line(json.dumps(steps[-3:]))}" if steps else "."
        lines.append(f"For a stub to precede main, restart after it, or give it to launch as before{example}")
    return "\n".join(lines)
