"""Other screens than the one that the app runs on, and what goes wrong on them."""

import asyncio
import re
from typing import Annotated, Literal

from msgspec import structs

from marionette_mcp import caller
from marionette_mcp.app.actor import Actor
from marionette_mcp.app.dispatcher import Dispatcher
from marionette_mcp.app.family import Family
from marionette_mcp.app.phone_control import PhoneControl
from marionette_mcp.app.reading import png_of
from marionette_mcp.device.base import Device
from marionette_mcp.errors import BadInput
from marionette_mcp.facts import Display, Finding, Note
from marionette_mcp.phone import models, stubs
from marionette_mcp.phone.changes import Change, display_of
from marionette_mcp.phone.link import Phone
from marionette_mcp.protocol.messages import Audited, DisplayState, Images, Settled
from marionette_mcp.render.explaining import fault
from marionette_mcp.results import Audit, DisplaySet
from marionette_mcp.text import Json
from marionette_mcp.tools.declaration import TOOLS, InFlow, tool
from marionette_mcp.tools.params import About

_SIZES = f"{', '.join(models.PRESETS)} or WxH"


def _display_rule(args: Json) -> None:
    if not any(args.values()):
        raise BadInput("Pass size, model, platform, orientation, text_scale, brightness, locale or reset.")
    if {"size", "model"} <= args.keys():
        raise BadInput("Pass either size or model, which has its own.")


def _parse_display(words: str) -> Json:
    """Such as "phone dark 2x de", in any order."""
    args: Json = {}
    params = TOOLS["set_display"].params
    for word in re.findall(r"[^\s,]+", words.lower()):
        if name := next((name for name, param in params.items() if word in param.choices), None):
            args[name] = word
        elif scale := re.fullmatch(r"(\d(?:\.\d+)?)[x×]", word):
            args["text_scale"] = scale[1]
        else:
            args["locale" if re.fullmatch(r"[a-z]{2,3}([-_]\w+)*", word) else "size"] = word
    return TOOLS["set_display"].check(args) if args else {}


