"""Pointer gestures, scrolling and waiting. All that they do happens in the app."""

from marionette_mcp.commands.acting import act, action
from marionette_mcp.commands.declaration import Call, Reply, command
from marionette_mcp.commands.params import (
    NAMES,
    NARROWING,
    TARGET,
    Param,
    duration,
    has_target,
    require_name,
    require_target,
    timeout,
)
from marionette_mcp.errors import BadInput
from marionette_mcp.text import Json

_AIMED = (*TARGET, timeout(5))
_ENDS = ("startX", "startY", "endX", "endY")
_STATES = ("present", "gone", "enabled", "disabled", "checked", "unchecked", "selected", "focused")


def _swipe_rule(args: Json) -> None:
    ends = [name for name in _ENDS if name in args]
    if ends and (len(ends) < 4 or has_target(args) or "direction" in args or "distance" in args):
        raise BadInput("Pass either all of startX, startY, endX and endY, or a target and a direction.")
    if not ends and "direction" not in args:
        raise BadInput("swipe needs a direction, or startX, startY, endX and endY.")


def _drag_rule(args: Json) -> None:
    require_target(args)
    if ("to" in args) == ("to_coordinates" in args):
        raise BadInput("drag needs either to or to_coordinates.")


action("tap", "Not tapped", "Tap a target.", *_AIMED, rule=require_target)
action("secondary_tap", "Not clicked", "Right-click a target.", *_AIMED, rule=require_target)
action(
    "double_tap",
    "Not tapped",
    "Double-tap a target.",
    *_AIMED,
    duration("delay", "Time between the taps", 100),
    rule=require_target,
)
action(
    "long_press",
    "Not pressed",
    "Press and hold a target.",
    *_AIMED,
    duration("duration", "Time held", 600),
    rule=require_target,
)
action("hover", "Not hovered", "Rest the mouse on a target.", *_AIMED, rule=require_target)
action(
    "swipe",
    "Not swiped",
    "Flick on a target, or between two points. By default far enough to turn a page or dismiss a row.",
    *_AIMED,
    Param("direction", "string", "The way the finger moves.", choices=("left", "right", "up", "down")),
    Param("distance", "number", "Logical pixels. By default, 60% of what is swiped.", least=1),
    *(Param(name, "number", "One end of a swipe between two points.") for name in _ENDS),
    duration("duration", "Time that the finger moves", 300, least=1),
    rule=_swipe_rule,
)
action(
    "drag",
    "Not dragged",
    "Drag a target to another or to a point, with no fling: sliders, reordering, drag and drop.",
    *_AIMED,
    Param("to", "string", "The destination's ref, key, identifier, text or type."),
    Param("to_coordinates", "point", "The destination in logical pixels."),
    duration("hold", "Time held before moving (by default, 600 on what needs a long press)", None),
    rule=_drag_rule,
)
action(
    "pinch_zoom",
    "Not pinched",
    "Pinch a target. A scale over 1 zooms in.",
    *_AIMED,
    Param("scale", "number", "The factor that the app is to see.", required=True, least=0.01, most=100),
    Param("start_distance", "number", "Logical pixels between the fingers at first. By default up to 200.", least=1),
    rule=require_target,
)
action(
    "scroll_to",
    "Not scrolled to",
    "Search the lists on screen, either way, until a target is in view.",
    *TARGET,
    timeout(20, "the search"),
    rule=require_target,
)
action(
    "press_back_button",
    "Not gone back",
    "Press the system back button. Never closes the app.",
    rule=lambda args: None,
)


@command(
    "Wait until a target is present (the default), gone, in a state, or has a value.",
    *NAMES,
    *NARROWING,
    Param("state", "string", "What to wait for.", default="present", choices=_STATES),
    Param("value", "string", "The value or, if it has none, the text that it must have."),
    timeout(5),
    effect="reads",
    rule=require_name,
    is_step=True,
)
async def wait_for(call: Call) -> Reply:
    return await act(call, f"Waited {call.args['timeout']:g} s in vain", call.args)
