"""The app's hottest functions, from the VM's own samples."""

import collections

from marionette_mcp.debug import swallowing
from marionette_mcp.errors import MarionetteError
from marionette_mcp.facts import Cost, Source
from marionette_mcp.flutter.project import OUR_FOLDER, path_of
from marionette_mcp.protocol.connection import Connection
from marionette_mcp.text import Json
from marionette_mcp.vmservice.objects import line_of

MOST_FUNCTIONS = 10
# Under these, the app's code runs for our reading of the screen.
_OUR_READING = "/src/rules/screen.dart"


class Sampling:
    """A VM that cannot sample, as on the web, gives no functions."""

    def __init__(self, connection: Connection) -> None:
        self._connection, self._vm = connection, connection.vm
        self._began: int | None = None
        self._was_on = True

    async def start(self) -> None:
        with swallowing(MarionetteError):
            flags = (await self._vm.call("getFlagList"))["flags"]
            self._was_on = {flag["name"]: flag.get("valueAsString") for flag in flags}.get("profiler") == "true"
            await self._vm.call("setFlag", {"name": "profiler", "value": "true"})
            self._began = (await self._vm.call("getVMTimelineMicros"))["timestamp"]

    async def hottest(self) -> tuple[Cost, ...] | None:
        """Each sample counts for the innermost of the app's functions in it, so with the library code that it calls."""
        with swallowing(MarionetteError):
            if self._began is not None:
                span = {"timeOriginMicros": self._began, "timeExtentMicros": 1 << 40}
                return await self._costs(await self._connection.call("getCpuSamples", span, 30))
        return None

    def stop(self) -> None:
        if not self._was_on:
            self._vm.send("setFlag", {"name": "profiler", "value": "false"})

    async def _costs(self, profile: Json) -> tuple[Cost, ...] | None:
        urls = [function.get("resolvedUrl", "") for function in profile["functions"]]
        own = {number for number, url in enumerate(urls) if self._is_own(url)}
        ours = {number for number, url in enumerate(urls) if url.endswith(_OUR_READING)}
        stacks = (sample["stack"] for sample in profile["samples"] if ours.isdisjoint(sample["stack"]))
        ticks = collections.Counter(next((number for number in stack if number in own), -1) for stack in stacks)
        del ticks[-1]
        costs = []
        for number, count in ticks.most_common(MOST_FUNCTIONS):
            function = profile["functions"][number]["function"]
            place = await line_of(self._vm, self._connection.isolate or "", function) or urls[number]
            source = Source(self._connection.project.shorten(place))
            costs.append(Cost(name=_name_of(function), source=source, micros=count * profile["samplePeriod"]))
        return tuple(costs) if profile["samples"] else None

    def _is_own(self, url: str) -> bool:
        project, path = self._connection.project, path_of(url)
        is_inside = bool(path and project.root and path.is_relative_to(project.root)) and OUR_FOLDER not in url
        return (is_inside and "/marionette_flutter/" not in url) or url.startswith(f"package:{project.name}/")


def _name_of(function: Json) -> str:
    owner = function.get("owner", {})
    name = function["name"].replace("<anonymous closure>", "closure")
    return f"{_name_of(owner)}.{name}" if owner.get("type") in ("@Class", "@Function") else str(name)