class Displays(Family):
    family = "Explaining"
    _actor: Actor
    _control: PhoneControl
    _device: Device
    _dispatcher: Dispatcher
    _phone: Phone

    @tool(effect="changes", is_local=True, rule=_display_rule, step=InFlow(shorthand="size", sets_up=stubs.of_display))
    async def set_display(
        self,
        *,
        size: Annotated[str | None, About(f"{_SIZES}, in logical pixels.", parse=models.parse_size)] = None,
        model: Annotated[
            models.ModelName | None, About("A phone's size, pixel ratio, safe areas, platform and soft keyboard.")
        ] = None,
        platform: Annotated[
            models.PlatformName | None, About("The platform that Flutter's widgets adapt to.", is_plain=True)
        ] = None,
        orientation: Annotated[
            models.Orientation | None, About("Which way up the screen is held.", is_plain=True)
        ] = None,
        text_scale: Annotated[float | None, About("The system's text scale.", is_plain=True, least=0.5, most=5)] = None,
        brightness: Annotated[Literal["light", "dark"] | None, About("The system's theme.", is_plain=True)] = None,
        locale: Annotated[str | None, About("A language tag, such as de or pt-BR.", parse=models.parse_locale)] = None,
        reset: Annotated[bool, About("Go back to the real display first.", is_plain=True)] = False,
    ) -> DisplaySet:
        """Change the screen, the phone model or the system's settings, or reset them."""
        shape = {"size": size, "model": model, "platform": platform, "orientation": orientation}
        settings = {"text_scale": text_scale, "brightness": brightness, "locale": locale, "reset": reset}
        args = {name: value for name, value in (shape | settings).items() if value}
        report = await self._actor.begin()
        before, notes = await self.lasting_display(), []
        if before or models.is_phone_like(args):
            # A model lasts over restarts, and so does what is set along with it.
            if not self._phone.is_present:
                await self._change_display("real", {}, reset=True)  # The phone must find the real settings.
            hello = await self._control.load("A model")
            lasting = models.merged(before, args)
            now = await self._change_display("real", lasting, reset=reset)
            await self._control.change(Change(display=display_of(lasting)), hello)
            if hello.seam and lasting.get("model") != before.get("model"):
                notes.append(Note(kind="model_changed"))
        else:
            if size and not self._phone.is_present:  # Its code keeps a window of another size drawing.
                is_frozen = bool(await self._dispatcher.attach())
                if is_frozen and not self._device.is_headless:
                    notes.append(Note(kind="frozen_window"))
            now = await self._change_display("real", args, reset=reset)
        result = await report()
        return result.as_kind(DisplaySet, display=now, notes=(*result.notes, *notes))

    async def model(self) -> str | None:
        """The name of the phone that it runs as."""
        name: str | None = (await self.lasting_display()).get("model")
        return name

    async def has_default_model(self) -> bool:
        """Whether its model is one that nobody asked for."""
        return models.IS_DEFAULT in await self.lasting_display()

    async def lasting_display(self) -> Json:
        """The arguments of `set_display` that last over a restart."""
        shown: Json = (await self._phone.hello()).display.get("args", {}) if self._phone.is_present else {}
        return shown

    async def _change_display(self, store: str, args: Json, *, reset: bool) -> Display:
        """The app keeps the settings that `reset` goes back to under the name `store`."""
        now = await self._dispatcher.request("display", {"store": store}, DisplayState)
        wanted = models.resolved(args)
        hardware = wanted.get("model", {})
        hello = await self._phone.hello() if self._phone.is_present else None
        if reset or wanted != {"size": now.size} or (hello and hello.display):
            # The phone has a store of its own, since a model is put in force before our service runs.
            kept = hello.store if hello and store == "real" else now.store
            await self._device.change_display(wanted | {"reset": reset}, kept, hello.hooks if hello else None)
            if hello:
                await self._phone.call("become", hardware, dict)
            now = await self._dispatcher.request("display", {"store": store, "changed": True}, DisplayState)
        settings = {name: getattr(now, name) for name in ("size", "text_scale", "brightness", "locale")}
        locked_to = models.locked_to(args, now.size)
        return Display(**settings, model=args.get("model"), platform=hardware.get("platform"), locked_to=locked_to)

    @tool(effect="reads")
    async def audit(
        self,
        *,
        displays: Annotated[
            list[str] | None,
            About(
                'Displays to sweep, each of a size or model, scale, theme and locale: "phone 2x dark de".',
                most=12,
                parse=lambda displays: [*map(_parse_display, displays)],
            ),
        ] = None,
    ) -> Audit:
        """Find this screen's overflows, cut-off or hidden text, unnamed or small controls, and low contrast."""
        sweep = {" ".join(words.split()) or "as it is": _parse_display(words) for words in displays or []}
        if any(map(models.is_phone_like, sweep.values())):
            await self._control.load("A model")
        await self._dispatcher.ready()
        before = await self.lasting_display()
        shown = [models.merged(before, args) for args in sweep.values()]
        notes = await self._font_notes(shown or [before])
        if not sweep:
            return Audit(
                findings=_merged({"": (await self._dispatcher.request("audit", {}, Audited)).findings}), notes=notes
            )
        from marionette_mcp.render import pictures

        found, shots = {}, []
        try:
            for name, args in zip(sweep, shown, strict=True):
                await caller.progress(f"Auditing {name}")
                display = await self._change_display("audit", args, reset=True)
                found[name] = (await self._dispatcher.request("audit", {}, Audited)).findings
                png = png_of((await self._dispatcher.request("screenshot", {}, Images)).images[0])
                shots.append((f"{display}: {len(found[name])}", png))
        finally:
            await asyncio.shield(self._put_display_back(before))
        return Audit(findings=_merged(found), displays=tuple(found), sheet=pictures.contact_sheet(shots), notes=notes)

    async def _put_display_back(self, before: Json) -> None:
        await self._change_display("audit", before, reset=True)
        await self._dispatcher.request("settle", {}, Settled)

    async def _font_notes(self, displays: list[Json]) -> tuple[Note, ...]:
        """Where text is not as wide as on a phone."""
        if not self._device.is_headless:
            return ()
        if not (self._phone.is_present and (await self._phone.hello()).fonts):
            return (Note(kind="host_font"),)
        is_ios = any(models.resolved(args).get("model", {}).get("platform") == "ios" for args in displays)
        return (Note(kind="no_ios_font"),) if is_ios else ()


def _merged(found: dict[str, tuple[Finding, ...]]) -> tuple[Finding, ...]:
    """One finding for each fault in the code, however many rows and displays show it."""
    merged: dict[object, Finding] = {}
    for name, findings in found.items():
        for finding in findings:
            place = (finding.kind, finding.source or fault(finding), finding.column)
            first = merged.get(place, finding)
            merged[place] = structs.replace(first, on=first.on | {name: first.on.get(name, 0) + 1})
    return tuple(merged.values())
