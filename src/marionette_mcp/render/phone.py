"""What the simulated phone did, and what it could not. A stub never passes for the real thing."""

import json
from collections.abc import Iterable

from marionette_mcp.facts import Exit, Note, PlatformCall, Request, Stub, describe
from marionette_mcp.text import Json, bare, count, cut, one_line, quote

MOST_LINES = 8
_LEFT = {
    "opened": "The app opened {} (simulated).",
    "shared": "The app shared {} (simulated).",
    "copied": "The app copied {} to the clipboard (simulated).",
    "toasted": "The app showed the toast {} (simulated).",
    "notified": "The app showed the notification {} (simulated).",
    "scheduled": "The app scheduled the notification {} (simulated).",
    "emailed": "An email would have been sent: {} (simulated).",
    "texted": "A text message would have been sent: {} (simulated).",
    "bought": "The app bought {} (simulated).",
    "asked_for_review": "The app asked for a review in the store (simulated).",
    "closed": "The app asked to be closed. A phone would have closed it.",
}
NOTES = {
    "own_binding": "The app makes a binding of its own, so it was started without ours: no plugin is simulated or can "
    "be stubbed.",
    "adapter_failed": "{name} is not simulated: our code for it does not fit this version of the package.",
    "model_changed": "What the app has read already, such as device_info_plus's answer, is the last model's until "
    "hot_restart.",
    "explored_from_state": "The app had stored things before its last restart, so each start began at its first screen "
    "with those, from {message}.",
    "no_console": "Under `-d web-server`, prints and uncaught asynchronous errors are not seen. The device chrome "
    "has them.",
    "no_phone": "No plugin is simulated, because our code does not compile with this Flutter: {message}",
    "no_seam": "The app runs without the seam: it sees this machine, and its clock, its workers, its sockets and its "
    "files are out of our reach. explore, set_clock and recorded flows will refuse to run. The cause: {message}",
    "unregistered": "{name} has no implementation: its Dart class for the phone does not compile or run here.",
    "waiting": "{reason} is waiting at {message}.",
    "not_generated": "Missing: {message}. Generate it with `{reason}`.",
    "not_copied": "Missing: {message}. Copy {name} to it, and fill it in.",
    "not_there": "Missing: {message}. It may be kept out of the repository: see the project's README.",
    "no_flavor": "The app reads its flavor, and was given none. Pass one as flavor: {message}.",
    "native_code": "{name} is native code for a phone, and a headless app runs on this machine. Put a build for this "
    "machine on its library path, or launch on a device.",
    "host_clock": "In a subclass of DateTime, super.now() and super.timestamp() give this machine's time: {message}. "
    "Build the value from DateTime.now() instead.",
    "no_seed": "Random() could not be seeded in this app, so it differs from run to run.",
    "unsealed": "This covers HTTP in the isolate that draws. Only in a headless launch does it cover workers and raw "
    "sockets.",
    "native_client": "{message}",
    "still_open": "The seal does not hold these files and processes, which the app opened before it: {message}. "
    "hot_restart takes them from the app, but ends no process.",
    "older_copy": "The app's marionette_flutter is older than this server, so today's code was loaded beside it, "
    "without the app's MarionetteConfiguration. Run `marionette init` to update it.",
    "left_out": "Entries of the HAR file that were left out as {reason}: {message}.",
    "frozen_window": "The real window stands still until reset. Screenshots are current.",
    "host_font": "Text is in this machine's font, so its size may differ from a phone's.",
    "no_ios_font": "Roboto stands in for iOS's font, which is a few percent wider.",
    "after_stray": "Step {name} may not replay: the action before it failed but changed the screen, and is no step.",
    "old_errors": "Each of these errors came before the last reload or restart.",
    "no_har": "No HAR file was saved, since the app's requests cannot be read. A replay will reach the real server.",
    "lost_messages": "The HAR file lacks the last {message}. A recording keeps a WebSocket's first 2,000, so in a "
    "replay the socket falls silent after those.",
    "lost_requests": "{message} could not be kept: they came before the last restart, or were too large.",
}


def note(note: Note) -> str:
    return NOTES[note.kind].format(name=bare(note.name), reason=note.name, message=one_line(note.message))


def _name(channel: str | None, method: str | None) -> str:
    """A Pigeon channel's name ends in its method."""
    is_said = method is None or f".{method}" in (channel or "")
    return bare(channel or "") + ("" if is_said else f" {bare(method or '')}")


