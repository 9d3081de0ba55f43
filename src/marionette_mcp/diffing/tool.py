"""Checking a change against a commit."""

import os
from pathlib import Path
from typing import Annotated, Any

from marionette_mcp.app.settings import Settings
from marionette_mcp.errors import BadInput
from marionette_mcp.flutter.project import require_root
from marionette_mcp.phone import states
from marionette_mcp.phone.changes import MAX_SEED
from marionette_mcp.phone.models import ModelName
from marionette_mcp.results import Diff
from marionette_mcp.steps.step import Step, changes_of
from marionette_mcp.text import Json
from marionette_mcp.tools.declaration import tool
from marionette_mcp.tools.params import About
from marionette_mcp.tools.targets import AppName

FOLDER = "build/marionette/diff"


class Diffing:
    """A base of `Session`. Its two apps are in sessions of their own, so those that are connected are left alone."""

    family = "Changing code"
    settings: Settings

    def __init__(self, settings: Settings | None = None) -> None:
        self.settings = settings or Settings()

    def project_of(self, name: str) -> Path | None:
        raise NotImplementedError

    @tool(effect="changes", stands_alone=True)
    async def diff(
        self,
        ref: Annotated[str, About("The git ref to compare with.")] = "HEAD",
        flows: Annotated[list[str] | None, About("Flow files to run in both. With none, it explores.")] = None,
        *,
        project: Annotated[
            str | Path | None, About("The project's folder. By default, the current project.", is_plain=True)
        ] = None,
        target: Annotated[str | None, About("The entry point, if it is not lib/main.dart.", is_plain=True)] = None,
        flavor: Annotated[str | None, About("The build flavor.", is_plain=True)] = None,
        defines: Annotated[Json | None, About("Values for --dart-define, by name.", is_plain=True)] = None,
        define_file: Annotated[
            str | Path | None, About("A file in the project, for --dart-define-from-file.", is_plain=True)
        ] = None,
        model: Annotated[ModelName | None, About("The phone to run as. See set_display.", is_plain=True)] = None,
        before: Annotated[
            list[Json] | None, About("Steps to be in force before main, as for launch.", is_plain=True)
        ] = None,
        state: Annotated[
            str | Path | None, About("A file from save_state, for both apps to start from.", is_plain=True)
        ] = None,
        seed: Annotated[int, About("What Random() starts from in both.", is_plain=True, least=0, most=MAX_SEED)] = 0,
        seconds: Annotated[float, About("How long to explore, after the builds.", least=1, most=3600)] = 45,
        avoid: Annotated[list[str] | None, About("Controls to leave alone, as for explore.", is_plain=True)] = None,
        path: Annotated[str | Path | None, About(f"The output folder. By default, {FOLDER}.")] = None,
        app: AppName = "",
    ) -> Diff:
        """Run the app at a git ref and as it is now, and report what differs and which changed lines never ran. It
        takes minutes. The build's arguments are as for launch."""
        from marionette_mcp.diffing.run import DiffRun

        settings = self.settings
        root = (None if project else self.project_of(app)) or require_root(settings.folder / (project or ""))
        given = [*([{"set_display": {"model": model}}] if model else []), *(before or [])]
        steps = [Step.parse(*pair) for pair in enumerate(given, 1 - bool(model))]
        steps = [step.with_paths(lambda file: settings.path(file, [root])) for step in steps]
        changes_of(steps)
        saved = settings.path(state, [root], ".state") if state else None
        if saved:
            states.check(saved)
        if target and not (root / target).resolve().is_relative_to(root):
            raise BadInput(f"target must lie inside the project, {root}.")
        build = {
            "target": target and (root / target).resolve().relative_to(root).as_posix(),
            "flavor": flavor,
            "defines": defines,
            "define_file": define_file and settings.path(root / define_file, [root]),
        }
        folder = settings.path(path, [root]) if path else root / FOLDER
        files = [settings.path(flow, [root], ".yaml", ".yml") for flow in flows or ()]
        apart = Settings(folder=root)

        def new_session() -> Any:
            return type(self)(apart)

        return await DiffRun(new_session, root, ref, build, steps, saved, seed, folder).run(
            files, os.environ, seconds, avoid or []
        )
