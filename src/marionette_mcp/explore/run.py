"""One call of `explore`: the app as its subject, from sealing it to putting it back."""

import asyncio
import contextlib
import os
import time
from collections.abc import AsyncIterator
from dataclasses import dataclass
from pathlib import Path

import msgspec

from marionette_mcp import files
from marionette_mcp.app.app import App
from marionette_mcp.debug import swallowing
from marionette_mcp.errors import MarionetteError, Unsupported
from marionette_mcp.explore import faults, summary
from marionette_mcp.explore.chart import Chart
from marionette_mcp.explore.explorer import Explorer
from marionette_mcp.explore.walker import Broken, Progress
from marionette_mcp.facts import Finding
from marionette_mcp.flutter import sdk
from marionette_mcp.phone import har, stubs
from marionette_mcp.phone.changes import RequestStub
from marionette_mcp.protocol.messages import Survey
from marionette_mcp.render import explore_reports
from marionette_mcp.results import ActionResult, Effects, Exploration
from marionette_mcp.steps import flow_file, flow_text
from marionette_mcp.steps.step import Step
from marionette_mcp.text import Json
from marionette_mcp.tools.declaration import TOOLS

# Of animations while it walks. Replays that prove a fault run at the app's own speed.
WALKING_SPEED = 20
# In seconds: what is kept back for the last restart, and how far a step or a replay that has begun may run over.
RESERVE, OVERRUN = 3.0, 9.0
# They reach the network through FFI, which no seam covers.
_NATIVE_CLIENTS = {"cupertino_http", "rhttp"}


class Checkpoint(msgspec.Struct):
    """An unfinished exploration. The next `explore` resumes it if the options match and the app has not restarted."""

    options: str
    progress: Progress
    # The steps to the first screen, and stubs that repeat the answers to their writes.
    prelude: list[Step]
    answers: list[RequestStub]


