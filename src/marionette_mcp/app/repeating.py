"""Several tools in one call."""

from typing import Annotated

from marionette_mcp import caller, render
from marionette_mcp.app.family import Family, Peers
from marionette_mcp.debug import swallowing
from marionette_mcp.errors import BadInput, MarionetteError, Unreachable
from marionette_mcp.facts import Screen
from marionette_mcp.results import Listing, Result, StepsResult
from marionette_mcp.steps.step import Step
from marionette_mcp.text import Json
from marionette_mcp.tools.declaration import TOOLS, tool
from marionette_mcp.tools.params import About

MOST_STEPS = 100


class Repeating(Family):
    family = "Repeating"
    _peers: Peers

    @tool(stands_alone=True)
    async def run_steps(
        self,
        steps: Annotated[list[Json], About('Each like {"tool": "tap", "args": {"text": "Save"}}.', most=MOST_STEPS)],
    ) -> StepsResult:
        """Run several tools in order, stopping at the first failure."""
        return await self._run_in_order([Step.parse(*pair) for pair in enumerate(steps, 1)])

    async def _run_in_order(self, steps: list[Step]) -> StepsResult:
        results: list[Result] = []
        app: Family = self
        for number, step in enumerate(steps, 1):
            await caller.progress(f"Step {number} of {len(steps)}: {step.tool}")
            try:
                app = self._peers.app(step.app) if step.app else self
                results.append(await app.perform(step.declaration, step.args))
            except MarionetteError as error:
                done = StepsResult(results=tuple(results), screen=await _screen_of(app))
                message = render.steps.stopped(done, len(steps), step.tool, error)
                # Those kinds say that nothing was done, which no longer holds.
                is_understated = isinstance(error, BadInput | Unreachable)
                raise (MarionetteError(message, error.code) if is_understated else error.saying(message)) from None
        screen = None if isinstance(results[-1], Listing) else await _screen_of(app)
        return StepsResult(results=tuple(results), screen=screen)


async def _screen_of(app: Family) -> Screen | None:
    with swallowing(MarionetteError):
        listing = await app.perform(TOOLS["get_interactive_elements"], {})
        return listing.screen if isinstance(listing, Listing) else None
    return None
