"""Why a screen is slow."""

import asyncio
import time
from typing import Annotated

from marionette_mcp.app.dispatcher import Dispatcher
from marionette_mcp.app.repeating import MOST_STEPS, Repeating
from marionette_mcp.app.reporter import Began, Reporter
from marionette_mcp.debug import swallowing
from marionette_mcp.device.base import Device
from marionette_mcp.errors import BadInput, MarionetteError
from marionette_mcp.protocol.connection import Connection
from marionette_mcp.protocol.messages import Profiled
from marionette_mcp.protocol.sampling import Sampling
from marionette_mcp.results import Profile
from marionette_mcp.steps.step import Step
from marionette_mcp.text import Json
from marionette_mcp.tools.declaration import tool
from marionette_mcp.tools.params import About


def _profile_rule(args: Json) -> None:
    if {"steps", "duration"} <= args.keys():
        raise BadInput("Pass either steps or duration.")


class Profiling(Repeating):
    family = "Explaining"
    _connection: Connection
    _device: Device
    _dispatcher: Dispatcher
    _reporter: Reporter

    @tool(rule=_profile_rule, stands_alone=True)
    async def profile(
        self,
        steps: Annotated[list[Json] | None, About("As run_steps takes them.", is_plain=True, most=MOST_STEPS)] = None,
        *,
        duration: Annotated[int | None, About("Time to watch, in ms. By default, 3 s.", least=1, most=50_000)] = None,
    ) -> Profile:
        """Say why a screen is slow: its frames, widgets and functions during steps, or for duration ms."""
        calls = [Step.parse(*pair) for pair in enumerate(steps or [], 1)]
        if any(call.app or call.tool == "hot_restart" for call in calls):
            raise BadInput("A profile is of one app, and cannot span a restart.")
        position = await self._reporter.listen()
        sampling = Sampling(self._connection)
        begun = await self._dispatcher.request("profile", {"start": True}, Profiled)
        try:
            await sampling.start()
            began = time.monotonic()
            await (self._run_in_order(calls) if calls else asyncio.sleep((duration or 3000) / 1000))
            seconds = time.monotonic() - began
            figures = await self._dispatcher.request("profile", Began(position, begun).as_args(), Profiled)
            functions = await sampling.hottest()
        except BaseException:
            with swallowing(MarionetteError):
                await asyncio.shield(self._dispatcher.request("profile", {}, Profiled))
            raise
        finally:
            sampling.stop()
        effects = await self._reporter.effects(figures, Began(position, begun))
        return Profile(
            errors=effects.errors,
            seconds=seconds,
            steps=len(calls),
            is_debug=figures.is_debug,
            frames=tuple((ui / 1000, None if self._device.is_headless else gpu / 1000) for ui, gpu in figures.frames),
            widgets=tuple(sorted(figures.widgets, key=lambda cost: -cost.micros)),
            functions=functions,
        )
