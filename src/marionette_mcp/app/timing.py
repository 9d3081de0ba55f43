"""The phone's clock."""

import datetime
from typing import Annotated

from marionette_mcp.app.actor import Actor
from marionette_mcp.app.family import Family
from marionette_mcp.app.phone_control import PhoneControl
from marionette_mcp.device.base import Device
from marionette_mcp.errors import BadInput, MarionetteError
from marionette_mcp.phone import clocks
from marionette_mcp.phone.link import Hello
from marionette_mcp.results import ClockSet
from marionette_mcp.text import Json, count
from marionette_mcp.tools.declaration import InFlow, tool
from marionette_mcp.tools.params import About

MAX_ADVANCE = 366 * 24 * 3600 * 1000


def _clock_rule(args: Json) -> None:
    if not any(args.values()):
        raise BadInput("Pass time, zone, advance or reset.")


def time_of(hello: Hello) -> str:
    zone = datetime.timezone(datetime.timedelta(minutes=hello.zone_offset))
    since_1970 = datetime.timedelta(milliseconds=hello.time)
    return (
        (datetime.datetime(1970, 1, 1, tzinfo=datetime.UTC) + since_1970).astimezone(zone).isoformat(timespec="seconds")
    )


class Timing(Family):
    family = "The phone"
    _actor: Actor
    _control: PhoneControl
    _device: Device

    @tool(rule=_clock_rule, step=InFlow(shorthand="time", sets_up=clocks.of_clock))
    async def set_clock(
        self,
        time: Annotated[
            str | None,
            About("In ISO 8601. With no offset it is in the phone's zone.", parse=clocks.parse_time),
        ] = None,
        *,
        zone: Annotated[str | None, About("An IANA name, such as Europe/Berlin.", parse=clocks.parse_zone)] = None,
        advance: Annotated[
            int | None, About("Time to skip, in ms. The timers that fall due fire.", least=1, most=MAX_ADVANCE)
        ] = None,
        reset: Annotated[bool, About("Go back to this machine's time and zone first.", is_plain=True)] = False,
    ) -> ClockSet:
        """Set the app's time, from which it runs on, or its zone."""
        given = {"time": time, "zone": zone, "advance": advance, "reset": reset}
        hello = await self._control.require_seam("set_clock")
        report = await self._actor.begin()
        change = clocks.of_clock({k: it for k, it in given.items() if it})
        changed = await self._control.change(change, hello)
        if changed.left:
            raise MarionetteError(
                f"Time was advanced only in part: {count(changed.fired or 0, 'timer')} took too long to fire, and "
                f"{changed.left} ms are left. Advance again, or set the time, which fires none."
            )
        result = await report()
        now = await self._control.require_seam("set_clock")
        notes = (*result.notes, *clocks.notes_on(change, self._device.connection.project))
        return result.as_kind(ClockSet, time=time_of(now), zone=now.zone, fired=changed.fired, notes=notes)
