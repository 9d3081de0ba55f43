"""One connected app: it stays usable across restarts, and every request to its code goes through here."""

import asyncio
import contextlib
import copy
import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING

from marionette_mcp.app import extensions, headless, journal, memory, published, wire
from marionette_mcp.app.link import Link, Restarted
from marionette_mcp.app.listing import Listing
from marionette_mcp.app.network import Network
from marionette_mcp.app.secrets import Secrets
from marionette_mcp.errors import MarionetteError, OutcomeUnknown
from marionette_mcp.flutter import Progress, quietly
from marionette_mcp.text import Json, one_line
from marionette_mcp.vmservice.client import VmClient

if TYPE_CHECKING:
    from marionette_mcp.flutter.runner import FlutterRun


@dataclass(frozen=True)
class Settings:
    attach: bool = True
    evaluate: bool = True
    # One command and then exit, so what is to be remembered goes to a file, and the app is not followed.
    one_shot: bool = False
    connect_timeout: float = 5


class Refused(MarionetteError):
    """The app looked and said no. The message is the reason, starting in lower case."""

    def __init__(self, message: str, reply: Json) -> None:
        super().__init__(message)
        self.reply = reply


class App:
    def __init__(self, vm: VmClient, settings: Settings, run: "FlutterRun | None" = None) -> None:
        self.link = Link(vm)
        self.run = run
        self.secrets = Secrets()
        self.journal = journal.Journal(self.link)
        self.network = Network(self.link, self.secrets)
        self.memory = memory.Memory()
        self.variables: dict[str, str] = {}
        self.extensions: list[extensions.Extension] = []
        self.on_extensions_changed: Callable[[], None] = lambda: None
        self.reloading = asyncio.Lock()
        self.was_attached = False
        self._settings = settings
        self._loaded = memory.Memory()
        self._wire = wire.Wire(self.link)
        self._driver: wire.Driver = self._wire
        self._prepared: str | None = None
        self._preparing = asyncio.Lock()
        self._follower: asyncio.Task[None] | None = None
        self._outdated = False

    @property
    def listing(self) -> Listing:
        return Listing(self.link.project)

    @property
    def limits(self) -> str | None:
        """What is unavailable, if the app is not driven through our own code."""
        return self._driver.limits

    async def open(self, progress: Progress) -> None:
        await self.link.open()
        if self.run and self.run.starts_paused:
            await headless.Starter(self.link).begin()
        if self._settings.one_shot:
            self._loaded = memory.load(memory.file_for(self.link.about, self.link.vm.uri))
            self.memory = copy.deepcopy(self._loaded)
        await self.ready(progress)
        if not self._settings.one_shot:
            await self.hear()
            await self.refresh_extensions()
            self.link.listeners.append(self._on_event)

    async def hear(self, *, errors: bool = True) -> None:
        """Subscribes to the app's output. Its history comes first, so a command that only looks does without.

        The stream with the `errors` also has an event for each frame ever drawn, which is slow to replay.
        """
        await self.link.listen(*(s for s in journal.STREAMS if errors or s != "Extension"))

    def hand_over(self) -> None:
        """Leaves what has been learnt to the next command of the command line."""
        memory.save(memory.file_for(self.link.about, self.link.vm.uri), self.memory, self._loaded)

    async def close(self) -> None:
        """An app that we launched ends here. Any other is left running, as we found it."""
        self.link.listeners.clear()
        self.journal.close()
        if self._follower:
            self._follower.cancel()
        try:
            if not self._settings.one_shot:
                self.network.stop()
            elif self.memory.isolate and not self.run:
                self.hand_over()
            await self.link.vm.close()
        finally:
            if self.run:
                await self.run.stop()

    async def ready(self, progress: Progress = quietly) -> None:
        """Waits for the app to have started, and for our code to be in it."""
        if self._prepared and self._prepared == self.link.isolate:
            return
        async with self._preparing:
            while not self._prepared or self._prepared != self.link.isolate:
                isolate = await self.link.find_isolate()
                with contextlib.suppress(Restarted):
                    await self._prepare(isolate, progress)
                    self._prepared = isolate

    async def _prepare(self, isolate: str, progress: Progress) -> None:
        self._driver = self._wire
        if self.memory.isolate != isolate and headless.is_headless(self.link):
            await headless.guard(self.link, isolate)
        if wire.CALL not in self.link.extensions and (why := await self._attach(isolate, progress)):
            if published.MARKER not in self.link.extensions:
                raise MarionetteError(
                    f"The app does not contain marionette_flutter, and {why}. "
                    "Run `marionette init` in the project, add the lines that it prints, and restart the app."
                )
            self._driver = published.Published(self.link, why)
        else:
            await self._wire.greet()
        if self.memory.isolate != isolate:
            await self.network.start()
        if self.memory.isolate not in (None, isolate) and self.memory.since_restart():
            self.memory.record(memory.RESTART, {})
        self.memory.isolate = isolate

    async def _attach(self, isolate: str, progress: Progress) -> str | None:
        """Returns why our code cannot be loaded, if it cannot."""
        from marionette_mcp.flutter import loader

        if not self._settings.attach:
            return "loading code is turned off with --no-attach"
        link = self.link
        try:
            await loader.load(link.vm, link.about, isolate, link.extensions, link.project, progress)
        except MarionetteError as error:
            if link.isolate != isolate:
                raise Restarted from error
            if not isinstance(error, loader.CannotLoad):
                raise
            return str(error)
        self.was_attached = True
        return None

    async def request(self, operation: str, args: Json | None = None) -> Json:
        """Raises `Refused` with the app's reason if the request was not carried out."""
        await self.ready()
        reply = await self._driver.request(operation, {**(args or {}), "lastRef": self.memory.last_ref})
        self.memory.last_ref = max(self.memory.last_ref, reply.get("lastRef", 0))
        for password in reply.get("secrets", []):
            self.secrets.add(password)
        if "crashed" in reply:
            kind = OutcomeUnknown if reply.get("committed") else MarionetteError
            sent = "after it had sent input" if reply.get("committed") else "before it sent any input"
            raise kind(
                f"Marionette's code in the app failed {sent}. This is our bug:\n{self.secrets.scrub(reply['crashed'])}"
            )
        if "refused" in reply:
            candidates = map(self.listing.line, reply.get("candidates", []))
            raise Refused("\n".join([self.shorten(reply["refused"]), *candidates]), reply)
        return reply

    async def learn_secrets(self) -> None:
        """Notes the passwords now on screen. A stuck app's logs must stay readable, so it does not insist."""
        with contextlib.suppress(MarionetteError, TimeoutError):
            async with asyncio.timeout(1):
                await self.request("glance")

    def shorten(self, message: str) -> str:
        """A message of our Dart code, with its source locations relative to the project."""
        return one_line(
            re.sub(r"\((file://[^\s\"]+?:\d+)\)", lambda m: f"({self.link.project.shorten(m[1])})", message)
        )

    async def refresh_extensions(self) -> None:
        self._set_extensions(await extensions.fetch(self.link))

    async def caught_up(self) -> None:
        """Waits a moment for the list of extensions to follow what the app has just done."""
        if self._follower and not self._follower.done():
            await asyncio.wait([self._follower], timeout=2)

    def _set_extensions(self, found: list[extensions.Extension]) -> None:
        if found != self.extensions:
            self.extensions = found
            self.on_extensions_changed()

    def _on_event(self, stream: str, event: Json) -> None:
        registered = event.get("extensionKind") == "marionette.extensions"
        if stream == "Link":
            self._set_extensions([])
        elif registered or event.get("kind") in ("ServiceExtensionAdded", "IsolateRunnable"):
            self._outdated = True
            if not self._follower or self._follower.done():
                self._follower = asyncio.create_task(self._follow())

    async def _follow(self) -> None:
        """Loads our code again after a restart, so that no early error is missed, and keeps the tool list true."""
        while self._outdated:
            self._outdated = False
            # The next command meets the same failure, and has someone to report it to.
            with contextlib.suppress(MarionetteError):
                await self.ready()
                await self.refresh_extensions()
