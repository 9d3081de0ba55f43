"""An action's reply: a headline that says what was done, what that did to the screen, and what it caused."""

import functools
from collections.abc import Callable

from marionette_mcp.facts import Display, Done, Unsettled, describe
from marionette_mcp.render import phone
from marionette_mcp.render.effects import caused
from marionette_mcp.render.refusals import asked_for
from marionette_mcp.render.screens import at, brief, differences, held, listing, short
from marionette_mcp.results import (
    ActionResult,
    ClockSet,
    Compared,
    Connected,
    Disconnected,
    DisplaySet,
    Evaluated,
    Reloaded,
    Requested,
    Restarted,
    Returned,
    Stubbed,
)
from marionette_mcp.text import bare, count, cut, one_line, quote

LONGEST_RESULT = 20_000
MOST_ACTIONS = 12
UNCHANGED = "Nothing in the listing changed."


def aimed_at(done: Done) -> str:
    if done.target is None:
        return f"{at(done.point)}, where no control is"
    beside = done.target.beside
    return " ".join(
        filter(None, [brief(done.target), beside and f"beside {short(beside)}", done.point and f"at {at(done.point)}"])
    )


def _swiped(done: Done) -> str:
    if done.direction is None:
        return f"Swiped from {at(done.point)} to {at(done.end)}."
    start = f"from {at(done.point)}" if done.point else f"on {aimed_at(done)}"
    return f"Swiped {done.direction} by {done.distance} {start}."


def _typed(done: Done) -> str:
    field = aimed_at(done) if done.target else "the focused input"
    outcome = {
        "spread": "The focus moved on as the keys were typed; it holds",
        "changed": "The app changed the text: its value is",
    }.get(done.outcome or "", "Its value is")
    opened = f", which opened in place of {done.replaced}" if done.replaced else ""
    return f"Typed into {field}{opened}. {outcome} {held(done.value, done.hidden)}.{' Submitted.' * done.submitted}"


def _waited(result: ActionResult) -> str:
    done = result.done
    if done.target is None:
        return f"Nothing matches {asked_for(result.selector)}, nor did when the wait began."
    how = [
        *([f"is {done.state}"] if done.state != "present" or done.value is None else []),
        *([f"has the value {short(done.value)}"] if done.value is not None else []),
        *(["scrolled off screen"] if done.state != "gone" and "off screen" in done.target.states else []),
    ]
    return f"{brief(done.target)} {' and '.join(how)}."


def _scrolled(done: Done) -> str:
    name = aimed_at(done) if done.point else brief(done.target)
    return f"Scrolled to {name}." if done.scrolled else f"{name} is on screen already."


def _took(done: Done, gesture: str) -> str:
    return f"; {brief(done.other)} took the {gesture}" if done.other else ""


def _wheeled(done: Done) -> str:
    ways = zip(done.end or (), ("left", "up"), ("right", "down"), strict=True)
    turned = " and ".join(f"{ahead if by > 0 else back} by {abs(by):g}" for by, back, ahead in ways if by)
    return f"Turned the mouse wheel {turned} over {aimed_at(done)}."


def _set(done: Done) -> str:
    if done.value is None:
        return f"Tapped {aimed_at(done)}, which then left the screen, so its value cannot be read."
    if done.already:
        return f"{aimed_at(done)} has the value {short(done.value)} already."
    return f"Set {aimed_at(done)}. Its value is {short(done.value)}."


# Why a reply cannot say that the target took a gesture.
_UNPROVEN = {
    "unseen": "Only a debug build shows what took it.",
    "unclaimed": "No gesture recogniser took it, so it may have done nothing.",
}

