"""Runs a flow on a connected app, with no model."""

import contextlib
import itertools
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Literal

from marionette_mcp.app.app import App
from marionette_mcp.debug import swallowing
from marionette_mcp.errors import MarionetteError
from marionette_mcp.facts import Note
from marionette_mcp.phone.stubs import holds_all_writes
from marionette_mcp.render import phone
from marionette_mcp.render.effects import caused
from marionette_mcp.results import ActionResult, Effects, Result
from marionette_mcp.steps.flow_file import Flow
from marionette_mcp.steps.step import NO_MODEL, Step, head_of

# How long the app is watched after the last step, in seconds.
AFTERMATH = 1.0
# The kinds of note that a replay passes on.
_WARNINGS = ("left_out", "lost_messages", "unsealed", "still_open", "native_client", "host_clock")


@dataclass
class StepResult:
    step: Step
    # The step as a report shows it. A text that may be a password is left out.
    label: str
    status: Literal["passed", "failed", "not run"] = "not run"
    text: str = ""
    seconds: float = 0
    picture: bytes | None = None


@dataclass
class FlowResult:
    flow: Flow
    steps: list[StepResult] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)

    @property
    def failure(self) -> StepResult | None:
        return next((result for result in self.steps if result.status == "failed"), None)

    @property
    def seconds(self) -> float:
        return sum(result.seconds for result in self.steps)


def start_of(flow: Flow, head: list[Step]) -> list[Step]:
    """What the flow's app starts with. A flow that names its `screen` was not recorded on the default model."""
    return [NO_MODEL, *head] if flow.screen else head


async def replay(
    app: App,
    flow: Flow,
    calls: list[Step],
    on_step: Callable[[StepResult], None] = lambda result: None,
    *,
    start: Effects | Literal["restart"] | None = None,
    pictures: bool = False,
) -> FlowResult:
    """Stops at the first step that fails, or during which the app throws or overflows.

    The verdict covers the app until it has come to rest after the last step. It also covers its start, if that is
    the flow's: `start` asks for a restart, or is what came of a start with the flow's `head_of` in force.
    """
    outcome = FlowResult(flow, [StepResult(step, step.label(shows_input=False)) for step in flow.steps])
    start = start or ("restart" if flow.state else None)
    head = head_of(calls) if start else []
    async with contextlib.AsyncExitStack() as stack:
        stack.enter_context(app.recording_apart())
        for number, (result, call) in enumerate(zip(outcome.steps, calls, strict=True)):
            began = time.monotonic()
            try:
                if number == 0:
                    if start:
                        stack.push_async_callback(_hand_back, app, calls)
                    if start == "restart" and not await app.waits_before_main():
                        head = []
                    outcome.warnings += await (
                        _start(app, flow, start, head) if start else _take_over(app, flow, stack)
                    )
                    if not await app.sees_plugin_calls():
                        head = list(itertools.takewhile(lambda call: call.tool != "stub_plugin", head))
                    await _resize(app, flow, head)
                result.text = "In force before main."
                if number >= len(head):
                    outcome.warnings += await _perform(app, flow, call, result)
                if number == len(calls) - 1:
                    outcome.warnings += phone.unused((await _end(app, flow)).unused)
                result.status = "passed"
            except MarionetteError as error:
                result.status, result.text = "failed", str(error)
                result.picture = next(iter(error.pictures), None)
                with swallowing(MarionetteError):
                    result.text += f"\n{await app.get_interactive_elements()}"
            result.label = app.without_secrets(result.label)
            result.seconds = time.monotonic() - began
            if pictures and not result.picture:
                with swallowing(MarionetteError):
                    result.picture = await app.capture_frame()
            on_step(result)
            if result.status == "failed":
                break
    return outcome


async def _perform(app: App, flow: Flow, call: Step, result: StepResult) -> list[str]:
    """Returns warnings."""
    result.text = str(done := await app.perform(call.declaration, call.args))
    if isinstance(done, ActionResult):
        result.label = result.step.label(shows_input=not done.secret)
        if done.was_in_vain:
            raise MarionetteError(result.text, "intercepted")
    _require_no_errors(flow, done, "", result.text)
    return [str(note) for note in done.notes if note.kind in _WARNINGS]


def _require_no_errors(flow: Flow, result: Result, when: str, details: str | None = None) -> None:
    unrecorded = [it for it in result.exits if it.blocked == "unrecorded"] if isinstance(result, Effects) else []
    if unrecorded:
        problem = (
            f"The app asked{when} for what the flow has no response to. Record it again, or add a pass_through stub."
        )
        raise MarionetteError("\n".join([problem, *phone.exits(unrecorded)]), "unrecorded")
    if isinstance(result, Effects) and result.errors and not flow.allow_errors:
        details = details or "\n".join(caused(Effects(errors=result.errors)))
        problem = f"The app reported an error{when}. `allow_errors: true` would let it pass."
        raise MarionetteError(f"{problem}\n{details}", "threw")


async def _start(app: App, flow: Flow, start: Effects | Literal["restart"], head: list[Step]) -> list[str]:
    """Returns warnings."""
    if not isinstance(start, Effects):
        before = start_of(flow, head) if await app.waits_before_main() else head
        start = await app.start_afresh(before, state=flow.state, seed=flow.seed)
    _require_no_errors(flow, start, " as it started")
    notes = [note for note in start.notes if note.kind in _WARNINGS]
    if not app.has_seam and any("har" in step.args and step.args["strict"] for step in head):
        notes.append(Note(kind="unsealed"))
    if not app.has_seam and flow.seed is not None:
        notes.append(Note(kind="no_seed"))
    return [str(app.without_secrets(note)) for note in notes]


async def _take_over(app: App, flow: Flow, stack: contextlib.AsyncExitStack) -> list[str]:
    await app.settle()  # What went wrong before the flow began is not the flow's failure.
    await stack.enter_async_context(app.stubbing_apart())
    return [] if flow.seed is None else ["The flow's seed is in force only with --launch or --restart."]


async def _hand_back(app: App, calls: list[Step]) -> None:
    """The stubs of a flow that started the app stay in force, and are then the user's to clear."""
    if any(holds_all_writes(call.args) for call in calls):
        with swallowing(MarionetteError):  # The app may have exited.
            await app.unlock_stubs()


async def _resize(app: App, flow: Flow, head: list[Step]) -> None:
    """A real device has the screen that its owner chose. The headless engine's is arbitrary."""
    has_model = await app.model() and not await app.has_default_model()
    is_set = has_model or any(call.args.keys() & {"size", "model", "orientation"} for call in head)
    if flow.screen and app.is_headless and not app.limits and not is_set:
        try:
            resized = await app.set_display(size="{}x{}".format(*flow.screen), reset=await app.has_default_model())
        except MarionetteError as error:
            raise error.saying(f"The flow's `screen` cannot be set. {error}") from None
        _require_no_errors(flow, resized, " on the flow's `screen`")


async def _end(app: App, flow: Flow) -> Effects:
    try:
        last = await app.settle(AFTERMATH)
        if last.unread:
            raise MarionetteError(last.unread)
    except MarionetteError as error:
        raise error.saying(f"The step was done, but the app did not come to rest. {error}") from None
    _require_no_errors(flow, last, " after the last step")
    return last
