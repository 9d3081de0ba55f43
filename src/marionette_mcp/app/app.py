"""One connected app."""

import asyncio
import contextlib
import logging
from collections.abc import AsyncIterator, Callable, Mapping, Sequence
from pathlib import Path
from typing import Any, Self, TypeVar, cast

from msgspec import Struct, structs

from marionette_mcp import files, render
from marionette_mcp.app.actor import Actor
from marionette_mcp.app.comparing import Comparing
from marionette_mcp.app.covering import Covering
from marionette_mcp.app.dispatcher import Declined, Dispatcher
from marionette_mcp.app.displays import Displays
from marionette_mcp.app.explaining import Explaining
from marionette_mcp.app.family import Peers
from marionette_mcp.app.gestures import Gestures
from marionette_mcp.app.keyboard import Keyboard
from marionette_mcp.app.memory import Memory, MemoryFile
from marionette_mcp.app.phone_control import PhoneControl
from marionette_mcp.app.profiling import Profiling
from marionette_mcp.app.reading import Reading, png_of
from marionette_mcp.app.reporter import Began, Reporter
from marionette_mcp.app.restarting import Restarting
from marionette_mcp.app.settings import Settings
from marionette_mcp.app.starting import Start
from marionette_mcp.app.stubbing import Stubbing
from marionette_mcp.app.timing import Timing, time_of
from marionette_mcp.app.waiting import Waiting
from marionette_mcp.coverage.collector import Collector
from marionette_mcp.device.base import LOCAL_DEVICES, Device
from marionette_mcp.errors import MarionetteError, Unreachable
from marionette_mcp.events.console import Console
from marionette_mcp.events.log import Event
from marionette_mcp.facts import Note
from marionette_mcp.flutter.project import Project
from marionette_mcp.phone.clocks import host_zone
from marionette_mcp.phone.link import MainFailed
from marionette_mcp.phone.stalls import Stalled
from marionette_mcp.protocol.connection import CLOSED
from marionette_mcp.protocol.messages import Images, Settled, Survey
from marionette_mcp.results import ActionResult, Connected, Disconnected, Refused, Result
from marionette_mcp.secrets.hiding import Secrets
from marionette_mcp.steps.recorder import NewIsolate, Performed, Recorder, Recording, Strayed
from marionette_mcp.steps.step import Step
from marionette_mcp.tools.declaration import Tool, tool
from marionette_mcp.vmservice.uris import address

_Value = TypeVar("_Value")
# Starts an app's build once more, with these steps in force before `main`, for as long as its context lasts.
TwinLauncher = Callable[[list[Step]], contextlib.AbstractAsyncContextManager["App"]]


class Closed(Struct, frozen=True):
    """An event of `App`: we have let go of it."""


