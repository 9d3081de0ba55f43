"""The steps so far as a flow file, and the phone's storage as a state file."""

import asyncio
import contextlib
import os
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated

from marionette_mcp import files
from marionette_mcp.app.actor import Actor
from marionette_mcp.app.dispatcher import Dispatcher
from marionette_mcp.app.family import Family
from marionette_mcp.app.memory import Memory
from marionette_mcp.app.phone_control import PhoneControl
from marionette_mcp.app.settings import require_free
from marionette_mcp.debug import swallowing
from marionette_mcp.errors import BadInput, MarionetteError, Unreachable, Unsupported
from marionette_mcp.events.requests import Exchange, real_exchanges
from marionette_mcp.facts import Note, Request
from marionette_mcp.phone import states
from marionette_mcp.phone.changes import MAX_SEED
from marionette_mcp.results import SavedFlow, SavedState
from marionette_mcp.secrets.hiding import Secrets
from marionette_mcp.steps.recorder import MOST_STEPS, RESTART, Recorder, Recording
from marionette_mcp.steps.step import Step, head_of
from marionette_mcp.text import count
from marionette_mcp.tools import variables
from marionette_mcp.tools.declaration import tool
from marionette_mcp.tools.params import About


def _numbers(text: str) -> set[int]:
    """Such as "2, 5-7"."""
    spans = [re.fullmatch(r"([0-9]{1,4})(?:-([0-9]{1,4}))?", part) for part in text.replace(",", " ").split()]
    ranges = [range(int(span[1]), int(span[2] or span[1]) + 1) for span in spans if span]
    if len(ranges) < len(spans) or not all(ranges) or len(ranges) > 100:
        raise BadInput("skip takes the numbers of steps, such as 2,5-7.")
    return {number for numbers in ranges for number in numbers}


def _with_responses(steps: list[Step], responses: Step) -> list[Step]:
    """The responses stand in for the server, and so also for each stub that let requests through to it."""
    steps = [responses if step.args.get("pass_through") else step for step in steps]
    return steps if responses in head_of(steps) else [responses, *steps]


