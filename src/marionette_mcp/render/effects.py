"""Logs, errors, requests and notes."""

import collections
import itertools
import re
from collections.abc import Iterable

from marionette_mcp.events.log import LONGEST_LINE
from marionette_mcp.facts import AppError, LogLine, Message, Note, Request, describe
from marionette_mcp.render import phone
from marionette_mcp.render.screens import MOST_CHARACTERS, short
from marionette_mcp.results import Effects, Logs, Requests
from marionette_mcp.text import bare, count, cut, one_line, quote

MOST_LINES = 8
MOST_ERRORS = 40
# Of an action's routine log lines, and their characters in all.
MOST_ROUTINE, ROUTINE_CHARACTERS = 3, 160
MOST_REQUESTS = 50
LONGEST_BODY = 8000


@describe.register
def log_line(line: LogLine, longest: int = 600) -> str:
    label = "Log" if line.level == "info" else line.level.capitalize()
    return f"{label}: {quote(cut(line.message, longest))}{f' ({one_line(line.file)}:{line.line})' if line.file else ''}"


def folded(lines: Iterable[LogLine], longest: int = 600) -> list[str]:
    runs = ((text, len(list(run))) for text, run in itertools.groupby(log_line(line, longest) for line in lines))
    return [text if times == 1 else f"{text} ×{times}" for text, times in runs]


@describe.register
def request_line(request: Request) -> str:
    result = request.status or f"failed with {quote(cut(request.error or '', 200))}"
    waiting = "no answer yet" if request.stub else "no answer (still waiting, or dropped)"
    outcome = waiting if request.is_pending else f"{result} in {request.ms} ms"
    return (
        f"{request.id} {bare(request.method)} {one_line(cut(request.url, 200))} → {outcome}{' (stub)' * request.stub}"
    )


@describe.register
def _note(note: Note) -> str:
    if note.kind == "callback_threw":
        return f"The app's {note.name} callback threw {short(note.message)}."
    if note.kind == "frames_forced":
        return "The window is hidden or the app is in the background. Frames were forced, so this is current."
    if note.kind == "came_and_went":
        return f"Came and went since the last action: {quote(note.message)}"
    if note.kind == "native_view":
        return f"{one_line(note.name)} is drawn by the platform, so the picture may be blank there."
    if note.kind in phone.NOTES:
        return phone.note(note)
    return one_line(note.kind)


def caused(effects: Effects) -> list[str]:
    serious = [line for line in effects.logs if line.level in ("warning", "error")]
    return [
        *_capped(_requests_in_brief(effects.requests), MOST_LINES, "get_network"),
        *phone.exits(effects.exits),
        *phone.calls(effects.calls),
        *phone.unused(effects.unused),
        *_routine([line for line in effects.logs if line.level in ("debug", "info")]),
        *_capped(_distinct(serious), MOST_ERRORS, "get_logs"),
        *_capped(_distinct(error for error in effects.errors if not error.earlier), MOST_ERRORS, "get_logs"),
        *_capped(
            [f"Earlier: {text}" for text in _distinct(e for e in effects.errors if e.earlier)], MOST_ERRORS, "get_logs"
        ),
        *map(str, effects.notes),
    ]


