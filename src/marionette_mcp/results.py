"""What the methods of `App` return and raise. Printing any of them gives the text that an agent would read."""

import json
from pathlib import Path
from typing import Any, TypeVar

from msgspec import field, structs

from marionette_mcp.errors import MarionetteError
from marionette_mcp.facts import (
    AppError,
    Changes,
    Cost,
    Display,
    Done,
    Entry,
    Exit,
    Fact,
    Finding,
    Held,
    LogLine,
    Note,
    Obstacle,
    PlatformCall,
    Refusal,
    Request,
    Screen,
    Stub,
    Unsettled,
    Widget,
)
from marionette_mcp.text import Json

_Kind = TypeVar("_Kind", bound="ActionResult")


class Result(Fact, frozen=True, kw_only=True):
    notes: tuple[Note, ...] = ()

    @property
    def failed(self) -> bool:
        """Whether it is a verdict against the app, for which a command exits with 1."""
        return False

    @property
    def pictures(self) -> tuple[bytes, ...]:
        """The PNG files that go with its text."""
        return ()


class Effects(Result, frozen=True, kw_only=True):
    """What the app did beside drawing. `errors` also has those from before that no reply had told of."""

    errors: tuple[AppError, ...] = ()
    requests: tuple[Request, ...] = ()
    logs: tuple[LogLine, ...] = ()
    calls: tuple[PlatformCall, ...] = ()
    # What left the app other than by HTTP, and all that was kept from leaving.
    exits: tuple[Exit, ...] = ()
    # The stubs that have never matched, when something went past them.
    unused: tuple[Stub, ...] = ()

    @property
    def held(self) -> tuple[Exit, ...]:
        """What the seal kept from leaving."""
        return tuple(it for it in self.exits if it.blocked == "held")


class ActionResult(Effects, frozen=True, kw_only=True):
    """What was hit, what changed once the screen had settled, and what that caused."""

    tool: str = ""
    done: Done = Done()
    # How a saved flow names the target.
    selector: Json | None = None
    # It holds something that is made anew in each run, such as a UUID.
    fleeting: bool = False
    # Other arguments, as a saved flow must repeat them.
    repeat: Json = {}
    # What was typed is a password.
    secret: bool = False
    unchanged: bool = False
    changes: Changes = Changes()
    # What had changed since this caller last saw the screen, and so is no effect of the action.
    earlier: Changes = Changes()
    # All of the screen, when it is a new one or most of it changed.
    screen: Screen | None = None
    size: tuple[int, int] | None = None
    unsettled: Unsettled | None = None
    # Why the screen could not be read afterwards.
    unread: str | None = None

    @property
    def target(self) -> Entry | None:
        return self.done.target

    @property
    def was_in_vain(self) -> bool:
        """A gesture on a named target that nothing took, and that changed nothing. A flow fails on it."""
        is_named = bool(self.selector) and "coordinates" not in (self.selector or {})
        return self.done.untaken and is_named and self.tool != "hover"

    @property
    def added(self) -> tuple[Entry, ...]:
        if self.screen and self.changes == Changes() and not self.unchanged:
            return self.screen.entries  # There was nothing to compare it with.
        return tuple(entry for entry in self.changes.entries if entry.new)

    @property
    def changed(self) -> tuple[Entry, ...]:
        return tuple(entry for entry in self.changes.entries if not entry.new)

    @property
    def removed(self) -> tuple[Entry, ...]:
        return self.changes.removed

    def as_kind(self, kind: type[_Kind], **more: Any) -> _Kind:
        return kind(**structs.asdict(self) | more)


class Action(Fact, frozen=True, kw_only=True):
    """One of the app's own actions, and the MCP `tool` that it is offered as."""

    name: str
    description: str = ""
    schema: Json | None = None
    is_checked: bool = False
    tool: str | None = None
    # Why it is no tool, or has another name than one would expect.
    remark: str | None = None


class Connected(ActionResult, frozen=True, kw_only=True):
    name: str
    address: str
    # The device that it was launched on, and the name that it goes by among several apps.
    device: str | None = None
    alias: str = ""
    # What is unavailable, if the app is not driven through our own code.
    limits: str | None = None
    actions: tuple[Action, ...] = ()
    # What `Random()` starts from, in a headless app that we launched.
    seed: int | None = None
    # The model that it runs as, and the plugins that it has and that are simulated.
    model: str | None = None
    simulated: tuple[str, ...] = ()


