"""Why something was not done. Each reason of the Dart package's `Reason` has its clause here."""

from collections.abc import Callable

from marionette_mcp.facts import Obstacle, Refusal, Widget, describe
from marionette_mcp.render.effects import caused
from marionette_mcp.render.screens import at, brief, differences, held, line, listing, on_top, short
from marionette_mcp.results import Effects
from marionette_mcp.text import Json, count, one_line, quote


def asked_for(selector: Json | None) -> str:
    def part(name: str, value: object) -> str:
        if isinstance(value, dict):
            return f"at {at((value['x'], value['y']))}" if name == "coordinates" else f"{name} ({asked_for(value)})"
        return f"{name} {short(value) if isinstance(value, str) and name != 'ref' else one_line(str(value))}"

    return ", ".join(part(name, value) for name, value in (selector or {}).items())


@describe.register
def _widget(widget: Widget) -> str:
    return one_line(f"{widget.type} ({widget.source})" if widget.source else widget.type)


def _control_in_the_way(obstacle: Obstacle) -> str:
    assert obstacle.control and obstacle.widget
    is_itself = obstacle.widget.type == obstacle.control.type and obstacle.widget.source
    place = f"({obstacle.widget.source})" if is_itself else f"in {obstacle.widget}"
    return f"covered by {brief(obstacle.control)} {place}"


def _source(obstacle: Obstacle) -> str:
    return f" ({obstacle.widget.source})" if obstacle.widget and obstacle.widget.source else ""


_OBSTACLES: dict[str, Callable[[Obstacle], str]] = {
    "widget": lambda o: f"covered by {o.widget}",
    "page": lambda o: f"covered by the page {o.name or 'above it'}{_source(o)}",
    "barrier": lambda o: f"covered by {on_top(o.name or '')}{_source(o)}",
    "control": _control_in_the_way,
    "keyboard": lambda o: "covered by the keyboard. press_back_button puts that away",
    "zero_size": lambda o: f"of zero size: {o.widget}",
    "clipped": lambda o: f"clipped away or outside the view: {o.widget}",
    "hidden": lambda o: f"hidden by {o.widget}",
    "ignored": lambda o: f"kept from pointers by {o.widget}",
    "passed_through": lambda o: f"out of reach, since pointers pass through all of {o.widget}",
    "outside_parent": lambda o: f"outside the bounds of {o.widget}, where Flutter sends no pointers",
    "off_screen": lambda o: "off screen, and scrolling does not bring it into view",
    "disabled": lambda o: f"disabled: {o.widget}",
}


@describe.register
def _obstacle(obstacle: Obstacle) -> str:
    if obstacle.kind == "no_receiver":
        return "nothing there takes a tap"
    return one_line(f"it is {_OBSTACLES[obstacle.kind](obstacle)}")


def _obstructed(refusal: Refusal) -> str:
    assert refusal.obstacle
    boxes = refusal.point and f" If boxes are drawn in its place, as for a code, tap {at(refusal.point)} and pass "
    why = one_line(_OBSTACLES[refusal.obstacle.kind](refusal.obstacle))
    return f"{brief(refusal.target)} is {why}.{f'{boxes}focused_element.' if boxes else ''}"


def _no_match(refusal: Refusal) -> str:
    further = " If it is further along a list, use scroll_to." if refusal.scrolls and not refusal.search else ""
    nearest = " Nearest:" if refusal.candidates else ""
    where = on_top(refusal.name or "the screen")
    return f"nothing on {where} matches {asked_for(refusal.selector)}.{further}{nearest}"


