"""Pointer gestures and scrolling. All that they do happens in the app."""

from typing import Annotated, Literal, Unpack

from marionette_mcp.app.actor import Actor
from marionette_mcp.app.family import Family
from marionette_mcp.errors import BadInput
from marionette_mcp.results import ActionResult
from marionette_mcp.text import Json
from marionette_mcp.tools.declaration import InFlow, tool
from marionette_mcp.tools.modifiers import Modifiers
from marionette_mcp.tools.params import About, Point
from marionette_mcp.tools.targets import Named, Target, Timeout, has_target, require_name, require_target

LONGEST_MS = 60_000

_End = Annotated[float | None, About("One end of a swipe between two points.", is_plain=True)]


def _ms(what: str, least: int = 0) -> About:
    return About(f"{what}, in ms.", least=least, most=LONGEST_MS)


def _swipe_rule(args: Json) -> None:
    ends = [name for name in ("startX", "startY", "endX", "endY") if name in args]
    if ends and (len(ends) < 4 or has_target(args) or "direction" in args or "distance" in args):
        raise BadInput("Pass either all of startX, startY, endX and endY, or a target and a direction.")
    if not ends and "direction" not in args:
        raise BadInput("swipe needs a direction, or startX, startY, endX and endY.")


def _drag_rule(args: Json) -> None:
    require_target(args)
    if ("to" in args) == ("to_coordinates" in args):
        raise BadInput("drag needs either to or to_coordinates.")


class Gestures(Family):
    family = "Acting"
    _actor: Actor

    @tool(rule=require_target, failure="Not tapped", step=InFlow())
    async def tap(self, *, timeout: Timeout = 5, modifiers: Modifiers = None, **target: Unpack[Target]) -> ActionResult:
        """Tap a target. The other tools name their targets in the same way."""
        return await self._actor.act("tap", {**target, "timeout": timeout, "modifiers": modifiers})

    @tool(rule=require_target, failure="Not tapped", step=InFlow())
    async def double_tap(
        self,
        *,
        timeout: Timeout = 5,
        delay: Annotated[int, _ms("Time between the taps")] = 100,
        **target: Unpack[Target],
    ) -> ActionResult:
        """Double-tap a target."""
        return await self._actor.act("double_tap", {**target, "timeout": timeout, "delay": delay})

    @tool(rule=require_target, failure="Not pressed", step=InFlow())
    async def long_press(
        self, *, timeout: Timeout = 5, duration: Annotated[int, _ms("Time held")] = 600, **target: Unpack[Target]
    ) -> ActionResult:
        """Press and hold a target."""
        return await self._actor.act("long_press", {**target, "timeout": timeout, "duration": duration})

    @tool(rule=require_target, failure="Not clicked", step=InFlow())
    async def secondary_tap(
        self, *, timeout: Timeout = 5, modifiers: Modifiers = None, **target: Unpack[Target]
    ) -> ActionResult:
        """Right-click a target."""
        return await self._actor.act("secondary_tap", {**target, "timeout": timeout, "modifiers": modifiers})

    @tool(effect="changes", rule=require_target, failure="Not hovered", step=InFlow())
    async def hover(
        self,
        *,
        timeout: Timeout = 5,
        wheel: Annotated[float | None, About("Logical pixels to scroll down.")] = None,
        wheel_x: Annotated[float | None, About("The same to the right.")] = None,
        modifiers: Modifiers = None,
        **target: Unpack[Target],
    ) -> ActionResult:
        """Rest the mouse on a target."""
        turn = {"wheel": wheel, "wheel_x": wheel_x, "modifiers": modifiers}
        return await self._actor.act("hover", {**target, **turn, "timeout": timeout})

    @tool(rule=require_name, failure="Not set", step=InFlow())
    async def set_value(
        self,
        value: Annotated[
            object,
            About(
                'A number, "20 to 80" for a range, a shown text, true or false, a date (2027-01-31) or a time (14:30).',
            ),
        ],
        *,
        timeout: Timeout = 5,
        **target: Unpack[Named],
    ) -> ActionResult:
        """Set a toggle, slider, wheel, drop-down, or date or time picker, unless it has that value."""
        return await self._actor.act("set_value", {**target, "value": value, "timeout": timeout})

    @tool(rule=_swipe_rule, failure="Not swiped", step=InFlow())
    async def swipe(
        self,
        *,
        timeout: Timeout = 5,
        direction: Annotated[
            Literal["left", "right", "up", "down"] | None, About("The way the finger moves.", is_plain=True)
        ] = None,
        distance: Annotated[
            float | None, About("Logical pixels. By default, enough to turn a page: 60% of what is swiped.", least=1)
        ] = None,
        startX: _End = None,
        startY: _End = None,
        endX: _End = None,
        endY: _End = None,
        duration: Annotated[int, _ms("The move's time", least=1)] = 300,
        **target: Unpack[Target],
    ) -> ActionResult:
        """Flick on a target, or between two points."""
        path = {"direction": direction, "distance": distance, "startX": startX, "startY": startY, "endX": endX}
        return await self._actor.act(
            "swipe", {**target, **path, "endY": endY, "duration": duration, "timeout": timeout}
        )

    @tool(rule=_drag_rule, failure="Not dragged", step=InFlow())
    async def drag(
        self,
        *,
        timeout: Timeout = 5,
        to: Annotated[
            str | None, About("The destination's ref, key, identifier, text or type.", aims=True, takes_ref=True)
        ] = None,
        to_coordinates: Annotated[
            Point | tuple[float, float] | None, About("The destination in logical pixels.", is_plain=True, aims=True)
        ] = None,
        hold: Annotated[int | None, _ms("Time held before moving, if not as long as needed")] = None,
        **target: Unpack[Target],
    ) -> ActionResult:
        """Drag a target to another or to a point, with no fling: sliders, reordering, drag and drop."""
        path = {"to": to, "to_coordinates": to_coordinates, "hold": hold}
        return await self._actor.act("drag", {**target, **path, "timeout": timeout})

    @tool(effect="changes", rule=require_target, failure="Not pinched", step=InFlow())
    async def pinch_zoom(
        self,
        *,
        scale: Annotated[float, About("The factor. Over 1 zooms in.", least=0.01, most=100)],
        timeout: Timeout = 5,
        start_distance: Annotated[
            float | None, About("The fingers' gap. By default up to 200 pixels.", least=1)
        ] = None,
        **target: Unpack[Target],
    ) -> ActionResult:
        """Pinch a target."""
        fingers = {"scale": scale, "start_distance": start_distance}
        return await self._actor.act("pinch_zoom", {**target, **fingers, "timeout": timeout})

    @tool(effect="changes", rule=require_target, failure="Not scrolled to", step=InFlow())
    async def scroll_to(
        self,
        *,
        timeout: Annotated[float, About("Seconds to wait for the search.", least=0, most=300)] = 20,
        **target: Unpack[Target],
    ) -> ActionResult:
        """Scroll the lists, either way, until a target is in view."""
        return await self._actor.act("scroll_to", {**target, "timeout": timeout})
