"""One call of `explore`: from sealing the app, over the walks of all jobs, to putting the app back."""

import asyncio
import contextlib
import time
from dataclasses import dataclass, field
from pathlib import Path

import msgspec
from msgspec import structs

from marionette_mcp import files
from marionette_mcp.app.app import App, TwinLauncher
from marionette_mcp.debug import swallowing
from marionette_mcp.errors import MarionetteError, Unsupported
from marionette_mcp.explore import summary
from marionette_mcp.explore.app_subject import AppSubject, Plan
from marionette_mcp.explore.courses import SEAL, Course, Origin
from marionette_mcp.explore.driver import Ended
from marionette_mcp.explore.explorer import Explorer, Team
from marionette_mcp.explore.progress import Progress
from marionette_mcp.explore.subject import Start
from marionette_mcp.facts import Note
from marionette_mcp.phone import har
from marionette_mcp.phone.changes import RequestStub
from marionette_mcp.render import explore_reports
from marionette_mcp.results import Exploration
from marionette_mcp.steps import flow_file
from marionette_mcp.steps.recorder import RESTART
from marionette_mcp.steps.step import Step

# In seconds: what is kept back for the last restart, and how far a step or a replay that has begun may run over.
RESERVE, OVERRUN = 3.0, 9.0
_STILL_SEALED = "It could not restart the app at the end, so writes stay held back until the app is launched again."


class Options(msgspec.Struct, frozen=True):
    """Those that a further call must have too, if it is to go on from this one."""

    seed: int
    avoid: list[str]
    disturbances: frozenset[str]
    allows_writes: bool
    folder: str


class Checkpoint(msgspec.Struct):
    """An unfinished exploration. The next `explore` resumes it if the options match and the app has not restarted."""

    options: Options
    prelude: list[Step]
    # The flows as they were given, and as courses with their answers.
    flows: list[Course]
    courses: list[Course]
    # Stubs that repeat the answers to the writes that the app made before `explore` was called.
    answers: list[RequestStub]
    progress: Progress


