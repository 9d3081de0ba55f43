"""What an exported test can be given of a flow's clock, seed and state. `flutter test` has no seam."""

import os
import re
from pathlib import Path
from typing import NamedTuple

from marionette_mcp.coverage.sources import Sources
from marionette_mcp.errors import BadInput
from marionette_mcp.flutter.project import Project, pubspec_of
from marionette_mcp.phone import states
from marionette_mcp.steps.flow_file import Flow

_HOST_CLOCK = re.compile(r"\bDateTime\.(now|timestamp)\b")
_UNSEEDED = re.compile(r"\bRandom\(\)|\.shuffle\(\)")


class Conditions(NamedTuple):
    # Whether package:clock and the simulated plugins get the flow's time. They do not in an app that also reads the
    # host's, which would then see two.
    has_time: bool = True
    # The state file's path from the project.
    state: str | None = None
    # Sentences on what the test lacks.
    lacks: str = ""


def of(flow: Flow, root: Path, *, integration: bool) -> Conditions:
    """Raises `BadInput` if the flow has chosen a time, a seed or a state that the app would not get.

    A saved flow has a seed, with a time or a HAR file. Its seed and first time only say how its run began.
    """
    name = pubspec_of(root)["name"]
    sources = Sources(Project("", root, None, name=name))
    clock_steps = [step for step in flow.steps if step.tool == "set_clock"]
    times = [step for step in clock_steps if "time" in step.args]
    is_saved = flow.seed is not None and (bool(times) or any("har" in step.args for step in flow.steps))
    moves_time = bool(times) or any("advance" in step.args for step in clock_steps)
    clock_reads = _some(sources.places_of(_HOST_CLOCK)) if moves_time else ""
    dice = _some(sources.places_of(_UNSEEDED)) if flow.seed is not None else ""
    if clock_reads and (chosen := times[1:] if is_saved else times):
        raise BadInput(
            f"{chosen[0].place}: set_clock cannot be exported: a test cannot set DateTime.now(), which the app reads "
            f"at {clock_reads}. Read clock.now() of package:clock there, or run the flow with replay."
        )
    if dice and not is_saved:
        raise BadInput(
            f"{flow.path} cannot be exported: a test cannot seed Random(), which the app uses at {dice}. "
            "Take out `seed` if the flow does not depend on it, or run the flow with replay."
        )
    lacks = []
    if clock_reads:
        lacks.append(f"DateTime.now() has this machine's time and not the flow's, at {clock_reads}.")
    elif moves_time:
        lacks.append("A package that reads DateTime.now() gets this machine's time and not the flow's.")
    if flow.seed is not None:
        lacks.append(f"Random() does not have the flow's seed, {f'at {dice}' if dice else 'should a package use it'}.")
    return Conditions(not clock_reads, _state(flow, root, name, integration=integration), " ".join(lacks))


def _some(places: list[str]) -> str:
    return ", ".join(places[:3]) + (f" and {len(places) - 3} more" if places[3:] else "")


def _state(flow: Flow, root: Path, app: str, *, integration: bool) -> str | None:
    if not flow.state:
        return None
    if integration:
        raise BadInput(f"{flow.path} cannot be exported for a device, which has its own storage and takes no state.")
    if holder := states.file_with_phone_path(flow.state, app):
        raise BadInput(
            f"{flow.path} cannot be exported: in its state, {holder} holds a path on the phone that saved it, which a "
            "test cannot follow. Run the flow with replay."
        )
    return Path(os.path.relpath(flow.state.resolve(), root.resolve())).as_posix()
