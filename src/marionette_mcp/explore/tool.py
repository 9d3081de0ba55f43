"""Finding what breaks, with no model."""

import os
from pathlib import Path
from typing import Annotated

from marionette_mcp.app.app import App
from marionette_mcp.errors import BadInput, Unsupported
from marionette_mcp.phone.stubs import SEAL
from marionette_mcp.results import Exploration
from marionette_mcp.text import Json, suggest
from marionette_mcp.tools.declaration import tool
from marionette_mcp.tools.params import About

FOLDER = "build/marionette/explore"
MAX_JOBS, MAX_FLOWS = 16, 50
DISTURBANCES = (
    *("small_phone", "large_text", "landscape", "keyboard", "background"),
    *("offline", "server_error", "slow_server", "back_during_request", "double_tap", "denied_permission"),
)


def _disturbances(given: list[str]) -> frozenset[str]:
    names = [name.strip().lower().replace("-", "_") for text in given for name in text.split(",")]
    if unknown := [name for name in names if name not in (*DISTURBANCES, "none")]:
        known = ", ".join(DISTURBANCES)
        raise BadInput(f"There is no disturbance {suggest(unknown[0], DISTURBANCES)} Pass none, or some of: {known}.")
    return frozenset(names) - {"none"}


def _before_main(args: Json) -> list[Json]:
    """What an app sends as it starts is held back too, unless it starts for flows, which run as they are."""
    if not args.get("flow"):
        return [] if args.get("allow_writes") else [{"stub_request": SEAL}]
    from marionette_mcp.steps import flow_file
    from marionette_mcp.steps.step import head_of

    flows = [flow_file.load(Path(path)).resolve(os.environ) for path in args["flow"]]
    heads = [head_of(steps) for steps in flows]
    # The first head is in force for all flows. That is worth it only if none of them may reach the real server.
    are_recorded = all(any("har" in step.args for step in head) for head in heads)
    return [step.as_json() for step in heads[0]] if len(heads) == 1 or are_recorded else []


class Exploring(App):
    family = "Explaining"

    @tool(effect="destroys", stands_alone=True, launches_with=_before_main)
    async def explore(
        self,
        *,
        seconds: Annotated[float, About("Time for this call.", least=1, most=3600)] = 45,
        seed: Annotated[int, About("Orders actions.", least=0, most=1 << 31)] = 0,
        avoid: Annotated[
            list[str] | None, About("Controls to leave alone: part of a text, or a key, identifier or type.")
        ] = None,
        allow_writes: Annotated[bool, About("Let more than HTTP reads leave the app.")] = False,
        flow: Annotated[
            list[str] | str | Path | None,
            About("Flows to branch from.", most=MAX_FLOWS),
        ] = None,
        disturb: Annotated[list[str] | None, About("Such as landscape, or none.", parse=_disturbances)] = None,
        jobs: Annotated[int, About("Apps at once.", least=1, most=MAX_JOBS)] = 1,
        path: Annotated[str | Path | None, About(f"The output folder. By default, {FOLDER}.")] = None,
    ) -> Exploration:
        """Walk, disturb and restart the app. Report what breaks, each with a flow. Call again to go on."""
        from marionette_mcp.explore.run import ExploreRun, Options
        from marionette_mcp.steps import flow_file

        folder = self.path(path or (self.project.root or Path()) / FOLDER)
        paths = [flow] if isinstance(flow, str | Path) else flow or []
        flows = [flow_file.load(self.path(given, ".yaml", ".yml")) for given in paths]
        wanted = _disturbances(disturb) if disturb else frozenset(DISTURBANCES)
        if jobs > 1 and not self.launch_twin:
            raise Unsupported("Not explored: jobs needs a headless app from launch here, or from --launch in a shell.")
        twins = [self.launch_twin for _ in range(jobs - 1) if self.launch_twin]
        options = Options(seed, avoid or [], wanted, allow_writes, str(folder))
        return await ExploreRun(self, options).run(seconds, flows, twins)