def _intercepted(refusal: Refusal) -> str:
    assert refusal.obstacle
    gesture, other, target = (refusal.name or "").replace("_", " "), refusal.other, refusal.target
    sent = f"the {gesture} was sent to {brief(target) if target else at(refusal.point)}, but"
    if refusal.obstacle.kind == "menu":
        return f"{sent} an open menu took it, as one outside itself. Try again."
    if refusal.obstacle.kind == "nobody":
        return f"{sent} nothing acted on it."
    taker = brief(other) if other else refusal.obstacle.widget
    if other and target and other.ref == target.ref:
        taker = "it"
    kind = refusal.gestures[0] if refusal.gestures and refusal.name not in refusal.gestures else None
    place = _source(refusal.obstacle) if other else ""
    mistaken = f" for a {kind}".replace("_", " ") if kind else ""
    return f"{sent} {taker}{place} took it{mistaken}."


REASONS: dict[str, Callable[[Refusal], str]] = {
    "no_match": _no_match,
    "ref_gone": lambda r: (
        f"{one_line(r.name or '')} is gone: it was removed or scrolled far away, or its place now shows something "
        "else. List the screen again."
    ),
    "ref_mismatch": lambda r: f"{brief(r.target)} does not match the rest of {asked_for(r.selector)}.",
    "index_past": lambda r: f"index {r.limit} is past the {r.count} matching; the first is 0.",
    "nothing_drawn": lambda r: "the app shows nothing yet.",
    "nothing_at_point": lambda r: f"nothing is listed at {at(r.point)}.",
    "no_field_at_point": lambda r: "there is no field at that point.",
    "no_focus": lambda r: "no field has the focus. Name one.",
    "no_state": lambda r: f"no State lies round {brief(r.target)}.",
    "no_scope": lambda r: (
        f"nothing matches {asked_for(r.selector)}, so nothing can be gone from it. To wait for that to go, make it "
        "the target."
    ),
    "intercepted": _intercepted,
    "takes_no_long_press": lambda r: f"{brief(r.target)} takes no long press, and would take one for a tap.",
    "holds_no_value": lambda r: (
        f"{brief(r.target)} was tapped, but no picker of dates or times opened."
        if r.sent
        else f"{brief(r.target)} is no toggle, slider, wheel, drop-down or picker. For a field, use enter_text."
    ),
    "bad_value": lambda r: f"{brief(r.target)} takes {r.name}.",
    "value_rejected": lambda r: (
        f"input was sent, but {brief(r.target)} holds {short(r.value or '')}, not {short(r.name or '')}."
    ),
    "only_covered": lambda r: f"{_obstructed(r)} It is not gone.",
    "several": lambda r: f"{r.count} elements match. Pass ref, within or index.",
    "several_anchors": lambda r: f"{r.count} elements match {asked_for(r.selector)}. Name one by its ref.",
    "holds_several": lambda r: f"{brief(r.target)} holds {r.count} controls. Name one of them.",
    "disabled": lambda r: f"{brief(r.target)} is disabled.",
    "read_only": lambda r: f"{brief(r.target)} is read-only.",
    "covered": _obstructed,
    "hidden": _obstructed,
    "point_covered": lambda r: f"{at(r.point)} is covered by the keyboard. press_back_button puts that away.",
    "focus_covered": lambda r: f"the focused field, {brief(r.target)}, is covered.",
    "not_revealed": lambda r: f"{brief(r.target)} exists, but no list brings it into view.",
    "outside_view": lambda r: "{} is outside the view, which is {}×{}.".format(at(r.point), *r.size or ()),
    "apart": lambda r: (
        f"{brief(r.other)} is not on screen together with {brief(r.target) if r.target else at(r.point)}."
    ),
    "route_moving": lambda r: (
        f"{brief(r.target)} is on a route that is still moving." if r.target else "a route is still moving."
    ),
    "moving": lambda r: f"{brief(r.target)} is still moving. If it always is, pass coordinates.",
    "takes_no_tap": lambda r: (
        f"{brief(r.target)} takes no tap, only {', '.join(r.gestures)}."
        if r.gestures
        else f"{brief(r.target)} is not a control, and nothing there takes a tap."
    ),
    "not_a_field": lambda r: (
        f"{brief(r.target)} is not a text field. If it is a custom editor, tap it and pass focused_element."
    ),
    "pinch_too_wide": lambda r: (
        f"fingers {r.count} apart would miss {brief(r.target)}. Pass a start_distance under {r.limit}."
    ),
    "secret_value": lambda r: "a password's value cannot be waited for.",
    "unknown_key": lambda r: (
        "the key is neither one character nor a name such as enter, tab, escape, backspace, delete, space, arrowUp, "
        "home, end, pageUp or f1. To type text, use enter_text."
    ),
    "text_rejected": lambda r: f"{_field(r)} rejected the text, and still holds {held(r.value, r.hidden)}.",
    "focus_lost": lambda r: (
        f"{_field(r)} lost the focus after {r.count} of {r.limit} characters."
        + (f" It holds {short(r.value)}." if r.value is not None else "")
    ),
    "no_keyboard": lambda r: (
        f"{_field(r)} was tapped, but did not take the keyboard. List the screen to see what the tap did."
    ),
    "drops_pointers": lambda r: f"the app's binding, {r.name}, drops pointer events.",
    "keyboard_stays": lambda r: "the keyboard was asked to go, but is still up.",
    "link_untaken": lambda r: "no router or navigator of the app takes links.",
    "link_failed": lambda r: f"the app threw on this link: {quote(r.value)}",
    "still_there": lambda r: f"{brief(r.target)} is still there.",
    "wrong_state": lambda r: f"{brief(r.target)} is not {r.name}:",
    "wrong_value": lambda r: f"{brief(r.target)} does not have that value:",
    "root_route": lambda r: "this is the root route, where back would close the app. It is still open.",
    "nested_navigator": lambda r: (
        "the app does not pass back on to its nested Navigator, so back would close the app. It is still open."
    ),
    "withdrawn": lambda r: "the request was withdrawn.",
    "not_on_web": lambda r: "this cannot be done on the web.",
    "published_absent": lambda r: f"nothing on screen matches {quote(r.selector)}.",
    "published_disabled": lambda r: "it is disabled.",
    "published_ambiguous": lambda r: f"{r.count} elements match. Pass index.",
    "published_root_route": lambda r: "this is the root route. The published package may have closed the app.",
}