_HEADLINES: dict[str, Callable[[Done, ActionResult], str]] = {
    "tap": lambda d, _: f"Tapped {aimed_at(d)}{_took(d, 'tap')}.",
    "double_tap": lambda d, _: (
        f"Tapped {aimed_at(d)} twice. It takes no double tap."
        if d.outcome == "two_taps"
        else f"Double-tapped {aimed_at(d)}{_took(d, 'double tap')}."
    ),
    "long_press": lambda d, _: f"Long-pressed {aimed_at(d)}{_took(d, 'press')}.",
    "set_value": lambda d, _: _set(d),
    "secondary_tap": lambda d, _: f"Right-clicked {aimed_at(d)}{_took(d, 'click')}.",
    "hover": lambda d, _: _wheeled(d) if d.end else f"The mouse is over {aimed_at(d)}.",
    "swipe": lambda d, _: _swiped(d),
    "drag": lambda d, _: (
        f"Dragged from {aimed_at(d)} to {at(d.end)}, which scrolled {brief(d.taker)}."
        if d.taker
        else f"Dragged {aimed_at(d)} to {brief(d.other) if d.other else at(d.end)}."
    ),
    "pinch_zoom": lambda d, _: f"Pinched {aimed_at(d)} to scale {d.scale}.",
    "scroll_to": lambda d, _: _scrolled(d),
    "enter_text": lambda d, _: _typed(d),
    "press_key": lambda d, _: f"Pressed {short(d.keys) if d.keys else 'a hidden key'}.",
    "press_back_button": lambda d, result: (
        "Pressed back, which put the keyboard away."
        if d.outcome == "keyboard"
        else f"Pressed back.{' The app kept the route open.' * result.unchanged}"
    ),
    "open_link": lambda d, _: (
        f"Gave {short(d.value or '')} to {'app_links' if d.outcome == 'app_links' else 'the router'}."
    ),
    "set_lifecycle": lambda d, _: f"The app is {d.state}{' already' * d.already}.",
    "wait_for": lambda _, result: _waited(result),
    "settle": lambda d, _: "The app has come to rest.",
}


@functools.singledispatch
def headline(result: ActionResult) -> str:
    done = result.done
    if done.outcome == "unconfirmed":
        return f"Sent {result.tool} to the app's package, which cannot confirm where it landed."
    if done.outcome in _UNPROVEN:
        return f"Sent {result.tool} to {aimed_at(done)}. {_UNPROVEN[done.outcome]}"
    gesture = "the wheel" if result.tool == "hover" else result.tool
    nobody = " No control there takes {}." if done.target or done.point else " No widget claimed the key."
    return _HEADLINES[result.tool](done, result) + nobody.format(gesture) * done.untaken


@headline.register
def _connected(result: Connected) -> str:
    name = bare(result.name)
    did = f"Launched {name} on {bare(result.device)}" if result.device else f"Connected to {name}"
    model = f" Its model is {result.model}." if result.model else ""
    simulated = f" Simulated: {', '.join(result.simulated)}." if result.simulated else ""
    return f"{did} at {result.address}{f' as {bare(result.alias)}' if result.alias else ''}.{model}{simulated}"


@headline.register
def _reloaded(result: Reloaded) -> str:
    return "Flutter restarted the app, so its state is lost." if result.lost_state else "Reloaded."


@headline.register
def _restarted(result: Restarted) -> str:
    return (
        f"Restarted, and repeated {count(len(result.restored.results), 'step')}." if result.restored else "Restarted."
    )


@headline.register
def _display_set(result: DisplaySet) -> str:
    lock = result.display.locked_to
    why = f" It stays in {lock}, as the app has asked with setPreferredOrientations." if lock else ""
    return f"The display is {result.display}.{why}"


@headline.register
def _evaluated(result: Evaluated) -> str:
    value = f"{result.type} {quote(result.value)}" if result.type is not None else result.value
    return one_line(f"On {result.on}: {value}" if result.on else value)


@headline.register
def _returned(result: Returned) -> str:
    return f"{bare(result.extension)} returned {one_line(cut(result.json, LONGEST_RESULT))}"


