"""Which of the app's lines have run."""

import asyncio
from collections.abc import Collection
from pathlib import Path
from typing import Annotated

from msgspec import structs

from marionette_mcp import files
from marionette_mcp.app.dispatcher import Dispatcher
from marionette_mcp.app.family import Family
from marionette_mcp.coverage.collector import Collector
from marionette_mcp.device.base import Device
from marionette_mcp.errors import Unsupported
from marionette_mcp.protocol.connection import Connection
from marionette_mcp.results import Coverage
from marionette_mcp.tools.declaration import tool
from marionette_mcp.tools.params import About


class Covering(Family):
    family = "Changing code"
    _connection: Connection
    _coverage: Collector
    _device: Device
    _dispatcher: Dispatcher

    async def coverage(self, only: Collection[str] | None = None) -> Coverage:
        """The app's own lines that have run, and those that have not. It is quicker for `only` a few files."""
        if not self._connection.vm.closed:
            await self._dispatcher.ready()
        found = await self._coverage.files(only)
        return Coverage(
            files=tuple(found),
            root=self.project.root,
            has_gap=self._coverage.has_gap,
            is_attached=self._device.run is None,
        )

    async def add_coverage_of(self, twin: "Covering") -> None:
        """Counts what has run in another app of the same code as if it had run in this one."""
        await self._coverage.add(twin._coverage)

    @tool(effect="reads", is_local=True, stands_alone=True)
    async def get_coverage(
        self,
        *,
        since: Annotated[str | None, About("A git ref, such as HEAD: only lines changed since.")] = None,
        path: Annotated[str | Path | None, About("An .info or .lcov file to write.")] = None,
    ) -> Coverage:
        """Say which of the app's own lines have run since launch, and which have not."""
        from marionette_mcp.coverage import changed, git, lcov

        file = self.path(path, ".info", ".lcov") if path else None
        root, changes = self.project.root, None
        if since and not root:
            raise Unsupported("since needs the app's sources, which are not on this machine.")
        if since and root:
            top, commit = await asyncio.to_thread(git.commit_of, root.resolve(), since)
            changes = changed.by_project_path(await asyncio.to_thread(git.changes_since, top, commit), root)
        coverage = await self.coverage(changes)
        if changes is not None:
            coverage = structs.replace(coverage, files=changed.narrowed(coverage.files, changes), since=since)
        if file:
            files.write(file, lcov.text(lcov.of(coverage)))
        return structs.replace(coverage, path=file)