@dataclass
class ExploreRun:
    _app: App
    _folder: Path
    _avoid: list[str]
    _allows_writes: bool

    async def run(self, seconds: float, seed: int, flow: Path | None) -> Exploration:
        app, began = self._app, time.monotonic()
        self._size = next((list(size) for size in (await self.survey()).screen.sizes), None)
        if not app.can_reload and not await app.waits_before_main():
            raise Unsupported("Not explored: it needs a debug build under `flutter run`, to restart the app.")
        if not self._allows_writes:
            await self._require_seal()
        options = repr((seed, self._avoid, self._allows_writes, flow, self._folder))
        self._checkpoint = checkpoint = await self._resume(options, seed, flow)
        self._recorded, self._has_model = list(app.recording.steps), bool(await app.model())
        # A client that gives up cancels every wait, and the walk must still put the app back before it lifts the seal.
        walk = asyncio.create_task(self._walk(began + max(seconds - RESERVE, seconds / 2)))
        try:
            stopped = await asyncio.shield(walk)
        finally:
            walk.cancel()
            await asyncio.wait([walk])
        found = summary.of(checkpoint.progress, self._folder, self._avoid, allows_writes=self._allows_writes)
        result = app.without_secrets(msgspec.structs.replace(found, stopped=stopped, seconds=time.monotonic() - began))
        is_over = not result.pending and all(f.excuse or f.reproduced is not None for f in result.faults)
        app.checkpoint = "" if is_over else msgspec.json.encode(checkpoint, enc_hook=str).decode()
        files.write(self._folder / "report.html", explore_reports.page(result))
        files.write(self._folder / "junit.xml", explore_reports.junit(result))
        return result

    async def _require_seal(self) -> None:
        root = self._app.project.root
        try:
            await self._app.require_seam("Holding writes back")
            if native := sorted(_NATIVE_CLIENTS.intersection(sdk.packages_of(root) if root else ())):
                raise Unsupported(f"{' and '.join(native)} can send writes past the seal, through native code.")
        except Unsupported as error:
            raise error.saying(f"Not explored: {error} To explore it all the same, pass allow_writes.") from None

    async def _walk(self, until: float) -> str | None:
        """Returns why the walk stopped early, if it did."""
        try:
            async with self._sealed():
                # Files and sockets that the app has open, and errors of its start, are met from a start of our own.
                is_ours = await self._app.waits_before_main()
                await self._app.set_animation_speed(WALKING_SPEED)
                started = await (self.restart(hurried=True) if is_ours else self.aftermath(0))
                with contextlib.suppress(TimeoutError):
                    async with asyncio.timeout(until + OVERRUN - time.monotonic()):
                        await Explorer(self, self._checkpoint.progress, until).run(started)
        except Broken:
            return "The app exited."
        except MarionetteError as error:
            return str(error)
        return None

    async def _resume(self, options: str, seed: int, flow: Path | None) -> Checkpoint:
        app = self._app
        with swallowing(msgspec.DecodeError):
            last = msgspec.json.decode(app.checkpoint, type=Checkpoint, dec_hook=lambda kind, value: kind(value))
            if (last.options, last.prelude) == (options, app.recording.since_restart()):
                return last
        for step in flow_file.load(flow).resolve(os.environ) if flow else ():
            await app.perform(step.declaration, step.args)
        return Checkpoint(
            options, Progress(Chart(seed)), app.recording.since_restart(), await self._answers_to_writes()
        )

    async def _answers_to_writes(self) -> list[RequestStub]:
        """The steps to the first screen are repeated at each restart, and their writes must not be."""
        exchanges = [] if self._allows_writes else await self._app.real_exchanges()
        return har.stubs_for(it for it in exchanges if it.request.method not in ("GET", "HEAD"))

    @contextlib.asynccontextmanager
    async def _sealed(self) -> AsyncIterator[None]:
        """Afterwards the app is at the first screen again, with the stubs and the recorded steps that it had."""
        app = self._app
        with app.recording_apart():
            async with app.stubbing_apart():
                if not self._allows_writes:
                    await app.answer_with(self._checkpoint.answers)
                    await app.perform(TOOLS["stub_request"], stubs.SEAL)
                try:
                    yield
                finally:
                    with swallowing(MarionetteError):
                        await self.restart(hurried=True)
                    with swallowing(MarionetteError):
                        await app.set_animation_speed(1)

    async def survey(self) -> Survey:
        return await self._app.survey(self._avoid)

    async def act(self, tool: str, args: Json) -> ActionResult:
        result = await self._app.perform(TOOLS[tool], args)
        assert isinstance(result, ActionResult)
        return result

    async def restart(self, *, hurried: bool) -> Effects:
        app = self._app
        started = await app.start_over()
        errors, exits = list(started.errors), list(started.exits)
        await app.set_animation_speed(WALKING_SPEED)
        if self._size and app.is_headless and not self._has_model and await self._size_now() != self._size:
            await app.set_display(size="{}x{}".format(*self._size))
        try:
            for step in filter(_leads_on, self._checkpoint.prelude):
                done = await self.act(step.tool, step.resolved(app.variables).args)
                errors, exits = [*errors, *done.errors], [*exits, *done.exits]
        except MarionetteError as error:
            # An app whose storage lasts may be past these steps already.
            chart = self._checkpoint.progress.chart
            if faults.in_failure(error) or (chart.places and chart.locate(await self.survey()) != 0):
                raise MarionetteError(f"After a restart, the steps to the first screen failed. {error}") from None
        await app.set_animation_speed(WALKING_SPEED if hurried else 1)
        return Effects(errors=tuple(errors), exits=tuple(exits))

    async def _size_now(self) -> list[int] | None:
        return next((list(size) for size in (await self.survey()).screen.sizes), None)

    async def aftermath(self, seconds: float) -> Effects:
        return await self._app.settle(seconds)

    async def look_at(self, number: int) -> tuple[tuple[Finding, ...], str | None]:
        findings = (await self._app.audit()).findings
        picture = self._folder / f"screens/{number + 1}.png"
        files.write(picture, (await self._app.take_screenshots()).images[0].png)
        # An overflow is a fault, and is reported as one.
        return tuple(found for found in findings if found.kind != "overflow"), str(picture)

    def write_flow(self, name: str, steps: list[tuple[str, Json]]) -> str:
        """Its first steps are those that set the phone up, and that led to the first screen."""
        app, prelude = self._app, self._checkpoint.prelude
        earlier = self._recorded[: len(self._recorded) - len(prelude)]
        lead = [*(step for step in earlier if step.in_flow.sets_up), *prelude]
        is_sealed = any(step.tool == "stub_request" and stubs.is_seal(step.args) for step in lead)
        if not self._allows_writes and not is_sealed:
            lead.append(Step("stub_request", stubs.SEAL))
        # A flow needs a step, even for a fault of the app's start.
        whole = [*lead, *(Step(*step) for step in steps)] or [Step("set_lifecycle", {"state": "resumed"})]
        file = self._folder / f"{name}.yaml"
        files.write(file, flow_text.of(file, whole, self._size, state=app.state, seed=app.seed))
        return str(file)


def _leads_on(step: Step) -> bool:
    """Checks lead nowhere, and the set-up is in force from the start."""
    return not step.in_flow.is_check and (not step.can_precede_main or step.tool == "set_display")