@headline.register
def _stubbed(result: Stubbed) -> str:
    parts = []
    if result.cleared is not None:
        parts += [f"Cleared {count(len(result.cleared), 'stub')}."]
        parts += phone.unused(stub for stub in result.cleared if not stub.used and not stub.recorded)
    if result.heard is not None:
        parts.append(
            "Sent the event." if result.heard else "Nothing listens yet. The event is sent when something does."
        )
    elif result.stubs and result.stubs[0].recorded:
        others = "fail" if result.stubs[0].strict else "go to the real server"
        parts.append(f"Stubbed {count(len(result.stubs), 'recorded response')}. Other requests {others}.")
    elif result.stubs:
        parts.append(f"Stubbed: {result.stubs[0]} {phone.answer_of(result.stubs[0])}.")
    return " ".join(parts)


@headline.register
def _clock_set(result: ClockSet) -> str:
    zone = f" in {result.zone}" if result.zone else ""
    fired = "" if result.fired is None else f" {count(result.fired, 'timer')} fired."
    return f"The app's clock runs on from {result.time}{zone}.{fired}"


@headline.register
def _compared(result: Compared) -> str:
    if result.stored:
        return f"Stored the screenshot as {result.path}. Nothing was compared."
    differs = f", but for {result.difference:.3g}% of its pixels" if result.difference else ""
    return f"The screenshot is the same as {result.path}{differs}."


@headline.register
def _requested(result: Requested) -> str:
    return f"The app made the request {result.request}"


@describe.register
def _display(display: Display) -> str:
    width, height = display.size
    model = "".join(f"{name}, " for name in (display.model, display.platform) if name)
    return f"{model}{width}×{height}, text scale {display.text_scale:g}, {display.brightness}, {display.locale}"


@describe.register
def _unsettled(unsettled: Unsettled) -> str:
    changing = f"{brief(unsettled.entry) if unsettled.entry else 'the layout'} keeps changing"
    why = {
        "route": "a route is still in transition",
        "list": "a list is still scrolling",
        "worker": "a worker isolate is still at work",
    }.get(unsettled.cause, changing)
    return f"Not settled after {unsettled.seconds:.1f} s: {why}."


def unchanged(result: ActionResult) -> str:
    """The words for an action after which the screen is as it was."""
    return "No change on screen yet." if result.unsettled and result.unsettled.cause == "worker" else UNCHANGED


def _on_screen(result: ActionResult, *, says_unchanged: bool = True) -> list[str]:
    if result.unread:
        return [f"The screen could not be read afterwards. {result.unread}"]
    lines = [unchanged(result)] if result.unchanged and says_unchanged else []
    if result.screen:
        lines += [*["Changed before this:"] * result.unchanged, listing(result.screen, folds=True)]
    else:
        lines += differences(result.changes)
        if earlier := differences(result.earlier):
            lines += ["Changed before this:", *earlier]
    return [*lines, str(result.unsettled)] if result.unsettled else lines


@describe.register
def _action(result: ActionResult) -> str:
    return "\n".join([headline(result), *_on_screen(result), *caused(result)])


@describe.register
def _evaluation(result: Evaluated) -> str:
    return "\n".join([headline(result), *_on_screen(result, says_unchanged=False), *caused(result)])


@describe.register
def _restart(result: Restarted) -> str:
    return "\n".join([headline(result), *caused(result), str(result.restored)]) if result.restored else _action(result)


@describe.register
def _greeting(result: Connected) -> str:
    lines = [headline(result), *filter(None, [result.limits])]
    if names := [action.tool or bare(action.name) for action in result.actions]:
        more = f" and {len(names) - MOST_ACTIONS} more" if len(names) > MOST_ACTIONS else ""
        lines.append(f"The app's own actions: {', '.join(names[:MOST_ACTIONS])}{more}. See list_custom_extensions.")
    lines += [f"{bare(action.name)} {action.remark}." for action in result.actions if action.remark][:MOST_ACTIONS]
    return "\n".join([*lines, *_on_screen(result), *caused(result)])


@describe.register
def _farewell(result: Disconnected) -> str:
    fate = {"stopped": "It has been stopped.", "exited": "It had exited.", "running": "It keeps running."}.get(
        result.fate, "`flutter run` has ended without confirming that it stopped the app, which may still run."
    )
    return f"Disconnected from {bare(result.name)}. {fate}"
