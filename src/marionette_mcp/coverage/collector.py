"""Reads the VM's counts, which a reload or a restart resets, into a ledger that outlasts those."""

import asyncio
import collections
import contextlib
import functools
import zlib
from collections.abc import Collection, Iterable
from pathlib import Path
from typing import TYPE_CHECKING

import msgspec

from marionette_mcp import files
from marionette_mcp.debug import swallowing
from marionette_mcp.errors import MarionetteError, Unsupported
from marionette_mcp.protocol import wire
from marionette_mcp.protocol.connection import Connection
from marionette_mcp.results import FileCoverage
from marionette_mcp.text import Json
from marionette_mcp.vmservice.client import Collected, RpcError

# Each connection has a collector, and few commands use it.
if TYPE_CHECKING:
    from marionette_mcp.coverage.counts import Counts
    from marionette_mcp.coverage.ledger import Ledger
    from marionette_mcp.coverage.sources import Sources

# The first report compiles each of the app's functions.
REPORT_TIMEOUT = 120.0
KEEP_TIMEOUT = 20.0
# A report on all of the program, Flutter included, takes as long as reports on this many single files.
FEW_SCRIPTS = 25
_REPORTS: Json = {"reports": ["Coverage", "BranchCoverage"]}


class Collector:
    """Isolates that the app spawns share their counts with it. Those of another engine are read while they live."""

    def __init__(self, connection: Connection, *, is_shared: bool) -> None:
        """A ledger that `is_shared` is also kept in a file, for the next command of a shell."""
        self._connection, self._vm = connection, connection.vm
        self._is_shared = is_shared
        self._reading = asyncio.Lock()
        # Whether the counts were reset at some time without our having read them.
        self.has_gap = False
        self._expects_reset = False
        # By the VM's id of each script: its version, and its ranges in the last report.
        self._versions: dict[str, Counts] = {}
        self._ranges: dict[str, list[Json]] = {}
        self._loaded: dict[str, Json] | None = None
        self._loaded_in: str | None = None
        connection.listeners.append(self._on_event)

    @functools.cached_property
    def _ledger(self) -> "Ledger":
        from marionette_mcp.coverage.ledger import Ledger

        return Ledger()

    @functools.cached_property
    def _sources(self) -> "Sources":
        from marionette_mcp.coverage.sources import Sources

        return Sources(self._connection.project)

    async def keep(self) -> None:
        """Call it before a reload or a restart. It never stands in the way of one."""
        with swallowing(MarionetteError, TimeoutError):
            async with asyncio.timeout(KEEP_TIMEOUT), self._reading:
                self._load()
                await self._read((await self._scripts()).values())
                await self._read_other_engines()
                self._save()
            self._expects_reset = True

    async def add(self, other: "Collector") -> None:
        """Takes in the counts of another app of the same code."""
        await other.keep()
        self.has_gap |= other.has_gap
        async with self._reading:
            self._ledger.merge(other._ledger.stored)
            self._save()

    async def files(self, only: Collection[str] | None = None) -> list[FileCoverage]:
        """The app's own files, or `only` some, but for generated ones. An app that has exited gives what was read."""
        async with self._reading:
            self._load()
            if not self._vm.closed or not self._ledger.stored.versions:
                await self._read_all(only)
                self._expects_reset = False
                self._save()
            else:
                self.has_gap = True

        def is_wanted(path: str) -> bool:
            return only is None or path in only

        versions = self._ledger.stored.versions
        loaded = versions.keys() if self._loaded is None else self._loaded.keys()
        texts: dict[str, str | None] = {}
        for package, folder in self._sources.folders.items():
            # A workspace also resolves packages that this app does not use.
            if folder == "lib" or any(path.startswith(f"{folder}/") for path in loaded):
                texts |= {path: self._sources.text(path) for path in self._sources.paths(package) if is_wanted(path)}
        if not self._sources.root:
            texts = {path: versions[path][-1].source for path in loaded if is_wanted(path)}
        found = (self._ledger.file(path, text, is_loaded=path in loaded) for path, text in texts.items() if text)
        return sorted(filter(None, found), key=lambda file: file.path)

    async def _read_all(self, only: Collection[str] | None) -> None:
        try:
            scripts = {path: it for path, it in (await self._scripts()).items() if only is None or path in only}
            versions = await asyncio.gather(*(self._version(*pair) for pair in scripts.items()))
            unknown = [it for it, counts in zip(scripts.values(), versions, strict=True) if not counts.is_complete]
            await self._read_each(unknown, forceCompile=True)
            if len(unknown) < len(scripts):
                await self._read(scripts.values())
            await self._read_other_engines()
        except RpcError as error:
            raise Unsupported(f"This app's VM does not count lines: that takes a native debug build. {error}") from None
        for counts in versions:
            counts.is_complete = True

    async def _scripts(self) -> dict[str, Json]:
        if self._loaded is None or self._loaded_in != self._connection.isolate:
            self._loaded_in = self._connection.isolate
            scripts = (await self._call("getScripts", {}))["scripts"]
            self._loaded = {path: it for it in scripts if (path := self._sources.path_of(it["uri"]))}
        return self._loaded

    async def _read(self, scripts: Collection[Json]) -> None:
        """`libraryFilters` would be quicker, but crashes a VM in which an expression with a closure has been run."""
        if len(scripts) <= FEW_SCRIPTS:
            await self._read_each(scripts)
        else:
            await self._take(await self._call("getSourceReport", _REPORTS), None)

    async def _read_each(self, scripts: Iterable[Json], **options: bool) -> None:
        calls = (self._call("getSourceReport", _REPORTS | options | {"scriptId": it["id"]}) for it in scripts)
        for report in await asyncio.gather(*calls):
            await self._take(report, None)

    async def _read_other_engines(self) -> None:
        about = await self._vm.call("getVM", timeout=15)
        groups = {isolate.get("isolateGroupId"): isolate["id"] for isolate in about["isolates"]}
        ours = [it.get("isolateGroupId") for it in about["isolates"] if it["id"] == self._connection.isolate]
        for isolate in (isolate for group, isolate in groups.items() if ours and group not in ours):
            with swallowing(Collected, RpcError):  # It has ended meanwhile, or is not yet runnable.
                await self._take(await self._call("getSourceReport", _REPORTS, isolate), isolate)

    async def _take(self, report: Json, isolate: str | None) -> None:
        ranges = collections.defaultdict(list)
        for one in report["ranges"]:
            ranges[one["scriptIndex"]].append(one)

        async def take(script: Json, found: list[Json]) -> None:
            path = self._sources.path_of(script["uri"])
            # A script without a fixed id is one that a reload has replaced, kept alive by a closure.
            is_news = script.get("fixedId") and self._ranges.get(script["id"]) != found
            if path and is_news and any(one["compiled"] for one in found):
                (await self._version(path, script, isolate)).add(found)
                self._ranges[script["id"]] = found

        await asyncio.gather(*(take(report["scripts"][index], found) for index, found in ranges.items()))

    async def _version(self, path: str, script: Json, isolate: str | None = None) -> "Counts":
        if script["id"] not in self._versions:
            stored, stamp = self._ledger.stored, self._sources.stamp(path)
            if stamp and stored.stamps.get(path) == stamp:
                source = stored.versions[path][-1].source
            else:
                text = self._sources.text(path)
                source = (
                    (await self._call("getObject", {"objectId": script["id"]}, isolate)).get("source") or text or ""
                )
                stored.stamps.pop(path, None)
                if stamp and source == text:
                    stored.stamps[path] = stamp
            self._versions[script["id"]] = self._ledger.version(path, source)
        return self._versions[script["id"]]

    async def _call(self, method: str, params: Json, isolate: str | None = None) -> Json:
        """The VM answers these for an app that is busy or paused, too."""
        isolate = isolate or self._connection.isolate
        if isolate is None:
            raise Collected("The app is being restarted.")
        return await self._vm.call(method, {"isolateId": isolate, **params}, REPORT_TIMEOUT)

    def _on_event(self, _: str, event: Json) -> None:
        kind, isolate, drawing = event.get("kind"), event.get("isolate", {}), self._connection.isolate
        if kind == "IsolateReload" or (kind == "IsolateExit" and isolate.get("name") == "main" and drawing is None):
            # The reload that first brings our code in is no news.
            self.has_gap |= not self._expects_reset and wire.CALL in self._connection.extensions
            self._expects_reset = False
            self._versions, self._ranges, self._loaded = {}, {}, None

    @property
    def _file(self) -> Path:
        name = f"{self._connection.about.get('pid')} {self._vm.uri}"
        return files.own_folder("state") / "apps" / f"coverage_{zlib.crc32(name.encode()):08x}.json"

    def _load(self) -> None:
        from marionette_mcp.coverage.ledger import Stored

        if self._is_shared:
            with contextlib.suppress(OSError, msgspec.DecodeError):
                self._ledger.merge(msgspec.json.decode(self._file.read_bytes(), type=Stored))

    def _save(self) -> None:
        if self._is_shared:
            with files.locked(self._file):
                self._load()
                files.write(self._file, msgspec.json.encode(self._ledger.stored), private=True)
