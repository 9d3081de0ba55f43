"""The replies of our Dart package, as docs/architecture.md describes them."""

from typing import Any, TypeVar

import msgspec
from msgspec import Struct, field

from marionette_mcp.errors import Unsupported
from marionette_mcp.facts import (
    Changes,
    Cost,
    Done,
    Entry,
    Finding,
    Icon,
    Note,
    Obstacle,
    Refusal,
    Screen,
    Source,
    Stub,
    Unsettled,
    Widget,
)
from marionette_mcp.flutter.project import Project
from marionette_mcp.text import Json


class Journal(Struct, frozen=True):
    """A call's part of the app's journal: the entries from `first` on, and notable ones that the caller has missed."""

    id: str = ""
    first: int = 0
    last: int = 0
    entries: tuple[Json, ...] = ()
    # The stubs that have matched nothing.
    unused: tuple[Stub, ...] = ()

    def of_kind(self, kind: str) -> list[Json]:
        return [entry for entry in self.entries if entry["kind"] == kind]


class Reply(Struct, frozen=True, kw_only=True, rename="camel"):
    """What every reply has."""

    # The app's time of day in ms as it took the call. Only `dart:io`'s record of requests goes by that.
    wall_clock: int = 0
    # The VM's id of the last request in that record. It is empty if there is none, and None if the app cannot tell.
    newest_request: str | None = None
    last_ref: int = 0
    journal: Journal = Journal()
    # The passwords that have stood in its fields.
    secrets: tuple[str, ...] = ()
    notes: tuple[Note, ...] = ()
    refusal: Refusal | None = None
    crashed: str | None = None
    # Whether any input was sent.
    committed: bool = False


class Settled(Reply, frozen=True, kw_only=True):
    """The reply to an action, and to `mark`, `settle` and `list`."""

    done: Done = Done()
    selector: Json | None = None
    # Whether the selector holds something that is made anew in each run.
    fleeting: bool = False
    secret: bool = False
    # Names the screen before the action, for `settle` to compare with again.
    mark: str = ""
    heading: Screen = Screen()
    unchanged: bool = False
    changes: Changes = Changes()
    earlier: Changes = Changes()
    screen: Screen | None = None
    unsettled: Unsettled | None = None


class Image(Struct, frozen=True):
    png: bytes
    size: tuple[int, int]
    scale: float | None = None
    origin: tuple[float, float] = (0, 0)
    refs: dict[str, tuple[int, int, int, int]] = {}
    # The height of the soft keyboard, and the size of the view that it lies over.
    keyboard: float = 0
    view: tuple[int, int] = (0, 0)


class Images(Reply, frozen=True, kw_only=True):
    images: tuple[Image, ...]
    subject: Done | None = None
    # The left, top, right and bottom of what a comparison leaves out.
    masks: tuple[tuple[float, float, float, float], ...] = ()


class Inspected(Reply, frozen=True, kw_only=True):
    entry: Entry = field(name="line")
    widgets: tuple[Widget, ...] = ()
    further_widgets: int = 0
    constraints: str = ""
    semantics: tuple[str, ...] = ()
    gestures: tuple[str, ...] = ()
    obstacle: Obstacle | None = None
    # The VM's id for a list of what may hold its state, each followed by its element.
    holders: str | None = None


class State(Reply, frozen=True, kw_only=True):
    """The VM's ids for where an expression about a target can run."""

    # A list of the `State` or widget of each of the author's widgets round it, each followed by its element.
    scopes: str | None = None
    # The target's own element, and the file that creates it.
    context: str | None = None
    file: str | None = None


class DisplayState(Reply, frozen=True, kw_only=True, rename=None):
    # The VM's id for the map that holds the real display's settings.
    store: str
    size: tuple[int, int]
    text_scale: float
    brightness: str
    locale: str


class Profiled(Reply, frozen=True, kw_only=True):
    is_debug: bool = True
    # In µs: to build, lay out and paint each frame, and to rasterise it.
    frames: tuple[tuple[int, int], ...] = ()
    widgets: tuple[Cost, ...] = ()


class Control(Struct, frozen=True, rename="camel"):
    """A control or a list. `code` is equal for those that one place in the app's code makes, which is at `source`."""

    entry: Entry
    code: str
    source: Source | None = None
    taps: bool = False
    slides: bool = False
    # A list that can be pulled down to refresh it.
    refreshes: bool = False
    # It is one of several that the same code makes, and it lies in a list that is built as it scrolls.
    is_row: bool = False
    is_lazy: bool = False
    # It lies in nothing that scrolls up and down, as the buttons of an app bar or a navigation bar do.
    is_fixed: bool = False
    # The app wrote no part of it, as in Flutter's date picker.
    is_stock: bool = False
    # What it asks of the keyboard, if it is a field.
    keyboard: str | None = None
    # Those of the names to avoid that it has.
    avoided: tuple[str, ...] = ()

    @property
    def is_enabled(self) -> bool:
        return not {"disabled", "blocked"}.intersection(self.entry.states)

    @property
    def is_usable(self) -> bool:
        return self.is_enabled and not self.avoided


class Survey(Reply, frozen=True, kw_only=True):
    screen: Screen
    # The name of the page's route without its data, the `code` of every entry, and the paths that the app declares.
    pattern: str | None = None
    shape: frozenset[str] = frozenset()
    links: tuple[str, ...] = ()
    controls: tuple[Control, ...] = ()
    # How many more controls there are than a survey holds.
    left_out: int = 0
    # How many pages, dialogs and drawers are open. A back press leads to a smaller number.
    depth: int = 0
    # Whether a spinner is on the screen.
    is_busy: bool = False
    # The app's own name for the page, its heading or first text, and the app's own widgets in it, the outermost first.
    page: str | None = None
    title: str | None = None
    widgets: tuple[str, ...] = ()


class Audited(Reply, frozen=True, kw_only=True):
    findings: tuple[Finding, ...] = ()


Body = TypeVar("Body", bound=Reply)


def decode(raw: Json, kind: type[Body], project: Project) -> Body:
    """Places in the code are made relative to `project`, and icons get the names that it gives them."""

    def local(wanted: type, value: Any) -> Source | Icon:
        if wanted is Source:
            return Source(project.shorten(value))
        from marionette_mcp.flutter import icons

        icon = Icon(icons.name_of(project, *value) or "")
        icon.glyph = value
        return icon

    try:
        return msgspec.convert(raw, kind, dec_hook=local)
    except msgspec.ValidationError as error:
        raise Unsupported(f"The app's reply is not understood ({error}). Run `marionette init` again.") from None
