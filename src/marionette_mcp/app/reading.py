"""The screen as text and as a picture, and the logs."""

import itertools
from pathlib import Path
from typing import Annotated, Literal, Unpack

from msgspec import structs

from marionette_mcp import files
from marionette_mcp.app.actor import Actor
from marionette_mcp.app.dispatcher import Dispatcher
from marionette_mcp.app.family import Family
from marionette_mcp.app.memory import Memory
from marionette_mcp.app.reporter import Began, Reporter
from marionette_mcp.app.settings import Settings, require_free
from marionette_mcp.events.console import Console
from marionette_mcp.events.log import LEVELS, position_after
from marionette_mcp.facts import AppError, Note
from marionette_mcp.protocol.messages import Image, Images, Settled
from marionette_mcp.results import Effects, Listing, Logs, Screenshot, Screenshots
from marionette_mcp.secrets.hiding import Secrets
from marionette_mcp.tools.declaration import TOOLS, tool
from marionette_mcp.tools.params import About
from marionette_mcp.tools.targets import Named, Within


def png_of(image: Image) -> bytes:
    if not (image.refs or image.keyboard):
        return image.png
    from marionette_mcp.render import pictures

    return pictures.drawn_on(image)


class Reading(Family):
    family = "Reading"
    _actor: Actor
    _console: Console
    _dispatcher: Dispatcher
    _memory: Memory
    _reporter: Reporter
    _secrets: Secrets
    _settings: Settings

    @tool(effect="reads", failure="Not listed")
    async def get_interactive_elements(
        self,
        *,
        within: Within | None = None,
        query: Annotated[str | None, About("List only what has this text, also if scrolled away.")] = None,
        bounds: Annotated[bool, About("Add each element's position and size.", is_plain=True)] = False,
        limit: Annotated[int, About("The most elements to list.", least=1, most=5000)] = 200,
    ) -> Listing:
        """List what is on screen in reading order: controls with their state, text, what scrolls."""
        wanted = {name: value for name, value in (("within", within), ("query", query)) if value}
        args = TOOLS["get_interactive_elements"].for_app({**wanted, "bounds": True, "limit": limit})
        reply = await self._dispatcher.request("list", args, Settled)
        assert reply.screen
        effects = Effects(notes=reply.notes)
        if not reply.screen.entries:
            # A failed layout draws nothing, so the reason for a blank screen is among the errors.
            effects = await self._reporter.effects(reply, Began(await self._reporter.listen(), reply))
        return Listing(screen=reply.screen, with_bounds=bounds, limit=limit, **structs.asdict(effects))

    # It is not marked as read-only, since it scrolls a target into view.
    @tool(
        is_local=True,
        failure="No screenshot",
        in_shell="Save a PNG of each view, or of a target. By default to screenshot.png.",
    )
    async def take_screenshots(
        self,
        *,
        refs: Annotated[bool, About("Draw the controls' refs on it.")] = False,
        scale: Annotated[float, About("Image pixels to each logical pixel.", least=0.1, most=4)] = 1,
        path: Annotated[
            str | Path | None,
            About(
                "A .png file to write instead.",
                flags=("-o", "--output"),
                in_shell="screenshot.png",
            ),
        ] = None,
        overwrite: Annotated[
            bool, About("Replace that file if it exists. The command line always does.", is_plain=True)
        ] = False,
        **target: Unpack[Named],
    ) -> Screenshots:
        """Take a PNG of each view, or of a target."""
        first = self.path(path, ".png") if path else None
        args = TOOLS["take_screenshots"].for_app({**target, "refs": refs, "scale": scale})
        reply = await self._dispatcher.request("screenshot", args | {"unbounded": bool(first)}, Images)
        shots = []
        for number, image in enumerate(reply.images, 1):
            shot = Screenshot(
                png=png_of(image), size=image.size, scale=image.scale, origin=image.origin, refs=image.refs
            )
            if first:
                file = first if number == 1 else first.with_stem(f"{first.stem}-{number}")
                require_free(file, overwrite=overwrite or self._settings.replace_pictures)
                files.write(file, shot.png)
                shot = structs.replace(shot, path=file)
            shots.append(shot)
        return Screenshots(images=tuple(shots), subject=reply.subject, notes=reply.notes)

    @tool(effect="reads")
    async def get_logs(
        self,
        *,
        level: Annotated[
            Literal["debug", "info", "warning", "error"] | None, About("The lowest level to show.", is_plain=True)
        ] = None,
        query: Annotated[str | None, About("Show only lines that hold this text.", is_plain=True)] = None,
        all: Annotated[bool, About("Include lines that have been read before.", is_plain=True)] = False,
        limit: Annotated[int, About("The most lines to show.", least=1, most=1000)] = 100,
    ) -> Logs:
        """Read prints, logs and errors since the last call, or all."""
        await self._actor.learn_secrets()
        await self._console.subscribe()
        cursor = self._dispatcher.cursor
        events = await self._console.after({} if all else cursor.logs_until)
        if not (level or query):  # What a filter passed over is still new.
            cursor.logs_until = position_after(events, cursor.logs_until)
        lines = [
            event.fact(self.project) for event in events if event.level in LEVELS[LEVELS.index(level or "debug") :]
        ]
        if query:  # A query must not find what a reply would hide.
            lines = [line for line in lines if query.lower() in self._secrets.hide(line).message.lower()]
        # A line that repeats counts once.
        runs = [list(run) for _, run in itertools.groupby(lines)]
        failures = [event for event in events if event.is_failure]
        are_old = any(isinstance(line, AppError) for line in lines) and not any(
            event.is_after(self._memory.reloaded_at) for event in failures
        )
        return Logs(
            notes=(Note(kind="old_errors"),) if are_old else (),
            lines=tuple(itertools.chain(*runs[-limit:])),
            left_out=max(0, len(runs) - limit),
            dropped=self._console.log.dropped,
            only_new=not all,
            filtered=bool(level or query),
        )