class Disconnected(Result, frozen=True, kw_only=True):
    name: str
    # `stopped`, `exited`, `running` or `unconfirmed`.
    fate: str


class Reloaded(ActionResult, frozen=True, kw_only=True):
    # On the web, older Flutters can only restart.
    lost_state: bool = False


class StepsResult(Result, frozen=True, kw_only=True):
    results: tuple[Result, ...] = ()
    screen: Screen | None = None

    @property
    def pictures(self) -> tuple[bytes, ...]:
        return tuple(png for result in self.results for png in result.pictures)


class Restarted(ActionResult, frozen=True, kw_only=True):
    restored: StepsResult | None = None


class DisplaySet(ActionResult, frozen=True, kw_only=True):
    display: Display


class Evaluated(ActionResult, frozen=True, kw_only=True):
    # The result's `toString()`, and its class unless it is null, a boolean or a number.
    value: str
    type: str | None = None
    # The class of the `State` or the widget that it ran on.
    on: str | None = None


class Returned(ActionResult, frozen=True, kw_only=True):
    """The answer of one of the app's own actions."""

    extension: str
    json: str

    @property
    def value(self) -> Any:
        return json.loads(self.json)


class Stubbed(ActionResult, frozen=True, kw_only=True):
    stubs: tuple[Stub, ...] = ()
    cleared: tuple[Stub, ...] | None = None
    # Whether the app listened, if an event was sent.
    heard: bool | None = None


class ClockSet(ActionResult, frozen=True, kw_only=True):
    # The phone's time in ISO 8601, with its offset, and its zone unless that is the host's.
    time: str
    zone: str | None = None
    # How many timers fired, if time was advanced.
    fired: int | None = None


class SavedState(Result, frozen=True, kw_only=True):
    path: Path
    files: int
    size: int


class Requested(ActionResult, frozen=True, kw_only=True):
    request: Request


class Compared(ActionResult, frozen=True, kw_only=True):
    path: Path
    # Whether the picture was stored, and not compared.
    stored: bool = False
    # The percentage of the pixels that differ.
    difference: float = 0


class Listing(Effects, frozen=True, kw_only=True):
    """What is on screen. If that is nothing, `errors` may say why."""

    screen: Screen
    with_bounds: bool = False
    limit: int = 200

    @property
    def route(self) -> str | None:
        return self.screen.route

    @property
    def entries(self) -> tuple[Entry, ...]:
        return self.screen.entries


class Screenshot(Fact, frozen=True, kw_only=True):
    png: bytes
    size: tuple[int, int]
    # Image pixels to each logical pixel, if that is known, and the logical point at its top left.
    scale: float | None = None
    origin: tuple[float, float] = (0, 0)
    refs: dict[str, tuple[int, int, int, int]] = {}
    path: Path | None = None

    def __repr__(self) -> str:
        return f"Screenshot(size={self.size}, path={self.path})"


class Screenshots(Result, frozen=True, kw_only=True):
    images: tuple[Screenshot, ...]
    subject: Done | None = None

    @property
    def pictures(self) -> tuple[bytes, ...]:
        return tuple(image.png for image in self.images if not image.path)


class Logs(Result, frozen=True, kw_only=True):
    lines: tuple[LogLine, ...]
    # Older lines that `limit` left out, and those that are no longer kept at all.
    left_out: int = 0
    dropped: int = 0
    only_new: bool = True
    filtered: bool = False


class Requests(Result, frozen=True, kw_only=True):
    requests: tuple[Request, ...]
    unused: tuple[Stub, ...] = ()
    # How many older ones are no longer kept.
    dropped: int = 0


class Inspection(Result, frozen=True, kw_only=True):
    entry: Entry
    # Where the app's code creates it, and then its ancestors.
    widgets: tuple[Widget, ...] = ()
    further_widgets: int = 0
    constraints: str = ""
    # Its flags for screen readers, and the gestures that it takes.
    semantics: tuple[str, ...] = ()
    gestures: tuple[str, ...] = ()
    held: tuple[Held, ...] = ()
    # Why a tap would be refused.
    obstacle: Obstacle | None = None


class Audit(Result, frozen=True, kw_only=True):
    findings: tuple[Finding, ...]
    displays: tuple[str, ...] = ()
    # A picture of each display that was swept.
    sheet: bytes | None = None

    @property
    def pictures(self) -> tuple[bytes, ...]:
        return (self.sheet,) if self.sheet else ()