def _routine(lines: list[LogLine]) -> list[str]:
    """The first few that are more than debugging, and a count. A long one that keeps coming is only counted."""
    shown: list[str] = []
    news = [line for line in lines if not (line.again and lines[1:] and len(line.message) > ROUTINE_CHARACTERS // 2)]
    for line in [line for line in news if line.level == "info"][:MOST_ROUTINE]:
        if shown and sum(map(len, shown)) + len(line.message) > ROUTINE_CHARACTERS:
            break
        shown.append(log_line(line, ROUTINE_CHARACTERS // 2 if lines[1:] else ROUTINE_CHARACTERS * 2))
    left = len(lines) - len(shown)
    return (
        [*shown, f"… and {left} more in get_logs." if shown else f"{count(left, 'line')} in get_logs."]
        if left
        else shown
    )


def _distinct(lines: Iterable[LogLine]) -> list[str]:
    """Those that differ only in a URL come once, with a count. What an earlier reply has spelt out is cut short."""
    groups: dict[str, list[LogLine]] = {}
    for line in lines:
        is_brief = isinstance(line, AppError) and (line.again or line.of_image)
        groups.setdefault(line.likeness if is_brief else re.sub(r"https?://\S+", "", log_line(line)), []).append(line)
    return [
        log_line(first, 60 if isinstance(first, AppError) and first.again else 600) + f" ×{len(rest) + 1}" * bool(rest)
        for first, *rest in groups.values()
    ]


def _requests_in_brief(requests: Iterable[Request]) -> list[str]:
    """Pictures and fonts take one line. So do many fetches from one host that have failed alike."""
    assets, groups = collections.Counter[str](), collections.defaultdict[object, list[Request]](list)
    for request in requests:
        if request.asset:
            outcome = request.status or ("failed" if request.error else "unanswered")
            assets[f"{outcome}{' (stub)' * request.stub}"] += 1
        else:
            has_failed = request.method == "GET" and request.error
            groups[(request.url.split("/")[2], request.stub) if has_failed else request.id].append(request)
    lines = []
    for group in groups.values():
        start = one_line("/".join(group[0].url.split("/")[:3]))
        many = f"{len(group)} × GET {start}/… → failed{' (stub)' * group[0].stub}"
        lines += [many] if len(group) > 2 else [*map(request_line, group)]
    outcomes = ", ".join(f"{number} × {outcome}" for outcome, number in assets.items())
    return [*lines, f"Images and fonts: {outcomes}"] if assets else lines


def _capped(lines: list[str], most: int, tool: str) -> list[str]:
    return lines if len(lines) <= most else [*lines[:most], f"… and {len(lines) - most} more in {tool}."]


def shown_logs(logs: Logs) -> tuple[list[str], int]:
    """The newest lines that fit into a reply, and how many are left out."""
    texts = folded(logs.lines, LONGEST_LINE + 100)
    sizes = itertools.accumulate(map(len, reversed(texts)))
    fitting = max(1, sum(size <= MOST_CHARACTERS for size in sizes))
    return texts[-fitting:], logs.left_out + max(0, len(texts) - fitting)


@describe.register
def _logs(logs: Logs) -> str:
    shown, left = shown_logs(logs)
    head = [f"… {count(left, 'older line')} left out. Pass all with a query or a level to find them."] if left else []
    if logs.dropped and (left or not logs.only_new):
        head.append(f"… {count(logs.dropped, 'line')} before those are no longer kept.")
    return (
        "\n".join([*head, *shown, *map(str, logs.notes)])
        or f"No {'new ' * logs.only_new}{'matching ' * logs.filtered}log lines."
    )


@describe.register
def _requests(result: Requests) -> str:
    older = len(result.requests) - MOST_REQUESTS
    lines = [f"… {older} older requests left out. Narrow them with query."] if older > 0 else []
    lines += [f"… {count(result.dropped, 'request')} before those are no longer kept."] if result.dropped else []
    for request in result.requests[-MOST_REQUESTS:]:
        lines.append(request_line(request))
        if request.sent and request.received:
            lines += ["Request:", *_message(request.sent), "Response:", *_message(request.received)]
    return "\n".join([*(lines or ["No such requests since connecting."]), *phone.unused(result.unused)])


def _message(message: Message) -> list[str]:
    lines = [f"  {bare(name)}: {quote(cut(value, 500))}" for name, value in message.headers.items()]
    if message.body is None:
        return [*lines, f"  body: {message.size} bytes that are not text"]
    rest = f"… ({message.size} bytes in all)" if len(message.body[:LONGEST_BODY].encode()) < message.size else ""
    return [*lines, f"  body: {quote(message.body[:LONGEST_BODY] + rest)}"] if message.size else lines
