"""A screenshot against a stored one."""

import asyncio
import re
import time
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Unpack

from marionette_mcp import files
from marionette_mcp.app.actor import Actor
from marionette_mcp.app.dispatcher import Dispatcher
from marionette_mcp.app.family import Family
from marionette_mcp.errors import BadInput, MarionetteError
from marionette_mcp.protocol.messages import Images
from marionette_mcp.results import Compared
from marionette_mcp.text import Json
from marionette_mcp.tools.declaration import TOOLS, InFlow, tool
from marionette_mcp.tools.params import About
from marionette_mcp.tools.targets import Named

if TYPE_CHECKING:
    from PIL.Image import Image

# Seconds for which a difference is looked at again. A picture that loads, or fades in, changes no listing.
PATIENCE = 3


def _comparing_rule(args: Json) -> None:
    names = [args.get("within"), *args.get("mask", ())]
    if "ref" in args or any(isinstance(name, str) and re.fullmatch(r"e\d+", name) for name in names):
        raise BadInput("A stored picture outlasts a ref. Use a key, an identifier, a text or a type.")


class Comparing(Family):
    family = "Reading"
    _actor: Actor
    _dispatcher: Dispatcher

    @tool(
        is_local=True,
        rule=_comparing_rule,
        failure="Not compared",
        step=InFlow(shorthand="path", is_check=True, unexported="a widget test draws other pixels"),
    )
    async def compare_screenshot(
        self,
        path: Annotated[str | Path, About("The stored .png file.", is_plain=True, is_path=True)],
        *,
        tolerance: Annotated[float, About("The percentage of the pixels that may differ.", least=0, most=100)] = 0,
        mask: Annotated[list[str] | None, About("Keys, identifiers, texts or types to leave out.")] = None,
        update: Annotated[bool, About("Store the screenshot, and compare nothing.")] = False,
        **target: Unpack[Named],
    ) -> Compared:
        """Check the screen, or a target, against a stored PNG."""
        from marionette_mcp.render import comparison

        file = self.path(path, ".png")
        if not update and not file.is_file():
            raise MarionetteError(f"Not compared: {file} does not exist. Pass update to store it.", "absent")
        settled = await (await self._actor.begin())()
        args = TOOLS["take_screenshots"].for_app({**target}) | {"mask": mask or [], "unbounded": True}

        async def shot() -> "Image":
            reply = await self._dispatcher.request("screenshot", args, Images)
            return comparison.masked(reply.images[0], reply.masks)

        result = settled.as_kind(Compared, path=file, unchanged=False, repeat={"path": str(file), "update": None})
        picture = file.with_suffix(".diff.png")
        if update:
            files.write(file, comparison.png_of(await shot()))
            picture.unlink(missing_ok=True)
            return result.as_kind(Compared, stored=True)
        stored, until = comparison.read(file), time.monotonic() + PATIENCE
        while True:
            difference = comparison.difference(stored, await shot())
            if difference.percent <= tolerance and not difference.sizes:
                picture.unlink(missing_ok=True)
                return result.as_kind(Compared, difference=difference.percent)
            if time.monotonic() > until:
                break
            await asyncio.sleep(0.2)
        files.write(picture, difference.sheet())
        error = MarionetteError(
            f"The screenshot differs from {file}: {difference}. {picture} shows how. If that is right, pass update.",
            "unmet",
        )
        error.pictures = (picture.read_bytes(),)
        raise error