def _field(refusal: Refusal) -> str:
    return brief(refusal.target) if refusal.target else "the focused input"


def _searched(refusal: Refusal) -> str:
    search = refusal.search
    if search is None:
        return ""
    wheels = f"read the rows of {count(search.wheels, 'wheel')}" if search.wheels else ""
    if not search.count:
        return f"{wheels or 'no list is on screen'}, and "
    more = f" and {search.count - len(search.lists)} more" if search.count > len(search.lists) else ""
    how = f"from end to end{f', and waited {search.waited} s there for more' if search.waited else ''}."
    if search.seconds is not None:
        how = f"for {search.seconds} s without reaching the end; pass a longer timeout."
    back = "Not all could be put back" if search.moved else "All is back where it was"
    return f"{wheels and f'{wheels}, and '}searched {', '.join(map(brief, search.lists))}{more} {how} {back}, and "


@describe.register
def _refusal(refusal: Refusal) -> str:
    why = _searched(refusal) + REASONS[refusal.reason](refusal)
    if 0 < len(refusal.candidates) < refusal.count:
        why += f" The first {len(refusal.candidates)}:"
    is_published = refusal.reason.startswith("published")  # Its entries have no refs to tell them apart.
    return "\n".join([why, *(line(entry, bounds=is_published) for entry in refusal.candidates)])


def message(failure: str, refusal: Refusal, effects: Effects) -> str:
    head = "Typed only in part" if refusal.reason == "focus_lost" else failure
    changes = [listing(refusal.screen)] if refusal.screen else differences(refusal.changes)
    return "\n".join([f"{head}: {refusal}", *changes, *caused(effects)])
