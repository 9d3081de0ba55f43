"""Finding and starting apps, and holding several at once by name."""

import asyncio
import contextlib
import dataclasses
import functools
import random
import time
from collections.abc import AsyncIterator, Callable, Iterable, Mapping
from pathlib import Path
from typing import Annotated, Any, NamedTuple

from marionette_mcp.app.app import Closed
from marionette_mcp.app.custom import ActionsChanged
from marionette_mcp.app.family import Family
from marionette_mcp.app.memory import MemoryFile
from marionette_mcp.app.settings import Settings
from marionette_mcp.device import starting
from marionette_mcp.device.base import Started
from marionette_mcp.device.headless import DEVICE_ID
from marionette_mcp.diffing.tool import Diffing
from marionette_mcp.errors import BadInput, MarionetteError, Unreachable
from marionette_mcp.facts import Note
from marionette_mcp.flutter import discovery
from marionette_mcp.flutter.project import require_root
from marionette_mcp.library import tool_names
from marionette_mcp.library.app import App
from marionette_mcp.library.launching import Launching
from marionette_mcp.phone import clocks, states
from marionette_mcp.phone.changes import MAX_SEED, Change
from marionette_mcp.phone.models import ModelName
from marionette_mcp.protocol.connection import Connection
from marionette_mcp.results import Action, Connected, Result
from marionette_mcp.steps.step import Step, changes_of, default_model
from marionette_mcp.text import Json, bare, without_auth_codes
from marionette_mcp.tools.declaration import TOOLS, Tool, tool
from marionette_mcp.tools.params import About
from marionette_mcp.tools.targets import APP, AppName
from marionette_mcp.vmservice.client import VmClient

UNNAMED = ""
MOST_APPS = 16


class _Start(NamedTuple):
    """What is in force before `main`."""

    before: list[Step]
    state: Path | None
    seed: int | None