class Profile(Effects, frozen=True, kw_only=True):
    seconds: float
    is_debug: bool
    # In ms: to build, lay out and paint each frame, and to rasterise it, which the headless engine does not time.
    frames: tuple[tuple[float, float | None], ...] = ()
    # The costliest first. `functions` is None if the VM took no samples.
    widgets: tuple[Cost, ...] = ()
    functions: tuple[Cost, ...] | None = None
    steps: int = 0


class FileCoverage(Fact, frozen=True, kw_only=True):
    """The lines of one of the app's files, by their numbers in the file as it is now."""

    # From the project: `lib/cart.dart`.
    path: str
    ran: frozenset[int] = frozenset()
    not_run: frozenset[int] = frozenset()
    # Code of which the VM cannot tell, such as declarations and constants.
    uncounted: frozenset[int] = frozenset()
    # The first line, the last line and the name of each function.
    functions: tuple[tuple[int, int, str], ...] = ()
    # Whether the running app imports the file, and whether it lacks edits that have been made to it.
    is_loaded: bool = True
    is_stale: bool = False

    def function_at(self, line: int) -> str | None:
        return next((name for first, last, name in self.functions if first <= line <= last), None)


class Coverage(Result, frozen=True, kw_only=True):
    """Which of the app's own lines have run. With `since`, it holds only the lines changed since that git ref."""

    files: tuple[FileCoverage, ...] = ()
    since: str | None = None
    # The project, and the lcov file if one was written.
    root: Path | None = None
    path: Path | None = None
    # Whether the VM's counts were reset before they could be read, and whether the app was started by another.
    has_gap: bool = False
    is_attached: bool = False

    @property
    def ran(self) -> int:
        return sum(len(file.ran) for file in self.files)

    @property
    def total(self) -> int:
        return sum(len(file.ran) + len(file.not_run) for file in self.files)

    @property
    def lines_run(self) -> set[tuple[str, int]]:
        return {(file.path, line) for file in self.files for line in file.ran}


class Delta(Fact, frozen=True, kw_only=True):
    """What only the earlier app had, and what only the present one has.

    Its `kind` is `step`, `error`, `screen`, `request`, `left`, `stored` or `pixels`. The last may have two colours.
    """

    kind: str
    before: tuple[str, ...] = ()
    after: tuple[str, ...] = ()


class Difference(Fact, frozen=True, kw_only=True):
    """What first differs after the last of `steps`, which are from the flow `source` or from a walk."""

    deltas: tuple[Delta, ...]
    place: str
    steps: tuple[str, ...] = ()
    source: str | None = None
    # The changed lines or files that are likely to have caused it.
    causes: tuple[str, ...] = ()
    # A flow that leads there, the two pictures, and the part of them that differs for no reason in the listing.
    flow: Path
    before: Path | None = None
    after: Path | None = None
    area: tuple[int, int, int, int] | None = None


class Diff(Result, frozen=True, kw_only=True):
    """What the app now does differently than at `ref`."""

    ref: str
    commit: str = ""
    differences: tuple[Difference, ...] = ()
    # What differed and did not repeat, and the number of steps at which there was no time to find out.
    noise: tuple[str, ...] = ()
    unchecked: int = 0
    # The flows that were given, and for each (or "" for the walk) what was not compared.
    flows: tuple[str, ...] = ()
    stopped: dict[str, str] = {}
    steps: int = 0
    screens: int = 0
    # How many actions a walk had seen and not tried.
    untried: int = 0
    seconds: float = 0
    # Of all lines of the present app, and of the changed ones. `other_changes` are files that have none to count.
    coverage: Coverage
    changed: Coverage
    other_changes: tuple[str, ...] = ()
    path: Path

    @property
    def failed(self) -> bool:
        return bool(self.differences)

    @property
    def is_partial(self) -> bool:
        """Whether some of the change is not known to have been put to the test."""
        is_uncountable = not self.changed.total and (self.changed.files or self.other_changes)
        return bool(self.changed.ran < self.changed.total or is_uncountable or self.stopped or self.unchecked)

    @property
    def pictures(self) -> tuple[bytes, ...]:
        """Before and after the first difference."""
        return tuple(file.read_bytes() for it in self.differences[:1] for file in (it.before, it.after) if file)


