"""What an app tells of its screen and of what was done to it, as frozen types. None of it is worded yet."""

import functools
import re
from typing import Any

from msgspec import Struct, field

from marionette_mcp.text import Json


@functools.singledispatch
def describe(fact: object) -> str:
    """The text that an agent reads. `render` registers the wording of each type."""
    return repr(fact)


class Fact(Struct, frozen=True, kw_only=True, omit_defaults=True, repr_omit_defaults=True):
    """Printing one gives the text that an agent would read."""

    def __str__(self) -> str:
        return describe(self)


class Source(str):
    """A place in the app's code as its developer would write it: `lib/auth.dart:41`."""


class Icon(str):
    """An icon's name, which is empty if its font's declarations were not found."""

    # Its font family and its character.
    glyph: list[str | None]


class Entry(Fact, frozen=True, kw_only=True):
    """One thing on the screen, and one line of a listing."""

    ref: str = ""
    type: str
    text: str | None = None
    value: str | None = None
    key: str | None = None
    identifier: str | None = None
    states: tuple[str, ...] = ()
    # Left, top, width and height, in logical pixels.
    bounds: tuple[int, int, int, int] | None = None
    label: str | None = None
    tooltip: str | None = None
    hint: str | None = None
    error: str | None = None
    # The length of a password, which has no `value`.
    hidden: int | None = None
    image: str | None = None
    icon: Icon | None = None
    # Those beside its name, one of which may show its state.
    icons: tuple[Icon, ...] = ()
    # Its gestures other than a tap, and the directions in which it scrolls further.
    takes: tuple[str, ...] = ()
    more: tuple[str, ...] = ()
    # The text that tells it from its like in other rows.
    beside: str | None = None
    # In `Changes`, whether it has just come onto the screen.
    new: bool | None = None
    # A slider's ends, such as "0 to 10", and the app's own wording of its value, such as "5 km".
    range: str | None = None
    reads: str | None = None


class Screen(Fact, frozen=True, kw_only=True):
    """What is on screen, in reading order."""

    route: str | None = None
    # The dialog, sheet or menu that lies over the page.
    top: str | None = None
    sizes: tuple[tuple[int, int], ...] = ()
    entries: tuple[Entry, ...] = field(default=(), name="lines")
    # How many more there are.
    cut: int = 0
    # Whether the soft keyboard is up.
    keyboard: bool = False


class Changes(Fact, frozen=True, kw_only=True):
    removed: tuple[Entry, ...] = ()
    entries: tuple[Entry, ...] = field(default=(), name="lines")
    # Things moved, and no entry changed.
    moved: bool = False
    # The soft keyboard has gone `up` or `down`.
    keyboard: str | None = None


class Widget(Fact, frozen=True, kw_only=True):
    type: str
    source: Source | None = None


class Held(Fact, frozen=True, kw_only=True):
    """A `State` round a target, or something that is `provided` above it, written out by its fields."""

    kind: str
    text: str


class Obstacle(Fact, frozen=True, kw_only=True):
    """Why a target cannot be seen or reached."""

    kind: str = ""
    widget: Widget | None = None
    control: Entry | None = None
    # The page, dialog or sheet that is in the way.
    name: str | None = None


class Unsettled(Fact, frozen=True, kw_only=True):
    """Why the screen had not come to rest: a `route`, a `list`, an `entry`, the `layout` or a `worker`."""

    cause: str = ""
    seconds: float = 0
    entry: Entry | None = None


class Note(Fact, frozen=True, kw_only=True):
    """Something that bears on a whole reply, such as a callback of the app's configuration that threw."""

    kind: str = ""
    name: str = ""
    message: str = ""


class Done(Fact, frozen=True, kw_only=True):
    """What an action did. Each action fills in what applies to it."""

    target: Entry | None = None
    # Where the pointer went down, if the target was given as a point, and where it was lifted.
    point: tuple[float, float] | None = None
    end: tuple[float, float] | None = None
    # The control that took a tap on a target that is none, or that a drag ended on.
    other: Entry | None = None
    # The list that a drag scrolled, in place of moving its target.
    taker: Entry | None = None
    # No control takes this gesture or key, and nothing changed.
    untaken: bool = False
    direction: str | None = None
    distance: int | None = None
    scale: float | None = None
    scrolled: bool = False
    # What a field holds, or the length of its password, and how that came about: `typed`, `changed` or `spread`.
    value: str | None = None
    hidden: int | None = None
    outcome: str | None = None
    # The ref of the field that was tapped, if another opened in its place.
    replaced: str | None = None
    submitted: bool = False
    keys: str | None = None
    state: str | None = None
    # It was in that state before.
    already: bool = False


class Search(Fact, frozen=True, kw_only=True):
    """The lists that `scroll_to` went through."""

    lists: tuple[Entry, ...] = ()
    count: int = 0
    # Set if the time ran out before their ends.
    seconds: int | None = None
    # How many wheels were read, the seconds spent at a list's end, and whether something could not be put back.
    wheels: int = 0
    waited: int = 0
    moved: bool = False