class Session(Diffing):
    """The apps of one server, shell or program. Each tool but `connect` and `launch` is passed on to one of them."""

    family = "Connecting"

    def __init__(self, settings: Settings | None = None) -> None:
        super().__init__(settings)
        self.apps: dict[str, App] = {}
        # Those that no caller has yet heard the end of.
        self._launches: dict[str, Launching] = {}
        self.on_actions_changed: Callable[[], None] = lambda: None

    @classmethod
    def owns(cls, tool: Tool) -> bool:
        """Whether a tool makes apps, rather than acts on one."""
        return hasattr(cls, tool.name)

    async def perform(self, tool: Tool, args: Mapping[str, Any]) -> Result:
        """Calls any tool. Its argument `app` says which app is meant."""
        if not self.owns(tool):
            rest = {name: value for name, value in args.items() if name != APP.name}
            tool.check(rest)  # A mistake is reported as such, whether or not an app is connected.
            app = self.app(APP.check(args[APP.name]) if args.get(APP.name) else None)
            return await app.perform(tool, rest)
        try:
            result: Result = await tool.method(self, **tool.check(args))
        except MarionetteError as error:
            raise error.saying(without_auth_codes(str(error))) from None
        return result

    @tool(
        effect="changes",
        is_local=True,
        stands_alone=True,
        in_shell="Check that the app can be driven, and list its screen. Every command connects by itself.",
    )
    async def connect(
        self,
        uri: Annotated[str | None, About("A VM service URI, a DevTools link, or an app's port or name.")] = None,
        *,
        app: AppName = UNNAMED,
    ) -> Connected:
        """Connect to a running Flutter app and list its screen. With no uri, finds the app."""
        if app in self._launches and not uri:
            return await self._join(app)
        return await (await self.open(uri, app)).greet(app, None)

    @tool(
        stands_alone=True,
        in_shell="Build and start the app, and keep it running until Ctrl-C. With no device it runs headless.",
    )
    async def launch(
        self,
        project: Annotated[str | Path | None, About("Its folder. By default, the current project.")] = None,
        *,
        device: Annotated[str, About("A device id, or ? to list them.")] = DEVICE_ID,
        target: Annotated[str | None, About("The entry point, if it is not lib/main.dart.")] = None,
        flavor: Annotated[str | None, About("The build flavor.", is_plain=True)] = None,
        defines: Annotated[Json | None, About("Values for --dart-define, by name.", is_plain=True)] = None,
        define_file: Annotated[
            str | Path | None, About("A file in the project, for --dart-define-from-file.", is_plain=True)
        ] = None,
        args: Annotated[list[str] | None, About("Further arguments for `flutter run`.")] = None,
        model: Annotated[ModelName | None, About("By default pixel, or iphone if the project has only ios/.")] = None,
        link: Annotated[str | None, About("A link that starts the app, as its initial route.")] = None,
        before: Annotated[
            list[Json] | None,
            About("Steps of stubs, set_display and set_clock, in force before main."),
        ] = None,
        state: Annotated[str | Path | None, About("A file from save_state to start from.")] = None,
        seed: Annotated[
            int | None, About("What Random() starts from. By default, any.", least=0, most=MAX_SEED)
        ] = None,
        timeout: Annotated[float, About("Seconds to wait for the build.", least=0, most=3600)] = 600,
        app: AppName = UNNAMED,
    ) -> Connected:
        """Build and start the app, and list its screen. With no device it runs headless, its plugins simulated.
        If the call times out, repeat it."""
        root = require_root(self.settings.folder / (project or ""))
        given = [*([{"set_display": {"model": model}}] if model else []), *(before or [])]
        steps = [Step.parse(*pair) for pair in enumerate(given, 1 - bool(model))]
        if link:
            steps.append(Step("open_link", TOOLS["open_link"].check({"url": link, "cold": True})))
        steps = [step.with_paths(lambda path: self.settings.path(path, [root])) for step in steps]
        start = _Start(steps, self.settings.path(state, [root], ".state") if state else None, seed)
        if start.state:
            states.check(start.state)
        values = str(self.settings.path(root / define_file, [root])) if define_file else None
        build = starting.Build(root, device, target, flavor, defines or {}, values, tuple(args or ()))
        under_way = self._launches.get(app)
        if device == "?":
            from marionette_mcp.flutter import choices

            raise MarionetteError(f"Nothing was launched.\n{await choices.of(root)}", "choose")
        # What has ended unheard may have been built from older code, unless it runs.
        is_stale = under_way and under_way.task.done() and not (app in self.apps and self.apps[app].is_running)
        if not under_way or under_way.wanted != (build, start) or is_stale:
            self._launches[app] = Launching((build, start), self._launch(build, start, timeout, app, under_way))
        return await self._join(app)

    async def _join(self, name: str) -> Connected:
        launching = self._launches[name]
        try:
            return await launching.join(hands_back=self.settings.hands_back)
        finally:
            if launching.task.done() and self._launches.get(name) is launching:
                del self._launches[name]

    async def _launch(
        self, build: starting.Build, start: _Start, timeout: float, name: str, replaced: Launching | None
    ) -> Connected:
        if replaced:
            await replaced.cancel()
        until = time.monotonic() + timeout
        seed = random.randrange(1_000_000) if start.seed is None else start.seed
        default = default_model(start.before, build.project) if build.device == DEVICE_ID else None
        changes = [Change(seed=seed), *changes_of(start.before, default)]
        started = await starting.start(build, changes, start.state, timeout)
        try:
            launched = await self._adopt(await VmClient.open(started.run.uri), name, started, until)
        except BaseException as error:
            started.run.kill()
            if started.launch:
                started.launch.close()
            if isinstance(error, Unreachable):
                raise error.saying(f"{error} The end of its console:\n{started.run.complaints()}") from None
            raise
        launched.started_from(start.state)
        if launched.is_headless:
            launched.launch_twin = functools.partial(self._twin, build, _Start([], start.state, seed), timeout)
        notes = [note for change in changes for note in (*change.notes, *clocks.notes_on(change, launched.project))]
        if start.seed is not None and not launched.has_seam:
            notes.append(Note(kind="no_seed"))
        chosen = [Step("set_display", {"model": default})] if default else []  # A saved flow names its model.
        return await launched.greet(name, build.device, [*chosen, *start.before], notes)

    @contextlib.asynccontextmanager
    async def _twin(
        self, build: starting.Build, start: _Start, timeout: float, before: list[Step]
    ) -> AsyncIterator[App]:
        """It has a session of its own, so that no caller of this one comes upon it."""
        session = Session(dataclasses.replace(self.settings, remember=False))
        try:
            await session._launch(build, start._replace(before=before), timeout, UNNAMED, None)
            yield session.app()
        finally:
            await session.close()

    async def open(self, uri: str | None, name: str = UNNAMED) -> App:
        """Connects without listing the screen. It replaces the app of that name, but only once the new one is ready."""
        vm = await discovery.open_app(uri, self.settings.folder, self.settings.connect_timeout)
        known = self.apps.get(name)
        if known and known.uri == vm.uri and known.is_running:
            await vm.close()
            return known
        return await self._adopt(vm, name, None)

    async def _adopt(self, vm: VmClient, name: str, started: Started | None, until: float = 0) -> App:
        app = None
        try:
            if len(self.apps) >= MOST_APPS and name not in self.apps:
                raise BadInput(f"At most {MOST_APPS} apps can be connected. Disconnect one.")
            connection = Connection(vm, until)
            await connection.open()
            file = MemoryFile(connection.about, vm.uri) if self.settings.remember else None
            kind = (file and file.memory.device) or await starting.kind_of(connection, started)
            if file:
                file.memory.device = kind
            app = App(starting.KINDS[kind](connection, started), self.settings, file, self)
            await app.open()
        except BaseException:
            await (app.close() if app else vm.close())
            raise
        old, self.apps[name] = self.apps.get(name), app
        app.subscribe(lambda event: self._on_event(app, event))
        self.on_actions_changed()
        if old:
            await old.close()
        return app

    def _on_event(self, app: App, event: object) -> None:
        if isinstance(event, Closed):
            self.apps = {name: other for name, other in self.apps.items() if other is not app}
            self._launches = {n: it for n, it in self._launches.items() if n in self.apps or not it.task.done()}
        if isinstance(event, Closed | ActionsChanged):
            self.on_actions_changed()

    def app(self, name: str | None = None) -> App:
        """With no name: the app that was connected without one, or else the only one."""
        launching = self._launches.get(name or UNNAMED)
        if launching and not launching.task.done() and (name or UNNAMED) not in self.apps:
            raise Unreachable(f"The app is still being launched: {launching}. Call connect to wait for it.")
        if not self.apps:
            raise Unreachable("Not connected. Call connect, which finds the running app, or launch.")
        if name is None and UNNAMED not in self.apps and len(self.apps) == 1:
            name = next(iter(self.apps))
        if found := self.apps.get(name or UNNAMED):
            return found
        known = ", ".join(bare(name) if name else "one without a name" for name in self.apps)
        problem = "Several apps are connected, so pass app" if name is None else f"No app is named {bare(name)}"
        raise BadInput(f"{problem}. Connected: {known}.")

    def actions(self) -> dict[str, tuple[Action, ...]]:
        """Each app's own actions, with the tools that they are offered as."""
        return tool_names.offers({name: app.extensions for name, app in self.apps.items()}, TOOLS)

    def actions_of(self, app: Family) -> tuple[Action, ...]:
        return next((actions for name, actions in self.actions().items() if self.apps[name] is app), ())

    def project_of(self, name: str) -> Path | None:
        """That of the app of that name or, with no name, of the only one."""
        return self.app(name or None).project.root if name or len(self.apps) == 1 else None

    def projects(self) -> Iterable[Path]:
        return (app.project.root for app in self.apps.values() if app.project.root)

    async def close(self) -> None:
        await asyncio.gather(*(launching.cancel() for launching in self._launches.values()))
        await asyncio.gather(*(app.close() for app in list(self.apps.values())))
