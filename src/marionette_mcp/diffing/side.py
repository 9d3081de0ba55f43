"""One of the two apps."""

import asyncio
import functools
from collections.abc import Callable
from pathlib import Path
from typing import Protocol

from msgspec import Struct

from marionette_mcp.app.app import App
from marionette_mcp.debug import swallowing
from marionette_mcp.diffing import observations
from marionette_mcp.diffing.observations import Line, Observation
from marionette_mcp.diffing.storage import Storage
from marionette_mcp.errors import MarionetteError
from marionette_mcp.results import ActionResult, Effects, Refused, Result
from marionette_mcp.steps.step import Step
from marionette_mcp.text import HIDDEN, Json, quote

# Animations run so many times as fast, so that their ends are compared.
HURRIED = 20
# The longest listing that an app gives.
MOST_LISTED = 5000


class Setup(Struct, frozen=True):
    """How both apps start."""

    before: tuple[Step, ...]
    seed: int
    state: Path | None = None
    # The size to give the screen, unless `before` does.
    screen: tuple[int, int] | None = None
    speed: float = HURRIED


class Launcher(Protocol):
    """A `Session`, which lies above this layer."""

    async def launch(self, project: Path, **options: Json) -> Effects: ...

    def app(self) -> App: ...

    async def close(self) -> None: ...


class Side:
    app: App

    def __init__(self, new_session: Callable[[], Launcher], copy: Path, project: Path, build: Json) -> None:
        """`project` lies in `copy`, and `build` has further arguments for `launch`."""
        self._new_session, self._copy, self.project, self._build = new_session, copy, project, build
        self._session: Launcher | None = None
        self._storage = Storage()
        self._folder: Path | None = None
        self._events: list[Line] = []
        self._requests: dict[str, tuple[bool, list[Line]]] = {}
        # What could not be read of each request, by its id.
        self._unread: dict[str, str | None] = {}
        self._failure: tuple[str, str] | None = None
        self._is_unmoved = False

    @property
    def is_running(self) -> bool:
        return self._session is not None and self.app.is_running

    async def start(self, setup: Setup) -> None:
        self._events, self._requests, self._unread, self._failure = [], {}, {}, None
        started = None
        if self.is_running:
            with swallowing(MarionetteError):  # The last steps may have left it beyond a restart.
                started = await self.app.start_afresh(setup.before, state=setup.state, seed=setup.seed)
        self._note(started or await self._launch(setup))
        await self.app.set_animation_speed(setup.speed)
        if setup.screen and ((is_default := await self.app.has_default_model()) or not await self.app.model()):
            self._note(await self.app.set_display(size="{}x{}".format(*setup.screen), reset=is_default))

    async def _launch(self, setup: Setup) -> Effects:
        await self.close()
        session = self._new_session()
        start: Json = {"before": [step.as_json() for step in setup.before], "state": setup.state, "seed": setup.seed}
        try:
            greeting = await session.launch(self.project, **self._build, **start)
            self.app = session.app()
            self._folder = await self.app.storage_folder()
        except BaseException:
            await session.close()
            raise
        self._session = session
        return greeting

    async def close(self) -> None:
        session, self._session = self._session, None
        if session:
            await session.close()

    async def do(self, step: Step) -> Result | None:
        """None if it was not done. The next observation says why."""
        self._failure = None
        try:
            result = await self.app.perform(step.declaration, step.args)
        except MarionetteError as error:
            self._is_unmoved = isinstance(error, Refused) and (not error.refusal.sent or error.code == "last_route")
            if isinstance(error, Refused):
                self._note(error.effects)
            self._failure = error.code, str(error).partition("\n")[0]
            return None
        self._note(result)
        return result

    def forget_refusal(self) -> bool:
        """Whether the step that failed has left the app as it was. It then counts as not having been tried."""
        if self._is_unmoved:
            self._failure = None
        return self._is_unmoved

    async def observe(self) -> Observation:
        app, screen, picture = self.app, None, None
        try:
            self._note(settled := await app.settle())
            if settled.unread:
                raise MarionetteError(settled.unread, "unreachable")
            self._note(listing := await app.get_interactive_elements(limit=MOST_LISTED))
            screen = listing.screen
            await self._read_requests()
            with swallowing(Refused):  # It has drawn nothing.
                picture = await app.capture_frame()
        except MarionetteError as error:
            self._failure = self._failure or (error.code, str(error).partition("\n")[0])
        stored = []
        if self._folder:
            stored = await asyncio.to_thread(self._storage.lines, self._folder, app.without_secrets, self._neutral_text)
        events = self._neutral([*(line for _, lines in self._requests.values() for line in lines), *self._events])
        unread = [*filter(None, self._unread.values())]
        if screen and screen.cut:
            unread.append(f"a screen's elements past the first {MOST_LISTED:,}")
        return Observation(self._failure, screen, picture, events, self._neutral(stored), tuple(unread))

    def _note(self, result: Result) -> None:
        if isinstance(result, Effects):
            self._events += map(observations.of_error, result.errors)
            self._events += [line for call in result.calls for line in observations.of_call(call)]
            self._events += [
                Line("left", f"{it.kind} {quote(it.target)}") for it in result.exits if it.kind != "request"
            ]

    async def _read_requests(self) -> None:
        network, hide = await self.app.get_network(), self.app.without_secrets
        for request in network.requests:
            if not self._requests.get(request.id, (False,))[0]:
                whole, unread = request, None
                if not request.asset or HIDDEN in request.url:
                    try:
                        whole = await self.app.request_with_secrets(request.id)
                    except MarionetteError:  # The app keeps only so many bodies.
                        unread = f"the headers and body of {observations.head_of_request(request)}"
                self._unread[request.id] = unread or observations.unread_of(hide(whole))
                lines = observations.of_request(whole, hide, self._neutral_text)
                self._requests[request.id] = not request.is_pending, lines
        if network.dropped + len(network.requests) > len(self._requests):
            self._unread[""] = "the first requests of a step that made more than the app keeps"

    def _neutral(self, lines: list[Line]) -> tuple[Line, ...]:
        text = self._neutral_text("\n".join(line.text for line in lines))
        return tuple(Line(line.kind, it) for line, it in zip(lines, text.split("\n"), strict=False))

    def _neutral_text(self, text: str) -> str:
        """Without the folders that tell this app from the other."""
        for folder, name in ((self._folder, "PHONE"), (self._copy, "REPOSITORY")):
            text = text.replace(_as_quoted(folder), name) if folder else text
        return text


@functools.lru_cache(maxsize=16)
def _as_quoted(folder: Path) -> str:
    return quote(str(folder))[1:-1]


def durable(step: Step, result: Result | None) -> Step | None:
    """A step that named its target by a ref, as it can be repeated. None if only its coordinates will do."""
    if "ref" not in step.args:
        return step
    if not isinstance(result, ActionResult) or not result.selector or result.fleeting:
        return None
    return Step(step.tool, result.selector | {name: it for name, it in step.args.items() if name != "ref"})