class Saving(Family):
    family = "Repeating"
    _actor: Actor
    _control: PhoneControl
    _dispatcher: Dispatcher
    _memory: Memory
    _recorder: Recorder
    _secrets: Secrets

    @tool(is_local=True)
    async def save_flow(
        self,
        path: Annotated[str | Path, About("A .yaml file inside the project.")],
        *,
        overwrite: Annotated[bool, About("Replace the file if it exists.", is_plain=True)] = False,
        har: Annotated[bool, About("Keep the responses, clock and seed, to replay with no backend.")] = False,
        start: Annotated[int, About("The first step to keep.", least=1, most=MOST_STEPS)] = 1,
        skip: Annotated[str | None, About("Such as 2,5-7, to leave out.", parse=_numbers)] = None,
    ) -> SavedFlow:
        """Save the actions and checks so far as a YAML flow, for `marionette replay`."""
        from marionette_mcp.steps import flow_text

        recording, file = self._recorder.recording, self.path(path, ".yaml", ".yml")
        if recording.overflowed:
            raise MarionetteError(
                "Not saved: there have been more steps than a flow holds. Disconnect and connect again."
            )
        if not recording.steps:
            raise MarionetteError("Not saved: no action has succeeded since connecting.")
        numbered = dict(enumerate(recording.steps, 1))
        skipped = {*range(1, start), *_numbers(skip or "")}
        kept_steps = {number: step for number, step in numbered.items() if number not in skipped}
        if not kept_steps or skipped - numbered.keys():
            raise BadInput(f"The steps are numbered from 1 to {len(numbered)}, and at least one must be kept.")
        require_free(file, overwrite=overwrite)
        real = await self._real_requests()
        steps, notes = list(kept_steps.values()), list[Note]()
        recorded = file.with_suffix(".har") if har and real is not None else None
        if har and real is None:
            notes.append(Note(kind="no_har"))
        if recorded:
            require_free(recorded, overwrite=overwrite)
            kept, notes = await self._save_responses(recorded)
            steps = _with_responses(steps, Step("stub_request", {"har": variables.escape(str(recorded))}))
            if lost := len(real or ()) - kept + self._dispatcher.requests.forgotten:
                notes.append(Note(kind="lost_requests", message=count(lost, "response")))
        notes += [
            Note(kind="after_stray", name=str(number)) for number in recording.after_strays if number in kept_steps
        ]
        if har and recording.clock:
            steps.insert(0, Step("set_clock", recording.clock))
        state = Path(self._memory.state) if self._memory.state else None
        seed = await self._seed_before(recording.steps[min(kept_steps) - 1 :]) if har else None
        files.write(file, flow_text.of(file, steps, recording.screen, state=state, seed=seed))
        return SavedFlow(
            path=file,
            steps=len(steps),
            har=recorded,
            real_requests=len(real or ()),
            unused=await self._control.unused_stubs(),
            notes=tuple(notes),
            variables=tuple(variables.names_in([step.args for step in steps])),
            recorded=tuple(map(str, recording.steps)),
            skipped=tuple(sorted(skipped)),
            fleeting=tuple(number for number, step in kept_steps.items() if step.fleeting),
            ends_in_check=steps[-1].in_flow.is_check,
        )

    @tool(is_local=True)
    async def save_state(
        self,
        path: Annotated[str | Path, About("A .state file inside the project.")],
        *,
        overwrite: Annotated[bool, About("Replace the file if it exists.", is_plain=True)] = False,
    ) -> SavedState:
        """Save all that a headless app has stored, such as its sign-in, for launch or a flow to start from."""
        file = self.path(path, ".state")
        require_free(file, overwrite=overwrite)
        await (await self._actor.begin())()  # What the app is storing now belongs to it.
        hello = await self._control.hello()
        if not (hello and hello.storage):
            raise Unsupported("Not saved: only an app that launch has started headless has its storage with us.")
        saved, size = await asyncio.to_thread(states.save, hello.storage, file, self.project.name)
        return SavedState(path=file, files=saved, size=size)

    async def storage_folder(self) -> Path | None:
        """Where a headless app that `launch` started keeps all that it stores."""
        hello = await self._control.hello()
        return hello.storage if hello else None

    async def _seed_before(self, steps: list[Step]) -> int | None:
        """Each restart adds one to the seed."""
        with swallowing(Unreachable):
            if self._memory.seed is not None and (hello := await self._control.hello()):
                return (hello.seed - sum(step.tool == RESTART for step in steps)) % (MAX_SEED + 1)
        return self._memory.seed

    async def _real_requests(self) -> list[Request] | None:
        """The steps of an app that has crashed are worth saving too."""
        with swallowing(Unreachable, Unsupported):
            return [request for request in await self._dispatcher.requests.all() if not request.stub]
        return None

    async def real_exchanges(self) -> list[Exchange]:
        """The responses that real servers have given since the last restart. Nothing in them is hidden."""
        return [exchange async for exchange in real_exchanges(self._dispatcher.requests)]

    async def _save_responses(self, file: Path) -> tuple[int, list[Note]]:
        """Returns how many it saved, and notes on those that it saved only in part."""
        from marionette_mcp.phone import har, har_text

        await self._actor.learn_secrets()
        exchanges = [exchange async for exchange in real_exchanges(self._dispatcher.requests, unanswered=True)]
        files.write(file, har_text.text_of(exchanges, self._secrets))
        cut_short = (it for it in exchanges if it.lost_messages)
        return len(exchanges), [har.note_on_lost_messages(it.request.url, it.lost_messages) for it in cut_short]

    @property
    def recording(self) -> Recording:
        """The steps so far."""
        return self._recorder.recording

    @property
    def variables(self) -> dict[str, str]:
        """The values that a recorded step's variables may have: the environment, and the passwords typed."""
        return {**os.environ, **self._recorder.values}

    @contextlib.contextmanager
    def recording_apart(self) -> Iterator[None]:
        """The steps inside it are kept by themselves, as those of a flow that is replayed must be."""
        outer, self._recorder.recording = self._recorder.recording, Recording()
        try:
            yield
        finally:
            self._recorder.recording = outer