class Refusal(Fact, frozen=True, kw_only=True):
    """Why the app did not do what was asked. `code` is the kind, and `reason` the case."""

    code: str
    reason: str = ""
    target: Entry | None = None
    other: Entry | None = None
    obstacle: Obstacle | None = None
    selector: Json | None = None
    candidates: tuple[Entry, ...] = ()
    search: Search | None = None
    point: tuple[float, float] | None = None
    size: tuple[int, int] | None = None
    # How many there are, and the number that was asked for or is allowed.
    count: int = 0
    limit: int = 0
    name: str | None = None
    value: str | None = None
    hidden: int | None = None
    gestures: tuple[str, ...] = ()
    scrolls: bool = False
    # Input was sent all the same, and this is what it did to the screen.
    sent: bool = False
    changes: Changes = Changes()
    screen: Screen | None = None


class Finding(Fact, frozen=True, kw_only=True):
    """Something on a screen that would trouble a person."""

    kind: str
    entry: Entry | None = None
    widget: str | None = None
    source: Source | None = field(default=None, name="at")
    column: int | None = None
    # The excess of an overflow along its axis, or a contrast, and the least that will do.
    amount: float = 0
    axis: str | None = None
    least: float = 0
    size: tuple[int, int] | None = None
    # How often it was found on each display.
    on: dict[str, int] = {}


class Cost(Fact, frozen=True, kw_only=True):
    """The time of one of the app's widgets, with how often it was built, or of one of its functions."""

    name: str = field(name="type")
    source: Source | None = None
    micros: int
    builds: int = 0


class Display(Fact, frozen=True, kw_only=True):
    size: tuple[int, int]
    text_scale: float
    brightness: str
    locale: str
    model: str | None = None
    platform: str | None = None
    # `portrait` or `landscape`, if the app has asked to stay so and the phone is held the other way.
    locked_to: str | None = None


class LogLine(Fact, frozen=True, kw_only=True):
    level: str
    message: str
    file: str | None = None
    line: int | None = None
    stack: str = ""
    # An earlier reply has told this caller of one like it.
    again: bool = False

    @property
    def likeness(self) -> str:
        """Equal for lines that begin alike, whatever their numbers, and come from one place."""
        return f"{self.file}:{self.line} {re.sub(r'[0-9]+', '0', self.message[:200])[:40]}"


class AppError(LogLine, frozen=True, kw_only=True):
    """An exception or an overflow, rather than a line that the app chose to log."""

    # It came before the action, and no reply had told of it.
    earlier: bool = False
    # Its Dart type, and the part of Flutter that caught it, if one did.
    type: str | None = None
    library: str | None = None
    # `exception` or `overflow`.
    kind: str = "exception"
    # Set if it is, or wraps, an error of our making: `held`, `offline`, `timeout`, `unrecorded` or `plugin`.
    injected: str | None = None
    # The line that threw it, if that is Flutter's own. `stack` has none of Flutter's frames.
    thrown_at: str | None = None

    @property
    def of_image(self) -> bool:
        """Whether Flutter could not load a picture."""
        return self.library == "image resource service"


class Message(Fact, frozen=True, kw_only=True):
    """One side of an HTTP exchange. `body` is the beginning of its text, and None if it is no text."""

    headers: dict[str, str] = {}
    body: str | None = None
    size: int = 0


class Request(Fact, frozen=True, kw_only=True):
    """An HTTP request. With neither `status` nor `error`, it is still waiting or was dropped."""

    id: str
    method: str
    url: str
    status: int | None = None
    error: str | None = None
    ms: int | None = None
    # Whether a stub answered it, and not the real server.
    stub: bool = False
    # Whether it is a write that was held back.
    held: bool = False
    # Whether it is for a picture or a font.
    asset: bool = False
    # Only when one request is asked for by its id.
    sent: Message | None = None
    received: Message | None = None

    @property
    def is_pending(self) -> bool:
        return self.status is None and self.error is None


class PlatformCall(Fact, frozen=True, kw_only=True):
    """A message from the app to a plugin. Its `outcome` is `simulated`, `stub`, `unanswered` or `failed`."""

    channel: str
    method: str | None = None
    outcome: str
    plugin: str | None = None
    # How `text` left the app, if something did, such as `opened`, `shared` or `notified`.
    did: str | None = None
    text: str | None = None
    file: str | None = None
    line: int | None = None
    # Whether we do not know the plugin, and let the call succeed because the app reads no answer to it.
    derived: bool = False
    # If it is unanswered: the Dart type that its source expects, and the plainest such value as a stub has it.
    expects: str | None = None
    example: Any = None


class Exit(Fact, frozen=True, kw_only=True):
    """Something that left the app, or was kept from it. Its `kind` is `request`, `message`, `socket`, `process` or
    `file`."""

    kind: str = field(name="way")
    target: str
    # Why it did not leave: `held`, `offline`, `timeout` or `unrecorded`.
    blocked: str | None = None


class Stub(Fact, frozen=True, kw_only=True):
    """An answer that is set for the requests to a `url`, or for the calls on a `channel`."""

    url: str | None = None
    channel: str | None = None
    method: str | None = None
    status: int | None = None
    fail: str | None = None
    error: str | None = None
    delay: int | None = None
    times: int | None = None
    # How often it has matched, and whether it is from a HAR file.
    used: int = 0
    recorded: bool = False
    strict: bool = False
    pass_through: bool = False
    latency: int | None = None
