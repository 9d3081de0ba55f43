"""A browser, whose VM service is an imitation that lacks much."""

import asyncio
import json
import os
import time

from marionette_mcp.debug import swallowing
from marionette_mcp.device.base import Device
from marionette_mcp.errors import MarionetteError, OutcomeUnknown, Unreachable, Unsupported
from marionette_mcp.facts import Note
from marionette_mcp.protocol.wire import CALL
from marionette_mcp.text import Json

# `flutter run` answers such a reload with success, and only its console says that no page took the code.
_NOT_DELIVERED = ("Recompile complete. No client connected.", "Recompile complete. Page requires refresh.")
RESTART_TIMEOUT = 30.0


class Web(Device):
    kind = "web"
    event_delay = 1.3  # They are sent in batches, up to a second late.
    longest_call = 8.0  # With any browser but Chrome, a call is ended after 10 s.
    why_no_code = "a web app cannot take code from outside"

    async def change_display(self, wanted: Json, store: str, hooks: str | None) -> None:
        raise Unsupported("On the web, change the display in the browser.")

    async def reload(self, *, full: bool) -> None:
        try:
            await super().reload(full=full)
        except OutcomeUnknown:  # A restart that no page took leaves the old isolate in place.
            self._require_delivered()
            raise
        self._require_delivered()

    def _require_delivered(self) -> None:
        if self.run and any(map(self.run.line_with, _NOT_DELIVERED)):
            raise Unreachable(
                "The code compiles, but no browser has loaded it. Open or refresh the app's page."
            ) from None

    def _explained(self, reason: str) -> str:
        """The tool says only that it failed to recompile. Its console names the change that cannot be reloaded."""
        if self.run and self.run.line_with("Hot reload rejected"):
            return (self.run.line_with("Exception: ") or reason).removeprefix("Exception: ")
        return reason

    async def _reload_through_service(self, full: bool) -> str | None:
        if full and self.connection.services.get("hotRestart", {}).get("alias") == "DWDS":
            raise Unsupported(
                "On the web, only an app started with launch can be restarted with new code. Use hot_reload."
            )
        before = await self._ask_app("reloadStamp")
        if (reason := await super()._reload_through_service(full)) is not None:
            return reason
        # The service reports success whatever the compiler said. So the app is asked or, failing that, the analyzer.
        after = await self._ask_app("reloadStamp")
        if before is not None and after is not None:
            return "" if after == before else None
        try:
            errors = await self._compile_errors()
        except MarionetteError:
            errors = ["The analyzer cannot be run here."]
        if errors:
            doubt = "The reload may have failed: on the web, only the console of `flutter run` says."
            raise OutcomeUnknown("\n".join([doubt, *errors]))
        return None

    async def _ask_app(self, fact: str) -> object:
        """A part of its greeting. None if it does not answer, or its copy of our package is too old to say."""
        with swallowing(MarionetteError):
            hello = {"op": "hello", "id": os.urandom(4).hex()}
            return (await self.connection.call(CALL, {"json": json.dumps(hello)})).get(fact)
        return None

    async def _compile_errors(self) -> list[str]:
        """Web code is not for the VM's compiler, so the analyzer is asked."""
        from marionette_mcp.flutter import diagnostics, sdk

        project = self.connection.project
        if project.root is None:
            raise MarionetteError("It failed. See the console of `flutter run`.")
        return await diagnostics.from_analyzer(await sdk.found(project.root), project.root)


class WebServer(Web):
    """`flutter run -d web-server`. Its debug service reaches the page by a socket, and has no debugger behind it."""

    kind = "web-server"
    keeps_isolate = True
    why_no_evaluation = "evaluate needs a debugger, which `-d web-server` lacks. Run the app on the device chrome."

    @property
    def losses(self) -> tuple[Note, ...]:
        return (*super().losses, Note(kind="no_console"))

    async def _current_start(self) -> object:
        return await self._ask_app("journalId")

    async def _see_restart(self, old: object) -> None:
        self._require_delivered()
        until = time.monotonic() + RESTART_TIMEOUT
        while await self._current_start() in (old, None):
            if time.monotonic() > until:
                raise OutcomeUnknown("`flutter run` reported a restart, but the app has not started again.")
            await asyncio.sleep(0.1)
        self.connection.isolate = None  # The app is then waited for and greeted, as after any restart.
