"""`flutter_tester`, the engine without a window.

It exits on the first uncaught error, such as a missing plugin's, where a phone would log it and go on.
"""

import asyncio

from marionette_mcp.debug import swallowing
from marionette_mcp.device.base import Device
from marionette_mcp.errors import MarionetteError
from marionette_mcp.events.console import UNHANDLED
from marionette_mcp.flutter.discovery import ui_isolate
from marionette_mcp.text import Json

DEVICE_ID = "flutter-tester"
_GUARD = (
    "() { final d = PlatformDispatcher.instance; final next = d.onError; d.onError = (error, stack) {"
    f" if (next?.call(error, stack) != true) print('{UNHANDLED}$error\\n$stack'); return true; }}; }}()"
)


class Headless(Device):
    """Our entry point guards it. One that had to be launched without starts paused, to be guarded before `main`."""

    kind = "headless"
    is_headless = True

    async def open(self) -> None:
        if not self.run or self.launch:
            return
        self._releasing: dict[str, asyncio.Task[None]] = {}
        self.connection.listeners.append(self._on_event)
        vm = self.connection.vm
        for isolate in (await vm.call("getVM"))["isolates"]:
            with swallowing(MarionetteError):
                about = await vm.call("getIsolate", {"isolateId": isolate["id"]})
                self._on_event("Debug", about["pauseEvent"] | {"isolate": isolate})
        await asyncio.gather(*self._releasing.values())

    async def prepare(self, isolate: str) -> None:
        """It needs the compiler of `flutter run`. Without that, the engine keeps its own ways."""
        if self.phone.is_present and (await self.phone.hello()).folder:
            return
        vm = self.connection.vm
        with swallowing(MarionetteError):
            libraries = (await vm.call("getIsolate", {"isolateId": isolate}))["libraries"]
            ui = next(library["id"] for library in libraries if library["uri"] == "dart:ui")
            await vm.call("evaluate", {"isolateId": isolate, "targetId": ui, "expression": _GUARD})

    def _on_event(self, stream: str, event: Json) -> None:
        if event.get("kind") == "PauseStart" and (isolate := event["isolate"]["id"]) not in self._releasing:
            self._releasing[isolate] = asyncio.create_task(self._release(isolate))

    async def _release(self, isolate: str) -> None:
        with swallowing(MarionetteError):
            if await ui_isolate(self.connection.vm) == isolate:
                await self.prepare(isolate)
        with swallowing(MarionetteError):
            await self.connection.vm.call("resume", {"isolateId": isolate})
        del self._releasing[isolate]