@describe.register
def _call(call: PlatformCall) -> str:
    if call.did:
        return _LEFT[call.did].format(quote(cut(call.text or "", 300)))
    if call.outcome == "failed":
        failure = quote(cut(call.text or "", 300))
        return (
            f"Our simulation of {_name(call.channel, call.method)} failed with {failure}. Answer it with stub_plugin."
        )
    if call.outcome != "unanswered":
        return f"{_name(call.channel, call.method)} ({call.outcome})"
    place = f" ({one_line(call.file)}:{call.line})" if call.file else ""
    unanswered = f"Unanswered: {_name(call.channel, call.method)}{place}."
    if call.method == "listen":
        return f"{unanswered} Send it an event with stub_plugin."
    if not call.expects:
        return f"{unanswered} Answer it with stub_plugin."
    if not has_stub(call):
        return f"{unanswered} It expects {one_line(call.expects)}, in a codec of its own. Answer it with stub_plugin."
    return f"{unanswered} It expects {one_line(call.expects)}: stub_plugin {one_line(json.dumps(stub_for(call)))}"


def has_stub(call: PlatformCall) -> bool:
    """Whether an answer of the right type is known."""
    return call.example is not None or (call.expects or "").endswith("?")


def stub_for(call: PlatformCall) -> Json:
    """The arguments of `stub_plugin` that would answer it."""
    args = {"channel": call.channel, "method": call.method, "result": call.example}
    return {name: value for name, value in args.items() if value is not None}


def calls(made: Iterable[PlatformCall]) -> list[str]:
    made = list(made)
    # The folders are the same all along, and `launch` has said that they are simulated.
    told = {(call.channel, call.method) for call in made if call.did or call.plugin == "path_provider"}
    simulated = [call for call in made if call.outcome == "simulated" and (call.channel, call.method) not in told]
    known = _by_plugin("Simulated", [call for call in simulated if not call.derived])
    derived = _by_plugin("Simulated by doing nothing", [call for call in simulated if call.derived])
    others = list(dict.fromkeys(str(call) for call in made if call.outcome != "simulated" or call.did))
    more = [f"… and {len(others) - MOST_LINES} more."] if len(others) > MOST_LINES else []
    return [*known, *derived, *others[:MOST_LINES], *more]


def _by_plugin(head: str, made: list[PlatformCall]) -> list[str]:
    methods: dict[str, list[str]] = {}
    for call in made:
        # A stream's channel is what an event must be sent to.
        name = f"listen({bare(call.channel)})" if call.derived and call.method == "listen" else bare(call.method or "")
        methods.setdefault(bare(call.plugin or ""), []).extend([name] if call.method else [])
    plugins = [" ".join([plugin, "/".join(names[-4:])]).strip() for plugin, names in methods.items()]
    return [f"{head}: {', '.join(plugins)}."] if plugins else []


_EXITS = {
    "request": ("made the request {}", "the request {}"),
    "message": ("sent a message on {}", "a message on {}"),
    "socket": ("opened a socket to {}", "a socket to {}"),
    "process": ("ran {}", "running {}"),
    "file": ("changed {}, outside its own folders", "a change to {}"),
}
_BLOCKED = {"held": "Held back", "unrecorded": "No response was recorded, so this failed"}


@describe.register
def _exit(it: Exit) -> str:
    done, attempt = (words.format(quote(cut(it.target, 200))) for words in _EXITS[it.kind])
    return (
        f"{_BLOCKED.get(it.blocked, f'Failed as {it.blocked} (stub)')}: {attempt}."
        if it.blocked
        else f"The app {done}."
    )


def exits(made: Iterable[Exit]) -> list[str]:
    lines = list(dict.fromkeys(map(str, made)))
    return lines if len(lines) <= MOST_LINES else [*lines[:MOST_LINES], f"… and {len(lines) - MOST_LINES} more."]


@describe.register
def _stub(stub: Stub) -> str:
    if stub.url is None:
        return _name(stub.channel, stub.method)
    return " ".join(filter(None, [stub.method, one_line(cut(stub.url, 200))]))


def answer_of(stub: Stub) -> str:
    if stub.url is None:
        return f"throws {bare(stub.error)}" if stub.error else "is answered"
    if stub.latency:
        return f"is held up for {stub.latency} ms"
    if stub.pass_through:
        return "goes to the real server"
    delay = f" after {stub.delay} ms" if stub.delay else ""
    times = f", {count(stub.times, 'time')}" if stub.times else ""
    answer = "is accepted" if stub.url.startswith("ws") else f"→ {stub.status}"
    return f"{f'fails ({stub.fail})' if stub.fail else answer}{delay}{times}"


def unused(stubs: Iterable[Stub]) -> list[str]:
    names = list(dict.fromkeys(map(str, stubs)))
    more = f" and {len(names) - 5} more" if len(names) > 5 else ""
    return [f"Stubs that have matched nothing: {', '.join(names[:5])}{more}."] if names else []


def no_request(made: tuple[Request, ...], timeout: float) -> str:
    lines = [
        f"{r}{f', with the body {quote(cut(r.sent.body or str(), 300))}' if r.sent else ''}" for r in made[-MOST_LINES:]
    ]
    others = " These have not been counted yet:" if made else " It has made none that has not been counted."
    return "\n".join([f"Waited {timeout:g} s in vain: the app made no such request.{others}", *lines])
