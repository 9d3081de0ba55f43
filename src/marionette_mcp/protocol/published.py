"""Drives an app through the protocol of LeanCode's published package, where ours cannot be loaded.

That protocol acts on the first match and always reports success, so the checks that its listing allows are made here.
"""

import asyncio
import base64
import json
import struct
import time

from marionette_mcp.errors import MarionetteError, OutcomeUnknown, Unsupported
from marionette_mcp.protocol.connection import Connection, Interrupted
from marionette_mcp.text import Json, cut, quote
from marionette_mcp.vmservice.client import METHOD_NOT_FOUND, RpcError

PREFIX = "ext.flutter.marionette."
MARKER = f"{PREFIX}interactiveElements"

# Our operation: their extension, and the parameters that it takes besides a target.
_ACTIONS = {
    "tap": ("tap", []),
    "secondary_tap": ("secondaryTap", []),
    "double_tap": ("doubleTap", ["delay"]),
    "long_press": ("longPress", ["duration"]),
    "swipe": ("swipe", ["direction", "distance", "startX", "startY", "endX", "endY"]),
    "pinch_zoom": ("pinchZoom", ["scale", "start_distance"]),
    "scroll_to": ("scrollTo", []),
    "enter_text": ("enterText", ["input"]),
    "press_key": ("pressKey", ["key", "modifiers"]),
    "press_back_button": ("pressBackButton", []),
}
_NAMES = ("key", "text", "type")
_UNSUPPORTED = ("ref", "identifier", "within", "append", "submit", "refs", "state", "value", "mask")


class Published:
    """Takes our requests, and gives replies in the shape of ours."""

    def __init__(self, connection: Connection, why: str) -> None:
        self._connection = connection
        self._turn = asyncio.Lock()
        self.limits: str | None = (
            f"Using the app's published marionette_flutter, because {why}. Unavailable: refs, identifier, within, "
            "field values, hover, drag, wait_for, inspect, audit and set_display; and a tap cannot be checked for "
            "what covers its target. `marionette init` swaps in our package, which has them all."
        )

    async def request(self, operation: str, args: Json, *, acts: bool) -> Json:
        started = int(time.time() * 1000)
        unsupported = [name for name in _UNSUPPORTED if args.get(name)]
        unsupported += ["modifiers"] if args.get("modifiers") and operation != "press_key" else []
        if unsupported or operation not in (*_ACTIONS, "list", "screenshot", "mark", "settle"):
            raise Unsupported(f"{', '.join(unsupported) or operation} is unavailable. {self.limits}")
        if operation == "mark":
            reply: Json = {"mark": ""}
        elif operation in ("list", "settle"):
            reply = {"screen": _screen(await self._settled(), args)}
        elif operation == "screenshot":
            reply = {"images": [_image(png) for png in (await self._call("takeScreenshots"))["screenshots"]]}
        else:
            async with self._turn:
                reply = await self._act(operation, args)
        return reply | {"wallClock": started}

    async def _act(self, operation: str, args: Json) -> Json:
        extension, names = _ACTIONS[operation]
        before = await self._elements()
        params = {name.replace("_d", "D"): _text(args[name]) for name in names if name in args}
        selector = {name: args[name] for name in _NAMES if name in args and operation != "press_key"}
        found = [element for element in before if all(element.get(k) == v for k, v in selector.items())]
        # Their listing leaves out the captions of buttons, which their own matcher knows.
        is_unlisted = not found and len(selector) == 1 and not args.get("index")
        if selector and operation != "scroll_to" and not is_unlisted:
            if "index" in args:
                found = found[args["index"] : args["index"] + 1]
            if len(found) != 1 or _is_disabled(found[0]):
                code = {0: "absent", 1: "disabled"}.get(len(found), "ambiguous")
                facts = {"selector": selector, "count": len(found), "candidates": [*map(_line, found[:12])]}
                return {"refusal": {"code": code, "reason": f"published_{code}", **facts}}
            params |= _address(found[0], before, selector)
        elif "coordinates" in args:
            params |= {axis: _text(value) for axis, value in args["coordinates"].items()}
        else:
            params |= selector or ({"focused": "true"} if operation == "enter_text" else {})
        try:
            if (await self._call(extension, params)).get("didPop") is False:
                return {"refusal": {"code": "last_route", "reason": "published_root_route"}}
            after = await self._settled()
        except Interrupted as cause:
            raise OutcomeUnknown(f"It is not known whether this was done: {cause.clause}. {cause.advice}") from None
        return {
            "done": {"outcome": "unconfirmed"},
            "secret": operation == "enter_text",
            **({"unchanged": True} if after == before else {"screen": _screen(after, {})}),
        }

    async def _settled(self) -> list[Json]:
        elements = await self._elements()
        for _ in range(15):
            await asyncio.sleep(0.1)
            previous, elements = elements, await self._elements()
            if elements == previous:
                break
        return elements

    async def _elements(self) -> list[Json]:
        found = (await self._call("interactiveElements"))["elements"]
        kept = ("type", "key", "text", "bounds", "enabled", "onPressed")
        return [{k: element[k] for k in kept if k in element} for element in found if element.get("visible", True)]

    async def _call(self, name: str, params: Json | None = None) -> Json:
        try:
            return await self._connection.call(PREFIX + name, params, 70 if params else 10)
        except RpcError as error:
            if error.number == METHOD_NOT_FOUND:
                raise Unsupported(f"This version of the published package has no {name}.") from None
            details = json.loads(error.details)["exception"] if error.details.startswith('{"exc') else error.details
            raise MarionetteError(f"The app's package refused {name}: {quote(cut(details, 500))}") from None


def _text(value: object) -> str:
    return ",".join(value) if isinstance(value, list) else f"{value:g}" if isinstance(value, float) else str(value)


def _is_disabled(element: Json) -> bool:
    return str(element.get("enabled")).lower() in ("false", "disabled") or element.get("onPressed") == "null"


def _address(element: Json, others: list[Json], selector: Json) -> Json:
    """A name by which their first match is this element, or else its middle."""
    for name, value in selector.items():
        if next(other for other in others if other.get(name) == value) is element:
            return {name: value}
    box = element["bounds"]
    return {"x": _text(box["x"] + box["width"] / 2), "y": _text(box["y"] + box["height"] / 2)}


def _line(element: Json) -> Json:
    line: Json = {name: cut(str(element[name]), 300) for name in _NAMES if element.get(name)}
    if any(word in element["type"] for word in ("Field", "Editable", "Input")) and line.pop("text", None):
        # It may be a password in clear, and nothing reliable says whether it is.
        line["hidden"] = len(element["text"])
    box = element.get("bounds")
    extra = {"bounds": [round(box[side]) for side in ("x", "y", "width", "height")]} if box else {}
    return line | extra | {"states": ["disabled"] if _is_disabled(element) else []}


def _screen(elements: list[Json], args: Json) -> Json:
    lines = [*map(_line, elements)]
    lines = [
        line for line in lines if args.get("query", "").lower() in " ".join(line.get(n, "") for n in _NAMES).lower()
    ]
    most = args.get("limit", 200)
    return {"lines": lines[:most], "cut": max(0, len(lines) - most)}


def _image(png: str) -> Json:
    return {"png": png, "size": list(struct.unpack(">II", base64.b64decode(png[:32])[16:24]))}
