"""The two apps, taking the same steps."""

import asyncio
import time
from collections.abc import Callable
from pathlib import Path

from msgspec import Struct, field, structs

from marionette_mcp import caller
from marionette_mcp.debug import swallowing
from marionette_mcp.diffing.comparing import Gap, Pair, gap_of
from marionette_mcp.diffing.observations import Observation
from marionette_mcp.diffing.output import Output
from marionette_mcp.diffing.pixels import Box
from marionette_mcp.diffing.side import Setup, Side, durable
from marionette_mcp.errors import BadInput, MarionetteError, Unreachable
from marionette_mcp.events.requests import Exchange
from marionette_mcp.phone import har_text
from marionette_mcp.steps.step import Step
from marionette_mcp.text import bare

# In seconds: how long one app may lag behind the other, and how long both may take to show a first control.
LAG, SPLASH = 1.2, 6.0
# How long a walk's step waits for its target.
PATIENCE = 2
# How often progress is told while only the earlier app is still starting, in seconds.
PULSE = 5.0


class Trail(Struct):
    """A start and the steps from it. `pairs` has the apps at the start, and then after each step that was tried."""

    setup: Setup
    steps: list[Step] = field(default_factory=list)
    pairs: list[Pair] = field(default_factory=list)
    # The flow that it is from, and its first steps and its `steps` as that has them, with their variables.
    flow: Path | None = None
    written_head: list[Step] = field(default_factory=list)
    written: list[Step] = field(default_factory=list)


class Twins:
    def __init__(self, before: Side, after: Side, ref: str, output: Output) -> None:
        """`output` gets a HAR file of the responses that real servers give."""
        self.before, self.after, self._ref, self._output = before, after, ref, output
        self._recording = output.folder / "responses.har"
        self._responses: dict[tuple[str, str], list[Exchange]] = {}
        self.steps_taken = 0

    @property
    def recorded(self) -> list[Step]:
        """The step that gives an app the responses that either has had so far."""
        return [Step("stub_request", {"har": str(self._recording), "strict": False})] if self._responses else []

    async def start(self, setup: Setup) -> None:
        setup = structs.replace(setup, before=(*self.recorded, *setup.before))

        async def start_quietly() -> None:
            """Its progress would only repeat the other's."""
            with caller.named(caller.name()):
                await self.before.start(setup)

        async def tell_of_waiting() -> None:
            await asyncio.wait([present])
            while True:
                await asyncio.sleep(PULSE)
                await caller.progress(f"Still building and starting the app at {bare(self._ref)}")

        present = asyncio.create_task(self.after.start(setup))
        telling = asyncio.create_task(tell_of_waiting())
        try:
            old, new = await asyncio.gather(start_quietly(), present, return_exceptions=True)
        finally:
            telling.cancel()
        for error in (new, old):
            if error and not isinstance(error, MarionetteError):
                raise error
        if isinstance(new, BadInput):
            raise new
        if isinstance(new, MarionetteError):
            raise Unreachable(f"Nothing was compared: the app as it is now does not start. {new}", new.code)
        if isinstance(old, MarionetteError):
            problem = f"Nothing was compared: the app at {bare(self._ref)} does not build or start."
            raise Unreachable(f"{problem} {old}", "ref_did_not_start")

    async def close(self) -> None:
        await asyncio.gather(self.before.close(), self.after.close())

    async def wait_for_controls(self) -> None:
        """An app may begin with a splash screen."""
        until = time.monotonic() + SPLASH
        with swallowing(MarionetteError):
            while not (await self.after.app.survey()).controls and time.monotonic() < until:
                await asyncio.sleep(0.2)

    async def do(self, step: Step) -> bool:
        """Whether both did it."""
        self.steps_taken += 1
        return all(await asyncio.gather(self.before.do(step), self.after.do(step)))

    async def lead(self, step: Step, box: Box | None, last: Pair) -> Step | None:
        """The present app takes a step by a ref, and the earlier follows. Returns the step as both can repeat it.

        If the present app refuses it, nothing is returned, and the earlier is left alone.
        """
        patience = {"timeout": PATIENCE} if "timeout" in step.declaration.params else {}
        result = await self.after.do(step.with_args(**patience))
        if result is None and self.after.forget_refusal():
            return None
        self.steps_taken += 1
        named = durable(step, result)
        if named:
            named = named.with_args(**patience)
            is_done = await self.before.do(named)
            # The earlier app may have the control under another name.
            if is_done or not (box and _has_like(last.before, box) and self.before.forget_refusal()):
                return named
        left, top, width, height = box or (0, 0, 0, 0)
        rest = {name: value for name, value in step.args.items() if name != "ref"}
        placed = Step(step.tool, {"coordinates": {"x": left + width // 2, "y": top + height // 2}, **rest})
        await self.before.do(placed)
        return placed

    async def observe(self, is_news: Callable[[Gap, Pair], bool]) -> Pair:
        """While the apps differ in a way that `is_news`, the slower gets a moment to catch up."""
        until = time.monotonic() + LAG
        while True:
            pair = Pair(*await asyncio.gather(self.before.observe(), self.after.observe()))
            if time.monotonic() > until or not (gap := gap_of(pair)) or not is_news(gap, pair):
                return pair
            await asyncio.sleep(0.3)

    async def record_responses(self) -> bool:
        """Whether a real server has answered either app since it started. From the next start on, both get the same."""
        known = len(self._responses)
        for side in (self.before, self.after):
            fresh: dict[tuple[str, str], list[Exchange]] = {}
            with swallowing(MarionetteError):
                for exchange in await side.app.real_exchanges():
                    fresh.setdefault((exchange.request.method, exchange.request.url), []).append(exchange)
            self._responses = fresh | self._responses
        if len(self._responses) > known:
            exchanges = (exchange for alike in self._responses.values() for exchange in alike)
            self._output.write(self._recording.name, har_text.text_of(exchanges, self.after.app.secrets), private=True)
        return len(self._responses) > known


def _has_like(observation: Observation, box: Box) -> bool:
    """Whether something of about the size of `box` lies under its middle."""
    entries = observation.screen.entries if observation.screen else ()
    x, y, area = box[0] + box[2] // 2, box[1] + box[3] // 2, box[2] * box[3]
    return any(
        left <= x <= left + width and top <= y <= top + height and area / 3 <= width * height <= area * 3
        for left, top, width, height in (it.bounds for it in entries if it.bounds)
    )
