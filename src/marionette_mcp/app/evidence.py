"""An action's reply: what was hit, what changed, and the requests, errors and logs that it caused."""

import asyncio
import contextlib
import itertools
from collections.abc import Iterable

from marionette_mcp.app.app import App
from marionette_mcp.app.journal import Line
from marionette_mcp.app.secrets import hide_credentials
from marionette_mcp.errors import MarionetteError
from marionette_mcp.text import Json, cut, one_line, quote

ANSWER_PATIENCE = 3.0
WEB_BATCH = 1.3  # On the web, events are held back for up to a second.
MOST_LINES = 8
MOST_ERRORS = 5


async def with_requests(app: App, reply: Json, started: int) -> Json:
    """Adds the requests that an action made. If it has to wait for them, it looks at the screen again."""
    # The action is done; should the app fail now, the next call will say so.
    with contextlib.suppress(MarionetteError):
        requests = await app.network.since(started)
        if requests:
            requests = await app.network.outcome(started, ANSWER_PATIENCE)
            later = await app.request("settle", {"mark": reply.get("mark")})
            effects = ("unchanged", "screen", "changes", "earlier", "unsettled")
            reply = {key: value for key, value in reply.items() if key not in effects} | later
        return reply | {"requests": [app.network.describe(request) for request in requests]}
    return reply


async def side_effects(app: App, reply: Json, started: int) -> list[str]:
    """Requests, logs and errors since `started`, and errors from before that no reply has told of.

    The failures among them are also put into `reply`.
    """
    told = app.memory.errors_told
    if not told or reply.get("lastPosted", 0) >= min(started, told + 1):
        await app.hear()
    if app.link.is_web and reply.get("lastPosted", 0) >= started:
        await asyncio.sleep(WEB_BATCH)
    if app.run:
        app.journal.add_uncaught(app.run.take_uncaught(), max(told + 1, started - 1))
    lines = await app.journal.since(min(started, told + 1))
    app.memory.errors_told = max([told, reply.get("lastPosted", 1), *(line.time for line in lines)])
    earlier = [line for line in lines if line.time < started and line.is_failure]
    failures = [line for line in lines if line.time >= started and line.is_failure]
    logs = [line for line in lines if line.time >= started and not line.is_failure]
    reply["errors"] = folded(describe(app, line, 600) for line in earlier + failures)
    return [
        *_capped(reply.get("requests", []), MOST_LINES, "get_network"),
        *_capped(folded(describe(app, line, 300) for line in logs), MOST_LINES, "get_logs"),
        *_capped(folded(describe(app, line, 600) for line in failures), MOST_ERRORS, "get_logs"),
        *_capped([f"Earlier: {text}" for text in folded(describe(app, e, 600) for e in earlier)], 3, "get_logs"),
        *map(one_line, reply.get("notes", [])),
    ]


def describe(app: App, line: Line, longest: int) -> str:
    project = app.link.project
    place = project.shorten(line.widget) if line.widget and not project.blame(line.stack) else project.blame(line.stack)
    label = "Log" if line.level == "info" else line.level.capitalize()
    text = app.secrets.scrub(hide_credentials(line.text, in_prose=True))
    return f"{label}: {quote(cut(text, longest))}{f' ({one_line(place)})' if place else ''}"


def folded(lines: Iterable[str]) -> list[str]:
    runs = ((line, len(list(run))) for line, run in itertools.groupby(lines))
    return [line if times == 1 else f"{line} ×{times}" for line, times in runs]


def _capped(lines: list[str], most: int, tool: str) -> list[str]:
    return lines if len(lines) <= most else [*lines[:most], f"… and {len(lines) - most} more in {tool}."]