class App(
    Reading,
    Waiting,
    Comparing,
    Gestures,
    Keyboard,
    Stubbing,
    Timing,
    Explaining,
    Displays,
    Restarting,
    Profiling,
    Covering,
):
    """It holds the parts that its families of tools declare, and is the one way in and out of the library."""

    family = "Connecting"
    # What `connect` or `launch` found: the first screen, and the errors from before it.
    greeting: Connected
    # Set for a headless app that this process has launched.
    launch_twin: TwinLauncher | None = None

    def __init__(self, device: Device, settings: Settings, file: MemoryFile | None, peers: Peers) -> None:
        self._device, self._settings, self._file, self._peers = device, settings, file, peers
        self._connection, self._phone = device.connection, device.phone
        self._memory = file.memory if file else Memory()
        self._secrets = Secrets()
        self._console = Console(self._connection)
        self._dispatcher = Dispatcher(
            device,
            self._memory,
            self._secrets,
            self._on_new_isolate,
            attach=settings.attach,
            follows=settings.follow,
            reader="shell" if settings.remember else None,
        )
        self._reporter = Reporter(device, self._dispatcher, self._console)
        self._start = Start(device, self._dispatcher)
        self._actor = Actor(self._dispatcher, self._reporter, self._start)
        self._control = PhoneControl(device, self._dispatcher, self._memory)
        self._coverage = Collector(self._connection, is_shared=settings.remember)
        self._recorder = Recorder(self._secrets, self._memory.recording)
        self._listeners: list[Callable[[object], None]] = [self._recorder]
        self._closing: asyncio.Task[None] | None = None

    @property
    def project(self) -> Project:
        return self._connection.project

    def subscribe(self, listener: Callable[[object], None]) -> None:
        """Passes each of this app's events to `listener`."""
        self._listeners.append(listener)

    @property
    def secrets(self) -> Secrets:
        return self._secrets

    def without_secrets(self, value: _Value) -> _Value:
        """A text, or a result with all that it holds."""
        return cast(_Value, self._secrets.hide_in_text(value)) if isinstance(value, str) else self._secrets.hide(value)

    def path(self, given: str | Path, *suffixes: str) -> Path:
        """The file or folder that a caller means, if it may have it."""
        return self._settings.path(given, self._peers.projects(), *suffixes)

    async def perform(self, tool: Tool, args: Mapping[str, Any]) -> Result:
        """Calls a tool's method, for edges that have its arguments as a map. Every call comes through here."""
        given = tool.check(args)
        async with self._leaving(tool.failure.format_map(tool.defaults | given)):
            result: Result = await tool.method(self, **given)
        if isinstance(result, ActionResult) and result.secret:
            for name, value in given.items():
                if tool.params[name].about.is_typed:
                    self._secrets.add(value)
        self._publish(Performed(tool, given, result))
        return self._secrets.hide(result)

    @contextlib.asynccontextmanager
    async def _leaving(self, failure: str) -> AsyncIterator[None]:
        """Words the failures inside it, and hides the secrets in them."""
        try:
            yield
        except Declined as declined:
            refusal, effects = self._secrets.hide((declined.refusal, declined.effects))
            if refusal.sent and (refusal.screen or refusal.changes.entries or refusal.changes.removed):
                self._publish(Strayed())
            raise Refused(render.refusals.message(failure, refusal, effects), refusal, effects) from None
        except Refused:
            raise
        except MainFailed as failed:
            effects = self._secrets.hide(await self._start.so_far([], Event.in_journal("", failed.entry)))
            raise MarionetteError(render.starts.main_failed(effects), failed.code) from None
        except Stalled as stalled:
            effects = self._secrets.hide(await self._start.so_far(stalled.waits))
            raise MarionetteError(render.starts.stalled(effects, stalled.seconds), stalled.code) from None
        except MarionetteError as other:
            raise other.saying(self._secrets.hide(str(other))) from None

    def _publish(self, event: object) -> None:
        for listener in list(self._listeners):
            listener(event)

    async def _on_new_isolate(self) -> None:
        if self._memory.isolate:
            self._publish(NewIsolate())
        await self._control.on_new_isolate()

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.close()

    @property
    def uri(self) -> str:
        """Its VM service's address. This holds the auth code, so treat it as a password."""
        return self._connection.vm.uri

    @property
    def is_running(self) -> bool:
        """Whether it is still connected."""
        return not self._connection.vm.closed

    @property
    def is_headless(self) -> bool:
        return self._device.is_headless

    @property
    def limits(self) -> str | None:
        """What is unavailable, if the app is not driven through our own code."""
        return self._dispatcher.limits

    @property
    def has_seam(self) -> bool:
        """Whether all that leaves it, and its clock, go through the phone."""
        return self._dispatcher.has_seam

    @property
    def was_attached(self) -> bool:
        """Whether we have loaded our code into it."""
        return self._dispatcher.was_attached

    @property
    def runtime(self) -> str:
        """Its VM's own account of its version and of what it runs on."""
        about = self._connection.about
        return f"Dart {str(about.get('version')).split()[0]} on {about.get('operatingSystem')}, {self._device.kind}"

    async def open(self) -> None:
        """Waits until it can be driven."""
        async with self._leaving("Not connected"):
            await self._device.open()
            await self._dispatcher.ready()
        if self._settings.follow:
            await self._console.subscribe()
            await self._refresh_extensions()
            self._connection.listeners.append(self._follow)

    async def greet(
        self, alias: str, device: str | None, before: Sequence[Step] = (), notes: Sequence[Note] = ()
    ) -> Connected:
        """Sets `greeting`. `before` are the steps that were in force when an app that we launched on `device` began."""
        for step in before:
            self._publish(Performed(step.declaration, step.args, ActionResult()))
        async with self._leaving("Not listed"):
            await self._console.subscribe()
            await self._refresh_extensions()
            result = await (self._actor.report_start("", Began({})) if device else self._report_now())
            hello = await self._control.hello()
        if hello and hello.seam:
            self._memory.seed = hello.seed
            zone = hello.zone or host_zone()
            self.recording.clock = self.recording.clock or {"time": time_of(hello)} | ({"zone": zone} if zone else {})
        launch = self._device.launch
        plugins = [
            *(launch.simulated(hello) if launch and hello else ()),
            *(it.plugin for it in result.calls if it.plugin and not it.derived),
        ]
        older = [Note(kind="older_copy")] if self._dispatcher.serves_beside_older_copy else []
        about = {"name": self.project.name, "address": address(self.uri), "device": device, "alias": alias}
        greeting = result.as_kind(
            Connected,
            **about,
            limits=self.limits,
            actions=self._peers.actions_of(self),
            seed=self.seed,
            model=hello.model if hello else None,
            simulated=tuple(dict.fromkeys(plugins)),
            calls=tuple(call for call in result.calls if call.outcome != "simulated" or call.did or call.derived),
            notes=(*result.notes, *self._device.losses, *older, *notes),
        )
        self.greeting = self._secrets.hide(greeting)
        return self.greeting

    async def _report_now(self) -> ActionResult:
        position = await self._reporter.listen()
        reply = await self._dispatcher.request("settle", {}, Settled)
        return await self._reporter.action("", reply, Began(position, reply))

    async def capture_frame(self) -> bytes:
        """A PNG of the first view as it is now, even in the middle of a transition."""
        async with self._leaving("No screenshot"):
            return png_of((await self._dispatcher.request("screenshot", {"live": True}, Images)).images[0])

    async def survey(self, avoid: Sequence[str] = ()) -> Survey:
        """What can be done on the screen, and which code makes each control."""
        async with self._leaving("Not listed"):
            return await self._dispatcher.request("survey", {"avoid": list(avoid)}, Survey)

    async def set_animation_speed(self, factor: float) -> None:
        """It lasts until the next restart."""
        await self._connection.call("ext.flutter.timeDilation", {"timeDilation": str(1 / factor)})

    async def checkpoint(self) -> str:
        """What `explore` has left for its next call. It is gone once the app has been reloaded or restarted."""
        isolate, _, text = self._memory.exploration.partition("\n")
        if isolate != self._connection.isolate:
            return ""
        file = await self._checkpoint_file()
        return file.read_text(encoding="utf-8") if file and file.is_file() else text

    async def keep_checkpoint(self, text: str) -> None:
        self._memory.exploration = ""
        file = await self._checkpoint_file()
        if file:
            files.write(file, text, private=True)
        self._memory.exploration = f"{self._connection.isolate}\n{'' if file else text}"

    async def _checkpoint_file(self) -> Path | None:
        """It may hold a server's answers to a sign-in, so it goes with the phone."""
        hello = await self._control.hello()
        return Path(hello.folder, "exploration.json") if hello and hello.folder else None

    def started_from(self, state: Path | None) -> None:
        self._memory.state = str(state) if state else None

    async def settle(self, seconds: float = 0) -> ActionResult:
        """Lets `seconds` pass and the screen come to rest. Its `errors` are all that the caller has yet to hear of."""
        async with self._leaving("Not settled"):
            report = await self._actor.begin()
            await asyncio.sleep(seconds)
            await self._connection.check()
            return self._secrets.hide(
                structs.replace(await report(), tool="settle", unused=await self._control.unused_stubs())
            )

    async def exited(self) -> Unreachable:
        """Waits for as long as the app runs, and then says what is known of its end."""
        self._save()
        ended = asyncio.Event()
        self._connection.listeners.append(lambda stream, _: ended.set() if stream == CLOSED else None)
        if self.is_running:
            await ended.wait()
        console = self._device.run.complaints() if self._device.run else ""
        return Unreachable(self._secrets.hide(f"The app has exited. The end of its console:\n{console}"))

    @tool(is_local=True, stands_alone=True, in_shell="Forget the steps recorded for save-flow. The app keeps running.")
    async def disconnect(self) -> Disconnected:
        """Disconnect. An app started by launch is stopped; any other keeps running."""
        was_running, run = self.is_running, self._device.run
        self._memory.recording = Recording()
        await self.close()
        # On this machine, the app is a child of the tool, and ends with it whatever the tool says.
        is_over = not run or run.has_stopped_app or run.device in LOCAL_DEVICES
        fate = "unconfirmed" if not is_over else "exited" if not was_running else "stopped" if run else "running"
        return Disconnected(name=self.project.name, fate=fate)

    async def close(self) -> None:
        """An app that we launched ends here. Any other is left running, as we found it. Closing twice is harmless."""
        self._closing = self._closing or asyncio.create_task(self._close())
        await asyncio.shield(self._closing)

    async def _close(self) -> None:
        self._publish(Closed())
        self._connection.listeners.clear()
        self._console.close()
        if self._follower:
            self._follower.cancel()
        try:
            if not self._device.run:
                await self._dispatcher.requests.stop()
                self._save()
            await self._connection.vm.close()
        finally:
            await self._device.close()

    def _save(self) -> None:
        try:
            if self._file and self._memory.isolate:
                self._file.save()
        except MarionetteError as error:
            # What was asked has been done, so this is no failure.
            logging.getLogger(__name__).warning("Warning: %s The next command will not know this one's steps.", error)
