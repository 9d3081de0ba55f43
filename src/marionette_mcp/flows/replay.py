"""Runs a flow on a connected app, with no model."""

import base64
import contextlib
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Literal

from marionette_mcp.app import display, headless
from marionette_mcp.app.session import Session
from marionette_mcp.commands import COMMANDS
from marionette_mcp.commands.steps import Step
from marionette_mcp.errors import MarionetteError
from marionette_mcp.flows.format import Flow, FlowStep
from marionette_mcp.text import without_auth_codes


@dataclass
class StepResult:
    step: FlowStep
    status: Literal["passed", "failed", "not run"] = "not run"
    text: str = ""
    seconds: float = 0
    picture: bytes | None = None


@dataclass
class FlowResult:
    flow: Flow
    steps: list[StepResult] = field(default_factory=list)

    @property
    def failure(self) -> StepResult | None:
        return next((result for result in self.steps if result.status == "failed"), None)

    @property
    def seconds(self) -> float:
        return sum(result.seconds for result in self.steps)


async def replay(
    session: Session,
    flow: Flow,
    steps: list[Step],
    on_step: Callable[[StepResult], None],
    *,
    restart: bool,
    pictures: bool,
) -> FlowResult:
    """Stops at the first step that fails, or during which the app throws or overflows."""
    outcome = FlowResult(flow, [StepResult(step) for step in flow.steps])
    for result, step in zip(outcome.steps, steps, strict=True):
        began = time.monotonic()
        try:
            if result is outcome.steps[0]:
                await _begin(session, flow, restart)
            reply = await step.command.run(session, step.args, recorded=False)
            result.status, result.text = "passed", reply.text
            if reply.data.get("errors") and not flow.allow_errors:
                result.status = "failed"
                result.text = f"The app reported an error. `allow_errors: true` would let it pass.\n{reply.text}"
        except MarionetteError as error:
            result.status, result.text = "failed", without_auth_codes(str(error))
            with contextlib.suppress(MarionetteError):
                result.text += "\n" + (await COMMANDS["get_interactive_elements"].run(session, {})).text
        result.seconds = time.monotonic() - began
        if pictures:
            with contextlib.suppress(MarionetteError):
                result.picture = base64.b64decode((await session.app(None).request("screenshot"))["images"][0]["png"])
        on_step(result)
        if result.status == "failed":
            break
    return outcome


async def _begin(session: Session, flow: Flow, restart: bool) -> None:
    if restart:
        await COMMANDS["hot_restart"].run(session, {}, recorded=False)
    app = session.app(None)
    # A real device has the screen that its owner chose. The headless engine's is arbitrary.
    if flow.screen and headless.is_headless(app.link) and not app.limits:
        await display.change(app, display.Display(size=flow.screen))
    # What went wrong before the flow began is not the flow's failure.
    app.memory.errors_told = (await app.request("settle"))["now"]
