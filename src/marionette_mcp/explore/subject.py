"""What exploring needs of an app. `app_subject.py` has the real one, and the tests have a made-up one."""

from collections.abc import Collection
from typing import Protocol

from msgspec import Struct

from marionette_mcp.facts import Finding
from marionette_mcp.flutter.project import Project
from marionette_mcp.protocol.messages import Survey
from marionette_mcp.results import ActionResult, Effects
from marionette_mcp.steps.step import Step
from marionette_mcp.text import Json

# For each of the app's files, whether each line that can run has run.
Lines = dict[str, dict[int, bool]]


class Start(Struct, frozen=True):
    """A state that a restart can lead to: where exploring began, and then the first `depth` steps of a given flow."""

    flow: int = 0
    depth: int = 0
    # A disturbance that is in force before `main`. With one, the start is the app's very first screen.
    disturbance: str | None = None
    before_main: tuple[Step, ...] = ()


class Phone(Struct, frozen=True):
    """What can be disturbed."""

    # The arguments of `set_display` that are in force, or None if the display is not ours to change.
    display: Json | None = None
    can_stub: bool = False


class Subject(Protocol):
    @property
    def project(self) -> Project: ...

    @property
    def phone(self) -> Phone: ...

    @property
    def flow_lengths(self) -> list[int]:
        """How many steps each given flow has. With no flow, it is that of one that has none."""

    def now(self) -> float:
        """In seconds."""

    async def survey(self) -> Survey: ...

    async def act(self, step: Step, patience: float) -> ActionResult:
        """Raises as the step's tool does. `patience` is how many seconds it may wait for its target."""

    async def restart(self, start: Start, *, hurried: bool) -> Effects:
        """Works on an app that hangs, too. Animations are `hurried` from then on, or not."""

    async def follow_flow(self) -> Effects:
        """Takes the next step of the flow that the last restart began."""

    async def aftermath(self, seconds: float) -> Effects: ...

    async def lines(self, only: Collection[str] | None) -> Lines:
        """What has run so far, before restarts too, in all files or `only` some. It is empty if that is not known."""

    async def audit(self) -> tuple[Finding, ...]: ...

    async def take_picture(self, name: str) -> str | None:
        """Returns the file that it is stored in."""

    def write_flow(self, name: str, start: Start, steps: list[Step]) -> str: ...
