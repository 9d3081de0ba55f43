"""A real app as the subject of exploring."""

import time
from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path

from marionette_mcp import files
from marionette_mcp.app.app import App
from marionette_mcp.debug import swallowing
from marionette_mcp.errors import MarionetteError
from marionette_mcp.explore import courses, faults
from marionette_mcp.explore.courses import SEAL, Course, Origin
from marionette_mcp.explore.subject import Lines, Phone, Start
from marionette_mcp.facts import Finding
from marionette_mcp.flutter.project import Project
from marionette_mcp.phone import models
from marionette_mcp.phone.changes import RequestStub
from marionette_mcp.protocol.messages import Survey
from marionette_mcp.results import ActionResult, Effects, Refused
from marionette_mcp.steps import flow_text
from marionette_mcp.steps.step import Step
from marionette_mcp.text import Json

# Of animations while it walks. Replays that prove a fault run at the app's own speed.
WALKING_SPEED = 20


@dataclass
class Plan:
    """What the subjects of all jobs have in common."""

    origin: Origin
    courses: list[Course]
    # The values of the variables in the steps that we were given.
    variables: dict[str, str]
    folder: Path
    avoid: list[str]
    is_sealed: bool


class AppSubject:
    def __init__(self, app: App, plan: Plan, saved_stubs: str | None, lasting_display: Json) -> None:
        """Each restart goes back to `saved_stubs` and `lasting_display`. An app that we did not launch has neither."""
        self._app, self._plan = app, plan
        self._saved_stubs, self._lasting_display = saved_stubs, lasting_display
        self._display = lasting_display
        self._speed = 1
        # Whether the app has had a step of our choosing since it last started.
        self.has_been_driven = False
        # The legs of its course that lie ahead, and the recorded answers that are in force.
        self._ahead: list[list[Step]] = []
        self._answers: list[RequestStub] = []

    @classmethod
    async def of(cls, app: App, plan: Plan) -> "AppSubject":
        saved = await app.save_stubs() if await app.waits_before_main() else None
        return cls(app, plan, saved, await app.lasting_display())

    @property
    def project(self) -> Project:
        return self._app.project

    @property
    def phone(self) -> Phone:
        is_ours = self._saved_stubs is not None
        display = {name: value for name, value in self._display.items() if name != models.IS_DEFAULT}
        return Phone(display if is_ours and self._app.is_headless else None, is_ours and self._app.has_seam)

    @property
    def flow_lengths(self) -> list[int]:
        return [len(course.legs) for course in self._plan.courses]

    def now(self) -> float:
        return time.monotonic()

    async def survey(self) -> Survey:
        return await self._app.survey(self._plan.avoid)

    async def act(self, step: Step, patience: float) -> ActionResult:
        self.has_been_driven = True
        if self._answers:
            # They are for the steps that we were given. The flow of a fault holds the writes of all others back.
            await self._app.remove_stubs(self._answers)
            self._answers = []
        if "timeout" in step.declaration.params:
            step = step.with_args(timeout=patience)
        if step.tool != "double_tap":
            return await self._perform(step.resolved({}))
        # Hurried, the next page would be there for the second tap, as it is for no person.
        speed = self._speed
        await self._set_speed(1)
        try:
            return await self._perform(step.resolved({}))
        finally:
            with swallowing(MarionetteError):
                await self._set_speed(speed)

    async def restart(self, start: Start, *, hurried: bool) -> Effects:
        return await self.go_to(self._plan.courses[start.flow], start, hurried=hurried, sealed=self._plan.is_sealed)

    async def go_to(self, course: Course, start: Start, *, hurried: bool, sealed: bool) -> Effects:
        """Its requests and plugin calls are only those of the app's start."""
        app, origin = self._app, self._plan.origin
        head = [step.resolved(self._plan.variables) for step in course.head]
        self._ahead, self._display = list(course.legs), self._lasting_display
        if self._saved_stubs is None:
            started, leading = await app.start_over(), [*course.head, *origin.actions]
        else:
            self._answers = [] if start.before_main else course.answers
            before = [Step("set_display", {"reset": True, **self._display}), *head, *([SEAL] if sealed else [])]
            # The link that started the app is for one start only.
            before += [it.resolved(self._plan.variables) for it in origin.set_up if it.tool == "open_link"]
            before += [step.resolved({}) for step in start.before_main]
            state, seed = origin.state_for(course), origin.seed_for(course)
            started = await app.start_from(self._saved_stubs, before, self._answers, state=state, seed=seed)
            lasting = {"set_display"} if self._lasting_display else set()
            leading = [] if start.before_main else [step for step in origin.actions if step.tool not in lasting]
            for step in head:
                self._note_display(step)
        self._speed, self.has_been_driven = 1, False
        await self._set_speed(WALKING_SPEED)
        done = [started, await self._resize(course.screen or origin.size), await self._repeat(leading)]
        done += [await self.follow_flow() for _ in range(start.depth)]
        await self._set_speed(WALKING_SPEED if hurried else 1)
        whole = _joined(done)
        return Effects(errors=whole.errors, exits=whole.exits, requests=started.requests, calls=started.calls)

    async def follow_flow(self) -> Effects:
        return await self._repeat(self._ahead.pop(0))

    async def _repeat(self, given: list[Step]) -> Effects:
        done: list[Effects] = []
        for step in given:
            try:
                done.append(await self._perform(step.resolved(self._plan.variables)))
                self._note_display(step)
            except MarionetteError as error:
                if faults.in_failure(error):
                    raise
                # An app whose storage lasts may be past these steps already, and a wait may be for what is held back.
                if not (step.in_flow.is_check or (isinstance(error, Refused) and not self._app.is_headless)):
                    where = f"the step at {step.place}" if step.file else "the steps to the first screen"
                    raise MarionetteError(f"After a restart, {where} failed. {error}") from None
        return _joined(done)

    def _note_display(self, step: Step) -> None:
        if step.tool == "set_display":
            self._display = models.merged(self._display, step.resolved(self._plan.variables).args)

    async def _resize(self, size: tuple[int, int] | None) -> Effects:
        """A size with no model does not last over a restart."""
        if not size or not self._app.is_headless or self._display.keys() & {"model", "size"}:
            return Effects()
        if size in (await self.survey()).screen.sizes:
            return Effects()
        return await self._repeat([Step("set_display", {"size": "{}x{}".format(*size)})])

    async def _perform(self, step: Step) -> ActionResult:
        result = await self._app.perform(step.declaration, step.args)
        assert isinstance(result, ActionResult)
        return result

    async def _set_speed(self, speed: int) -> None:
        if speed != self._speed:
            await self._app.set_animation_speed(speed)
            self._speed = speed

    async def aftermath(self, seconds: float) -> Effects:
        return await self._app.settle(seconds)

    async def lines(self, only: Collection[str] | None) -> Lines:
        with swallowing(MarionetteError):  # It only steers. An app that cannot tell is explored all the same.
            found = (await self._app.coverage(only)).files
            return {it.path: dict.fromkeys(it.not_run, False) | dict.fromkeys(it.ran, True) for it in found}
        return {}

    async def audit(self) -> tuple[Finding, ...]:
        """An overflow is a fault, and is reported as one."""
        return tuple(found for found in (await self._app.audit()).findings if found.kind != "overflow")

    async def take_picture(self, name: str) -> str | None:
        file = self._plan.folder / f"screens/{name}.png"
        files.write(file, (await self._app.take_screenshots()).images[0].png)
        return str(file)

    def write_flow(self, name: str, start: Start, steps: list[Step]) -> str:
        origin, course = self._plan.origin, self._plan.courses[start.flow]
        whole = courses.flow_to(origin, course, start, steps, sealed=self._plan.is_sealed)
        file, size = self._plan.folder / f"{name}.yaml", course.screen or origin.size
        files.write(file, flow_text.of(file, whole, size, state=origin.state_for(course), seed=origin.seed_for(course)))
        return str(file)


def _joined(done: list[Effects]) -> Effects:
    return Effects(
        errors=tuple(error for effects in done for error in effects.errors),
        exits=tuple(exit for effects in done for exit in effects.exits),
    )
