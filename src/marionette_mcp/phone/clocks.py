"""The arguments of `set_clock` as a change to the set-up."""

import datetime
import os
import re

from marionette_mcp.coverage.sources import Sources
from marionette_mcp.errors import BadInput, Unsupported
from marionette_mcp.facts import Note
from marionette_mcp.flutter.project import Project
from marionette_mcp.phone.changes import Change, Clock
from marionette_mcp.text import Json, cut, suggest

# The VM finds a superclass's constructor by its name alone, so the seam cannot redirect this call.
_SUPER_NOW = re.compile(r"\bsuper\.(now|timestamp)\(\)")


def parse_time(text: str) -> str:
    """In the form that Dart reads."""
    try:
        time = datetime.datetime.fromisoformat(text.strip().upper())
    except ValueError:
        raise BadInput("time must be in ISO 8601, such as 2027-01-31T09:00 or 2027-01-31T09:00:00+01:00.") from None
    return time.isoformat()


def parse_zone(text: str) -> str:
    import zoneinfo

    if os.name == "nt":
        raise Unsupported("On Windows the time zone cannot be set. Pass a time with an offset.")
    known = {name.lower(): name for name in zoneinfo.available_timezones()}
    if (zone := known.get(text.strip().lower().replace(" ", "_"))) is None:
        raise BadInput(f"zone must be an IANA name, such as Europe/Berlin, and not {suggest(text, known.values())}")
    return zone


def host_zone() -> str | None:
    """The IANA name of this machine's zone, if it has one."""
    import tzlocal

    try:
        return parse_zone(tzlocal.get_localzone_name() or "")
    except (BadInput, Unsupported, LookupError, ValueError):
        return None


def of_clock(args: Json) -> Change:
    clock = Clock(
        time=parse_time(args["time"]) if "time" in args else None,
        zone=parse_zone(args["zone"]) if "zone" in args else None,
        reset=args.get("reset", False),
    )
    return Change(clock=clock if clock != Clock() else None, advance=args.get("advance"))


def notes_on(change: Change, project: Project) -> list[Note]:
    """On the app's code that `change` does not reach."""
    moves_time = change.advance or (change.clock and change.clock.time)
    places = Sources(project).places_of(_SUPER_NOW) if moves_time else []
    return [Note(kind="host_clock", message=cut(", ".join(places), 300))] if places else []
