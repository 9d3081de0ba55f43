"""Telling faults apart, and from the errors that we gave the app ourselves."""

import re
from collections.abc import Iterator

from marionette_mcp.errors import MarionetteError
from marionette_mcp.facts import AppError, LogLine
from marionette_mcp.flutter.project import Project
from marionette_mcp.protocol.connection import Busy, Exited, Interrupted
from marionette_mcp.results import Effects, Fault
from marionette_mcp.text import cut

MAX_FRAMES = 12
# The types of what a picture's download fails with, in `dart:io`, Flutter and the usual clients and caches.
_NETWORK_TYPES = re.compile("Socket|Http|Handshake|Network|Client")


def in_effects(effects: Effects, project: Project, *, after_link: bool = False) -> dict[str, Fault]:
    """By their identity, which is equal for the same fault on other data."""
    logged = (line for line in effects.logs if line.level == "error")
    found: dict[str, Fault] = {}
    for line in (*effects.errors, *logged):
        error = line if isinstance(line, AppError) else None
        fault = Fault(
            kind=error.kind if error else "exception",
            message=cut(line.message, 600),
            file=line.file,
            line=line.line,
            type=error.type if error and error.kind == "exception" else None,
            frames=tuple(dict.fromkeys(project.own_frames(line.stack)))[:MAX_FRAMES],
            ignored_because=_ignored_because(error, after_link) if error else "logged",
        )
        found.setdefault(_identity(fault, line), fault)
    return found


def _identity(fault: Fault, line: LogLine) -> str:
    """Its type and the app's own frames. Flutter's assertions share a type, so the line that throws counts too."""
    if not isinstance(line, AppError):
        return f"logged {line.likeness}"
    place = fault.frames or (fault.file, fault.line)
    # With no stack at all, only its words are left to tell it by.
    words = line.likeness if not (fault.file or line.thrown_at) and fault.kind == "exception" else None
    return f"{fault.kind} {fault.type} {line.injected} {place} {line.thrown_at} {words}"


def _ignored_because(error: AppError, after_link: bool) -> str | None:
    if error.injected == "held":
        return "held_back"
    if error.injected == "plugin":
        return "plugin"
    # Flutter and google_fonts report these by themselves, and go on without the picture or the font.
    # What a debug build draws in place of the picture may overflow.
    is_of_download = error.injected or error.kind == "overflow" or _NETWORK_TYPES.search(error.type or "")
    if (error.of_image and is_of_download) or "package:google_fonts/" in error.stack:
        return "network"
    # A route that the app opens with arguments gets null for them from a link.
    return "link" if after_link and error.type == "_TypeError" else None


class Sequels:
    """After some errors Flutter's own checks fail all over its trees. Those failures are no further faults."""

    def __init__(self) -> None:
        self._causes: set[str | None] = set()
        # Whether a build has failed on this screen, and on any.
        self._has_failed_build = self._has_ever_failed_build = False
        self._screen: int | None = None
        # Whether the tree of elements is no longer sound, which only a restart mends.
        self.is_broken = False

    def move_to(self, screen: int) -> None:
        """The screen that is seen next after a build or a layout has failed is the one. Any other is sound."""
        if (self._causes or self._has_failed_build) and self._screen is None:
            self._screen = screen
        elif screen != self._screen:
            self._causes, self._has_failed_build, self._screen = set(), False, None

    def without(self, errors: tuple[AppError, ...], project: Project) -> Iterator[AppError]:
        for error in errors:
            is_flutters = error.kind == "exception" and error.thrown_at and not project.own_frames(error.stack)
            is_of_layout = error.kind == "exception" and error.library == "rendering library"
            # Flutter explains a mistake of the app's in a `FlutterError`, and guards its own state by bare assertions.
            is_further_cause = is_of_layout and error.type == "FlutterError" and error.thrown_at not in self._causes
            is_guard = is_flutters and error.type == "_AssertionError"
            if is_guard and self._has_ever_failed_build and "widgets/framework.dart" in str(error.thrown_at):
                self.is_broken = True
            follows_build = self.is_broken or (is_guard and self._has_failed_build)
            is_sequel = follows_build or (self._causes and is_flutters and not is_further_cause)
            # Flutter cannot print a stack that has a frame of an evaluated expression, such as our display's.
            if is_sequel or (is_guard and "stack_frame.dart" in str(error.thrown_at) and "Eval." in error.message):
                continue
            if error.library == "widgets library" and not error.injected:
                self._has_failed_build = self._has_ever_failed_build = True
            if is_of_layout:
                self._causes.add(error.thrown_at)
            yield error


def in_failure(error: MarionetteError) -> dict[str, Fault]:
    """A hang or an exit, if that is why a call failed."""
    cause: BaseException | None = error
    while cause and not isinstance(cause, Interrupted):
        cause = cause.__context__
    if isinstance(cause, Busy):
        file, _, line = (cause.place or "").rpartition(":")
        hang = Fault(
            kind="hang", message="The app stopped answering.", file=file or None, line=int(line) if line else None
        )
        # The line at which a loop is caught is a matter of chance.
        return {f"hang {file}": hang}
    return {"exit": Fault(kind="exit", message="The app exited.")} if isinstance(cause, Exited) else {}
