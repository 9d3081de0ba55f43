"""Finding what breaks, with no model."""

from pathlib import Path
from typing import Annotated

from marionette_mcp.app.app import App
from marionette_mcp.phone.stubs import SEAL
from marionette_mcp.results import Exploration
from marionette_mcp.text import Json
from marionette_mcp.tools.declaration import tool
from marionette_mcp.tools.params import About

FOLDER = "build/marionette/explore"


def _before_main(args: Json) -> list[Json]:
    """What an app sends as it starts is held back too, unless it starts for a flow, which runs as it is."""
    return [] if args.get("allow_writes") or args.get("flow") else [{"stub_request": SEAL}]


class Exploring(App):
    family = "Explaining"

    @tool(effect="destroys", stands_alone=True, launches_with=_before_main)
    async def explore(
        self,
        *,
        seconds: Annotated[float, About("How long this call may take.", least=1, most=3600)] = 45,
        seed: Annotated[int, About("Decides the order of the actions.", least=0, most=1 << 31)] = 0,
        avoid: Annotated[
            list[str] | None, About("Controls to leave alone: a part of a text, or a key, identifier or type.")
        ] = None,
        allow_writes: Annotated[bool, About("Lift the seal, which lets only reads over HTTP leave the app.")] = False,
        flow: Annotated[str | Path | None, About("A flow to run first, such as signing in.")] = None,
        path: Annotated[str | Path | None, About(f"The folder for flows and reports. By default, {FOLDER}.")] = None,
    ) -> Exploration:
        """Walk the app by itself, restarting it, and report what breaks, each with a flow. Call again to go on."""
        from marionette_mcp.explore.run import ExploreRun

        folder = self.path(path or (self.project.root or Path()) / FOLDER)
        first = self.path(flow, ".yaml", ".yml") if flow else None
        return await ExploreRun(self, folder, avoid or [], allow_writes).run(seconds, seed, first)
