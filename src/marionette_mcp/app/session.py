"""The apps that are connected at once, by name."""

import asyncio
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

from marionette_mcp.app.app import App, Settings
from marionette_mcp.errors import BadInput, Unreachable
from marionette_mcp.flutter import Progress, discovery
from marionette_mcp.text import bare
from marionette_mcp.vmservice.client import VmClient

if TYPE_CHECKING:
    from marionette_mcp.flutter.runner import FlutterRun

UNNAMED = ""
MOST_APPS = 16


class Session:
    def __init__(self, settings: Settings | None = None, folder: Path | None = None) -> None:
        self.settings = settings or Settings()
        self.folder = (folder or Path.cwd()).resolve()
        self.apps: dict[str, App] = {}
        self.on_extensions_changed: Callable[[], None] = lambda: None

    def name_of(self, name: str | None) -> str:
        """With no name: the app that was connected without one, or else the only one."""
        if not self.apps:
            raise Unreachable("Not connected. Call connect, which finds the running app, or launch.")
        if name in self.apps:
            return name
        if name is None and (UNNAMED in self.apps or len(self.apps) == 1):
            return UNNAMED if UNNAMED in self.apps else next(iter(self.apps))
        known = ", ".join(bare(name) if name else "one without a name" for name in self.apps)
        problem = "Several apps are connected, so pass app" if name is None else f"No app is named {bare(name)}"
        raise BadInput(f"{problem}. Connected: {known}.")

    def app(self, name: str | None) -> App:
        return self.apps[self.name_of(name)]

    async def connect(self, uri: str | None, name: str | None, progress: Progress) -> App:
        """Replaces the app of that name, but only once the new one is ready."""
        vm = await discovery.open_app(uri, self.folder, self.settings.connect_timeout)
        known = self.apps.get(name or UNNAMED)
        if known and known.link.vm.uri == vm.uri and not known.link.vm.closed:
            await vm.close()
            await known.ready(progress)
            return known
        return await self.adopt(vm, name, progress)

    async def adopt(self, vm: VmClient, name: str | None, progress: Progress, run: "FlutterRun | None" = None) -> App:
        app = App(vm, self.settings, run)
        try:
            if len(self.apps) >= MOST_APPS and (name or UNNAMED) not in self.apps:
                raise BadInput(f"At most {MOST_APPS} apps can be connected. Disconnect one.")
            await app.open(progress)
        except BaseException:
            await asyncio.shield(app.close())
            raise
        old = self.apps.get(name or UNNAMED)
        self.apps[name or UNNAMED] = app
        app.on_extensions_changed = lambda: self.on_extensions_changed()
        self.on_extensions_changed()
        if old:
            await asyncio.shield(old.close())
        return app

    async def disconnect(self, name: str) -> None:
        app = self.apps.pop(name)
        self.on_extensions_changed()
        await asyncio.shield(app.close())

    async def close(self) -> None:
        await asyncio.gather(*map(self.disconnect, list(self.apps)))
