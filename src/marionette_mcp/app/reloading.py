"""New code in the running app."""

from typing import Annotated

from marionette_mcp.app.actor import Actor
from marionette_mcp.app.custom import Custom
from marionette_mcp.app.memory import Memory
from marionette_mcp.app.repeating import Repeating
from marionette_mcp.app.reporter import Began
from marionette_mcp.app.saving import Saving
from marionette_mcp.coverage.collector import Collector
from marionette_mcp.device.base import Device
from marionette_mcp.errors import MarionetteError
from marionette_mcp.events.console import Console
from marionette_mcp.protocol.connection import Connection
from marionette_mcp.results import Reloaded, Restarted
from marionette_mcp.steps.recorder import Recorder
from marionette_mcp.tools.declaration import InFlow, tool
from marionette_mcp.tools.params import About


class Reloading(Custom, Repeating, Saving):
    family = "Changing code"
    _actor: Actor
    _connection: Connection
    _console: Console
    _coverage: Collector
    _device: Device
    _memory: Memory
    _recorder: Recorder

    @tool(effect="changes", step=InFlow(is_recorded=False, unexported="a test cannot reload its code"))
    async def hot_reload(self) -> Reloaded:
        """Apply code changes, keeping the app's state. Reports compile errors and what changed."""
        report = await self._actor.begin()
        isolate, self._memory.exploration = self._connection.isolate, ""  # It knows the old code's lines.
        await self._coverage.keep()
        logged = dict(self._console.log.end)
        await self._device.reload(full=False)
        self._memory.reloaded_at = logged
        lost_state = self._connection.isolate != isolate
        return (await report()).as_kind(Reloaded, lost_state=lost_state)

    # The recorder hears of every restart, by whomever, so it needs no word of this one.
    @tool(step=InFlow(is_recorded=False, unexported="a test cannot restart its app"))
    async def hot_restart(
        self,
        *,
        restore: Annotated[bool, About("Repeat the steps since the last restart, side effects too.")] = False,
    ) -> Restarted:
        """Restart with the latest code, losing state."""
        recording = self._recorder.recording
        if restore and recording.overflowed:
            raise MarionetteError("Not restarted: there have been too many steps to restore. Restart without restore.")
        earlier = recording.since_restart() if restore else []
        calls = [step.resolved(self.variables) for step in earlier]
        steps = list(recording.steps)
        await self._console.subscribe()
        await self._coverage.keep()
        # It needs no answer from the app, so it also mends one that is stuck or paused.
        began = Began(logged := dict(self._console.log.end))
        await self._device.reload(full=True)
        self._memory.reloaded_at = logged
        result = await self._actor.report_start("hot_restart", began)
        await self.caught_up()
        if not calls:
            return result.as_kind(Restarted)
        try:
            restored = await self._run_in_order(calls)
        except MarionetteError as error:
            raise error.saying(f"Restarted, but not restored. {error}") from None
        recording.steps = steps  # They lead here again.
        return result.as_kind(Restarted, restored=restored)

    @property
    def can_reload(self) -> bool:
        return "reloadSources" in self._connection.services