class Fault(Fact, frozen=True, kw_only=True):
    """Its `kind` is `exception`, `overflow`, `hang` or `exit`."""

    kind: str
    message: str
    file: str | None = None
    line: int | None = None
    # The exception's Dart type, and the app's own frames in its stack, the innermost first.
    type: str | None = None
    frames: tuple[str, ...] = ()
    # The disturbances among its steps, such as `offline`, and `link` if those open a route by its link.
    provoked_by: tuple[str, ...] = ()
    # The number of the screen that it began on, and the steps to it from the start.
    screen: int = 0
    steps: tuple[str, ...] = ()
    # How many steps of a given flow come before those.
    after_steps: int = 0
    # Set once a replay of those steps has shown it again. `reproduced` is None until that has been tried.
    flow: str | None = None
    reproduced: bool | None = None
    # The file of a screenshot from that replay.
    picture: str | None = None
    # Why it is not counted: `held_back`, `plugin`, `network`, `link` or `logged`.
    ignored_because: str | None = field(default=None, name="excuse")

    @property
    def awaits_replay(self) -> bool:
        return self.reproduced is None and not self.ignored_because and self.kind != "exit"


class SeenScreen(Fact, frozen=True, kw_only=True):
    name: str
    # The file of its picture.
    picture: str | None = None
    findings: tuple[Finding, ...] = ()
    # The screens that it leads to, by their numbers, and how.
    leads_to: dict[int, str] = {}


class UnreachedCode(Fact, frozen=True, kw_only=True):
    """A stretch of the app's code that never ran, of which `lines` could have."""

    file: str
    first: int
    last: int
    lines: int
    # What seemed to bar the way: a `control` in that state (`avoided`, `disabled`, `refused`, `lost`, `pending`), an
    # error just before it (`fault`, `held_back`, `plugin`), or that no line of its file ran (`unused`).
    barred_by: str | None = None
    control: str | None = None


class HeldOutput(Fact, frozen=True, kw_only=True):
    """What the app tried to let out, and how often: a `request`, `message`, `socket`, `process` or `file`."""

    kind: str
    target: str
    times: int


class Exploration(Result, frozen=True, kw_only=True):
    """All that has been found so far, in earlier calls too."""

    faults: tuple[Fault, ...] = ()
    screens: tuple[SeenScreen, ...] = ()
    actions: int = 0
    # How many apps took part in this call.
    jobs: int = 1
    # The time spent on those, and that of this call with its replays and audits.
    acting_seconds: float = 0
    seconds: float = 0
    # How many actions are left for another call.
    pending: int = 0
    # What was not tried, by why: `avoided`, `disabled`, `refused`, `lost`, `alike`, `endless` and `over_limit`; and the
    # names to avoid that are `unmatched`.
    unreached: dict[str, tuple[str, ...]] = {}
    # How many writes were held back, or None if they were allowed.
    held_back: int | None = None
    held: tuple[HeldOutput, ...] = ()
    # How often each disturbance was tried.
    disturbances: dict[str, int] = {}
    # Of the app's own lines: how many ran, of how many, and the largest parts that did not. Zero if that is not known.
    lines_run: int = 0
    lines: int = 0
    unreached_code: tuple[UnreachedCode, ...] = ()
    # Why it could not go on.
    stopped: str | None = None
    path: Path

    @property
    def failed(self) -> bool:
        return bool(self.stopped) or any(not fault.ignored_because for fault in self.faults)


class Actions(Result, frozen=True, kw_only=True):
    actions: tuple[Action, ...]


class SavedFlow(Result, frozen=True, kw_only=True):
    path: Path
    steps: int
    # The variables that stand for passwords.
    variables: tuple[str, ...] = ()
    ends_in_check: bool = False
    # Each recorded step with its number, and the numbers of those that were left out or will not last.
    recorded: tuple[str, ...] = ()
    skipped: tuple[int, ...] = ()
    fleeting: tuple[int, ...] = ()
    # The HAR file, if one was asked for, and how many of the app's requests reached a real server.
    har: Path | None = None
    real_requests: int = 0
    unused: tuple[Stub, ...] = ()


class Refused(MarionetteError):
    """The app looked, and did not do it. `code` says why: `absent`, `ambiguous`, `disabled`, `covered`, `moving`…"""

    def __init__(self, message: str, refusal: Refusal, effects: Effects) -> None:
        super().__init__(message, refusal.code)
        self.refusal = refusal
        self.target = refusal.target
        self.candidates = refusal.candidates
        self.effects, self.errors = effects, effects.errors
