"""What can befall an app on a real phone, as the steps that bring it about and the steps that end it."""

import re
from collections.abc import Iterator

from msgspec import Struct

from marionette_mcp.explore.subject import Phone
from marionette_mcp.facts import PlatformCall, Request
from marionette_mcp.results import Effects
from marionette_mcp.steps.step import Step
from marionette_mcp.text import Json, matches

# In ms. A request is delayed until its stub is cleared, which is sooner than this, so no step depends on timing.
LATENCY = 30_000
MAX_REQUESTS = 3
# The largest that Android offers. iOS goes further.
LARGE_TEXT = 2
# What permission_handler and geolocator answer once a person has said no. Each has 0 for that.
_DENIALS: dict[str, list[Json]] = {
    "flutter.baseflow.com/permissions/*": [
        {"method": "checkPermissionStatus", "result": 0},
        {"method": "requestPermissions", "result": dict.fromkeys(map(str, range(40)), 0)},
    ],
    "flutter.baseflow.com/geolocator*": [
        {"method": "*Permission", "result": 0},
        {"method": "get*Position", "error": "PERMISSION_DENIED"},
    ],
}


class Disturbance(Struct, frozen=True):
    """`begin` comes before the gesture that it disturbs, if there is one, and `then` and `end` come after."""

    name: str
    begin: tuple[Step, ...]
    end: tuple[Step, ...]
    then: tuple[Step, ...] = ()
    # The tool to use in place of the gesture's own.
    tool: str | None = None

    @property
    def is_of_display(self) -> bool:
        return any(step.tool == "set_display" for step in self.begin)


def of_screen(phone: Phone) -> Iterator[Disturbance]:
    lifecycle = [Step("set_lifecycle", {"state": state}) for state in ("paused", "resumed")]
    yield Disturbance("background", (lifecycle[0],), (lifecycle[1],))
    if (usual := _as_phone(phone)) is None:
        return
    # Flutter's widgets must go on adapting to the same platform, which a size by itself does not have.
    small = {"size": "small_phone", "orientation": "portrait"}
    if "model" in usual:
        small["platform"] = _platform_of(usual)
    yield _display("small_phone", phone, {name: value for name, value in usual.items() if name != "model"} | small)
    yield _display("large_text", phone, usual | {"text_scale": LARGE_TEXT})
    yield _display("landscape", phone, usual | {"orientation": "landscape"})


def of_field(phone: Phone) -> Iterator[Disturbance]:
    """For a tap on a field. The smallest model's keyboard leaves the least room."""
    if (usual := _as_phone(phone)) is not None:
        small = {"model": "iphone_se", "platform": _platform_of(usual)}
        raised = _display("keyboard", phone, {name: value for name, value in usual.items() if name != "size"} | small)
        yield Disturbance(raised.name, raised.begin, raised.end, then=(Step("press_back_button", {}),))


def of_start(phone: Phone, effects: Effects) -> Iterator[Disturbance]:
    """For the requests and the plugin calls that are among `effects`."""
    if not phone.can_stub:
        return
    if requests := _requests(effects):
        if not all(has_failed(request) for request in effects.requests if _is_for_data(request)):
            yield _stubbed("offline", requests, {"fail": "offline"})
        yield _stubbed("server_error", requests, {"status": 500, "body": "Internal Server Error"})
        yield _stubbed("slow_server", requests, {"latency": LATENCY})
    if denial := _denial(effects.calls):
        yield denial


def of_gesture(phone: Phone, effects: Effects, *, may_tap_twice: bool) -> Iterator[Disturbance]:
    """For a gesture that has had these `effects` when nothing disturbed it."""
    begin: tuple[Step, ...] = ()
    end: tuple[Step, ...] = ()
    for disturbance in of_start(phone, effects):
        yield disturbance
        if disturbance.name == "slow_server":
            begin, end = disturbance.begin, disturbance.end
            yield Disturbance("back_during_request", begin, end, then=(Step("press_back_button", {}),))
    if may_tap_twice:
        # The second tap comes while the request of the first is still under way.
        yield Disturbance("double_tap", begin, end, tool="double_tap")


def _is_for_data(request: Request) -> bool:
    return not request.asset and request.url.startswith("http")


def has_failed(request: Request) -> bool:
    """With nothing of ours in its way."""
    return request.error is not None and not request.held


def _as_phone(phone: Phone) -> Json | None:
    """The display in force, on a phone's screen if it has none. None for an app that runs as a desktop's."""
    display = phone.display
    if display is None or display.get("platform") in ("macos", "windows", "linux"):
        return None
    return display if "model" in display else display | {"size": "phone"}


def _platform_of(display: Json) -> str:
    return str(display.get("platform") or ("android" if display.get("model", "pixel") == "pixel" else "ios"))


def _display(name: str, phone: Phone, args: Json) -> Disturbance:
    """Each step sets the whole display, so one such disturbance can follow another that has not ended."""
    begin, end = (Step("set_display", {"reset": True, **it}) for it in (args, phone.display or {}))
    return Disturbance(name, (begin,), (end,))


def _requests(effects: Effects) -> list[Json]:
    """The first few, each as a stub names it. The * takes any query, and keeps the name apart from the user's stubs."""

    def named(request: Request) -> tuple[str, str]:
        return re.split("[?#]", request.url)[0].rstrip(".") + "*", request.method

    names = dict.fromkeys(named(request) for request in effects.requests if _is_for_data(request))
    return [{"url": url, "method": method} for url, method in names][:MAX_REQUESTS]


def _stubbed(name: str, requests: list[Json], answer: Json) -> Disturbance:
    return Disturbance(
        name,
        begin=tuple(Step("stub_request", request | answer) for request in requests),
        end=tuple(Step("stub_request", request | {"clear": True}) for request in requests),
    )


def _denial(calls: tuple[PlatformCall, ...]) -> Disturbance | None:
    """A person says no to the plugins that ask for a permission among `calls`."""
    channels = [channel for channel in _DENIALS if any(matches(channel, call.channel) for call in calls)]
    begin = (Step("stub_plugin", {"channel": it, **answer}) for it in channels for answer in _DENIALS[it])
    end = (Step("stub_plugin", {"channel": channel, "clear": True}) for channel in channels)
    return Disturbance("denied_permission", tuple(begin), tuple(end)) if channels else None
