"""Carries an action out and has it reported, whether the app acts or the server does."""

import asyncio
from collections.abc import Awaitable, Callable, Mapping

from marionette_mcp.app.dispatcher import Declined, Dispatcher
from marionette_mcp.app.reporter import Began, Reporter
from marionette_mcp.app.starting import Start
from marionette_mcp.debug import swallowing
from marionette_mcp.errors import MarionetteError
from marionette_mcp.protocol.messages import Reply, Settled
from marionette_mcp.results import ActionResult
from marionette_mcp.text import Json
from marionette_mcp.tools.declaration import TOOLS


class Actor:
    def __init__(self, dispatcher: Dispatcher, reporter: Reporter, start: Start) -> None:
        self._dispatcher, self._reporter, self._start = dispatcher, reporter, start

    async def act(self, name: str, args: Mapping[str, object]) -> ActionResult:
        """Has the app carry out the tool `name` in one round trip."""
        given: Json = {name: value for name, value in args.items() if value is not None}
        position = await self._reporter.listen()
        try:
            reply = await self._dispatcher.request(name, TOOLS[name].for_app(given), Settled, acts=True)
        except Declined as declined:
            declined.effects = await self._reporter.effects(declined.reply, Began(position, declined.reply))
            raise
        return await self._reporter.action(name, reply, Began(position, reply))

    async def begin(self) -> Callable[[], Awaitable[ActionResult]]:
        """For an action that the server carries out itself. Once it is done, what this returns reports on it."""
        position = await self._reporter.listen()
        marked = await self._dispatcher.request("mark", {}, Settled)
        began = Began(position, marked)

        async def report() -> ActionResult:
            try:
                reply = await self._dispatcher.request("settle", {"mark": marked.mark, **began.as_args()}, Settled)
            except MarionetteError as error:
                return ActionResult(unread=str(error))
            return await self._reporter.action("", reply, began)

        return report

    async def report_start(self, tool: str, began: Began) -> ActionResult:
        """All that the app has done since it started is news."""
        waiting = await self._start.first_screen()
        reply = await self._dispatcher.request("settle", began.as_args(), Settled)
        return self._start.finish(await self._reporter.action(tool, reply, began), waiting)

    async def learn_secrets(self) -> None:
        """Notes the passwords that the app knows. A stuck app's logs must stay readable, so it does not insist."""
        with swallowing(MarionetteError, TimeoutError):
            async with asyncio.timeout(1):
                await self._dispatcher.request("glance", {}, Reply)