@dataclass
class ExploreRun:
    _app: App
    _options: Options
    # Why each job that has stopped early did.
    _stops: list[str] = field(default_factory=list)
    # The further jobs whose apps have started.
    _joined: list[asyncio.Task[object]] = field(default_factory=list)

    async def run(self, seconds: float, flows: list[flow_file.Flow], twins: list[TwinLauncher]) -> Exploration:
        app, options, began = self._app, self._options, time.monotonic()
        for flow in flows:
            flow.resolve(app.variables)
        folder, given = Path(options.folder), [Course.of(flow) for flow in flows]
        await self._require_control(given)
        notes = await self._keep_storage(folder / "start.state")
        origin = await self._origin()
        given = [self._without_launch_head(course, origin) for course in given]
        checkpoint = await self._resumed(origin, given)
        plan = Plan(origin, [], app.variables, folder, options.avoid, is_sealed=not options.allows_writes)
        checkpoint = checkpoint or Checkpoint(options, origin.prelude, given, [], await self._answers(), Progress())
        until = began + max(seconds - RESERVE, seconds / 2)
        team = Team(checkpoint.progress, until, options.seed, options.disturbances)
        # A client that gives up cancels every wait, and the walk must still put the app back before it lifts the seal.
        walk = asyncio.create_task(self._walk(plan, checkpoint, team, twins))
        try:
            await asyncio.shield(walk)
        finally:
            walk.cancel()
            await asyncio.wait([walk])
        found = summary.of(
            team.progress, folder, options.avoid, allows_writes=options.allows_writes, flows=len(plan.courses)
        )
        facts = {
            "stopped": " ".join(dict.fromkeys(self._stops)) or found.stopped,
            "notes": notes,
            "seconds": time.monotonic() - began,
            "jobs": 1 + len(self._joined),
        }
        result = app.without_secrets(structs.replace(found, **facts))
        is_over = not result.pending and not any(fault.awaits_replay for fault in result.faults)
        with swallowing(MarionetteError):  # The app may have exited.
            await app.keep_checkpoint("" if is_over else msgspec.json.encode(checkpoint, enc_hook=str).decode())
        files.write(folder / "report.html", explore_reports.page(result))
        files.write(folder / "junit.xml", explore_reports.junit(result))
        return result

    async def _keep_storage(self, file: Path) -> tuple[Note, ...]:
        """If the steps since the last restart cannot make again what the app has stored, each start has that."""
        app, recording = self._app, self._app.recording
        earlier = recording.steps[: len(recording.steps) - len(recording.since_restart())]
        has_acted = any(
            not (step.can_precede_main or step.in_flow.is_check or step.tool == RESTART) for step in earlier
        )
        if not ((has_acted or recording.overflowed) and app.has_kept_storage) or not await app.storage_folder():
            return ()
        await app.save_state(file, overwrite=True)
        app.started_from(file)
        recording.steps.append(Step(RESTART, {}))
        return (Note(kind="explored_from_state", message=file.name),)

    async def _origin(self) -> Origin:
        app = self._app
        size = next(iter((await app.survey()).screen.sizes), None)
        recorded, prelude = app.recording.steps, app.recording.since_restart()
        earlier = [step for step in recorded[: len(recorded) - len(prelude)] if step.can_precede_main]
        return Origin(earlier, prelude, size, str(app.state) if app.state else None, app.seed, app.recording.clock)

    def _without_launch_head(self, course: Course, origin: Origin) -> Course:
        """`--launch` has put a flow's head in force already."""

        def resolved(steps: list[Step]) -> list[object]:
            return [step.resolved(self._app.variables).as_json() for step in steps]

        is_in_force = course.head and resolved(origin.prelude[-len(course.head) :]) == resolved(course.head)
        return structs.replace(course, head=[]) if is_in_force else course

    async def _require_control(self, given: list[Course]) -> None:
        app = self._app
        is_ours = await app.waits_before_main()
        if not app.can_reload and not is_ours:
            raise Unsupported("Not explored: it needs a debug build under `flutter run`, to restart the app.")
        if not is_ours and any(course.state for course in given):
            raise Unsupported("Not explored: a flow's state needs an app that launch has started.")
        if self._options.allows_writes:
            return
        try:
            await app.require_seal("Holding writes back")
        except Unsupported as error:
            raise error.saying(f"Not explored: {error} To explore it all the same, pass allow_writes.") from None

    async def _resumed(self, origin: Origin, given: list[Course]) -> Checkpoint | None:
        stored = await self._app.checkpoint()
        with swallowing(msgspec.DecodeError):
            last = msgspec.json.decode(stored, type=Checkpoint, dec_hook=lambda kind, value: kind(value))
            if (last.options, last.prelude, last.flows) == (self._options, origin.prelude, given):
                return last
        return None

    async def _answers(self) -> list[RequestStub]:
        """The steps that we were given are repeated after each restart, and their writes must not be."""
        exchanges = [] if self._options.allows_writes else await self._app.real_exchanges()
        return har.stubs_for(it for it in exchanges if it.request.method not in ("GET", "HEAD"))

    async def _walk(self, plan: Plan, checkpoint: Checkpoint, team: Team, twins: list[TwinLauncher]) -> None:
        app, subject = self._app, None

        def must_stay_sealed() -> bool:
            """An app that has not been restarted may yet send what we made it queue."""
            return plan.is_sealed and subject is not None and subject.has_been_driven

        with app.recording_apart():
            async with app.stubbing_apart(unless=must_stay_sealed):
                subject = await AppSubject.of(app, plan)
                try:
                    checkpoint.courses = plan.courses = checkpoint.courses or await self._rehearse(subject, checkpoint)
                    others = [asyncio.create_task(self._join(twin, plan, team)) for twin in twins]
                    try:
                        await self._explore(subject, team)
                        # The other jobs end the work that they have begun. One that is still starting is given up.
                        await asyncio.gather(*self._joined)
                    finally:
                        for task in others:
                            task.cancel()
                        await asyncio.gather(*others, return_exceptions=True)
                finally:
                    # The app is at the first screen again, with the stubs and the recorded steps that it had.
                    with swallowing(MarionetteError):
                        plain = Course(answers=checkpoint.answers)
                        await subject.go_to(plain, Start(), hurried=True, sealed=plan.is_sealed)
                    with swallowing(MarionetteError):
                        await app.set_animation_speed(1)
                        if must_stay_sealed():
                            self._stops.append(_STILL_SEALED)

    async def _rehearse(self, subject: AppSubject, checkpoint: Checkpoint) -> list[Course]:
        """Runs each flow once as it is, writes included, and keeps the answers to those."""
        app, courses = self._app, []
        for number, flow in enumerate(checkpoint.flows):
            course = structs.replace(flow, answers=checkpoint.answers)
            # The first runs on the app as it stands, whose earlier writes are still on record.
            is_restarted = number > 0 or flow.needs_own_start
            if is_restarted:
                await subject.go_to(course, Start(), hurried=False, sealed=False)
            for step in (step for leg in flow.legs for step in leg):
                try:
                    await app.perform(step.declaration, step.resolved(app.variables).args)
                except MarionetteError as error:
                    raise error.saying(f"Not explored: the step at {step.place} failed. {error}") from None
            answers = [*(checkpoint.answers if is_restarted else ()), *await self._answers()]
            courses.append(structs.replace(flow, answers=answers))
        return courses or [Course(answers=checkpoint.answers)]

    async def _explore(self, subject: AppSubject, team: Team) -> None:
        try:
            with contextlib.suppress(TimeoutError):
                async with asyncio.timeout(max(0, team.until - time.monotonic()) + OVERRUN):
                    await Explorer(subject, team).run()
        except Ended:
            self._stops.append("The app exited.")
        except MarionetteError as error:
            self._stops.append(str(error))

    async def _join(self, twin: TwinLauncher, plan: Plan, team: Team) -> None:
        """A further job. It joins the walk once its app has started."""
        set_up = [step.resolved(plan.variables) for step in plan.origin.set_up]
        try:
            async with twin([*set_up, *([SEAL] if plan.is_sealed else [])]) as app:
                self._joined += filter(None, [asyncio.current_task()])
                try:
                    with app.recording_apart():
                        await self._explore(await AppSubject.of(app, plan), team)
                finally:
                    await self._app.add_coverage_of(app)
        except MarionetteError as error:
            self._stops.append(f"A further app did not start. {error}")
