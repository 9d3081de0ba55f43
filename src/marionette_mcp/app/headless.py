"""Keeps an app on the headless engine alive.

`flutter_tester` exits on the first uncaught error, such as a missing plugin's, where a phone would log it and go on.
"""

import asyncio
import contextlib

from marionette_mcp.app.link import Link
from marionette_mcp.errors import MarionetteError
from marionette_mcp.flutter.discovery import ui_isolate
from marionette_mcp.text import Json

DEVICE = "flutter-tester"
UNHANDLED = "Unhandled Exception: "
_GUARD = (
    "() { final d = PlatformDispatcher.instance; final next = d.onError; d.onError = (error, stack) {"
    f" if (next?.call(error, stack) != true) print('{UNHANDLED}$error\\n$stack'); return true; }}; }}()"
)


def is_headless(link: Link) -> bool:
    import psutil

    try:
        return psutil.Process(link.about["pid"]).name().startswith("flutter_tester")
    except (psutil.Error, KeyError, ValueError):
        return False


async def guard(link: Link, isolate: str) -> None:
    """It needs the compiler of `flutter run`. Without that, the engine keeps its own ways."""
    with contextlib.suppress(MarionetteError):
        libraries = (await link.vm.call("getIsolate", {"isolateId": isolate}))["libraries"]
        ui = next(library["id"] for library in libraries if library["uri"] == "dart:ui")
        await link.vm.call("evaluate", {"isolateId": isolate, "targetId": ui, "expression": _GUARD})


class Starter:
    """For an app launched with --start-paused: guards it before its `main` runs, at each start."""

    def __init__(self, link: Link) -> None:
        self._link = link
        self._releasing: dict[str, asyncio.Task[None]] = {}
        link.listeners.append(self._on_event)

    async def begin(self) -> None:
        for isolate in (await self._link.vm.call("getVM"))["isolates"]:
            with contextlib.suppress(MarionetteError):
                about = await self._link.vm.call("getIsolate", {"isolateId": isolate["id"]})
                self._on_event("Debug", about["pauseEvent"] | {"isolate": isolate})
        await asyncio.gather(*self._releasing.values())

    def _on_event(self, stream: str, event: Json) -> None:
        if event.get("kind") == "PauseStart" and (isolate := event["isolate"]["id"]) not in self._releasing:
            self._releasing[isolate] = asyncio.create_task(self._release(isolate))

    async def _release(self, isolate: str) -> None:
        with contextlib.suppress(MarionetteError):
            if await ui_isolate(self._link.vm) == isolate:
                await guard(self._link, isolate)
        with contextlib.suppress(MarionetteError):
            await self._link.vm.call("resume", {"isolateId": isolate})
        del self._releasing[isolate]
