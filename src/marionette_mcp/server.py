"""The MCP edge: commands and the apps' own actions as tools."""

import asyncio
import base64
import contextlib
import itertools
import logging
import os
import signal
from typing import Any

import anyio
import mcp.types as types
from mcp.server.context import ServerRequestContext
from mcp.server.lowlevel import NotificationOptions, Server
from mcp.server.models import InitializationOptions
from mcp.server.session import ServerSession
from mcp.server.stdio import stdio_server
from mcp.server.subscriptions import InMemorySubscriptionBus, ListenHandler, ToolsListChanged
from mcp.shared.exceptions import MCPError

from marionette_mcp import __version__, catalog
from marionette_mcp.app import tool_names
from marionette_mcp.app.session import Session
from marionette_mcp.commands import Command, Reply
from marionette_mcp.commands.declaration import suggest
from marionette_mcp.errors import BadInput, MarionetteError
from marionette_mcp.text import Json, cut, without_auth_codes

Context = ServerRequestContext[Any]
_FIRST_WITHOUT_SESSIONS = "2026-07-28"
_MOST_CLIENTS = 32
_HINTS = {
    "reads": types.ToolAnnotations(read_only_hint=True),
    "acts": types.ToolAnnotations(read_only_hint=False),
    "destroys": types.ToolAnnotations(destructive_hint=True),
}

log = logging.getLogger(__name__)


class MarionetteServer(Server[Any]):
    def __init__(self, session: Session) -> None:
        self._bus = InMemorySubscriptionBus()
        super().__init__(
            "marionette",
            version=__version__,
            instructions=catalog.INSTRUCTIONS,
            on_list_tools=self._list_tools,
            on_call_tool=self._call_tool,
            on_subscriptions_listen=ListenHandler(self._bus),
            get_tool_input_schema=lambda name: None,
        )
        self._session = session
        self._commands = {name: c for name, c in catalog.ALL.items() if name != "evaluate" or session.settings.evaluate}
        self._older_clients: dict[int, ServerSession] = {}
        self._announced: list[tool_names.Offer] = []
        self._announcing: set[asyncio.Task[None]] = set()
        session.on_extensions_changed = self._on_extensions_changed

    def create_initialization_options(self, *args: Any, **kwargs: Any) -> InitializationOptions:
        """Over HTTP the SDK asks for these itself, and would tell older clients that the list never changes."""
        return super().create_initialization_options(NotificationOptions(tools_changed=True))

    def _offers(self) -> list[tool_names.Offer]:
        return [offer for offer in tool_names.offers(self._session, catalog.ALL) if offer.tool]

    async def _list_tools(self, context: Context, _: object) -> types.ListToolsResult:
        self._remember(context)
        for app in list(self._session.apps.values()):
            await app.caught_up()
        return types.ListToolsResult(tools=[*map(_tool, self._commands.values()), *map(_app_tool, self._offers())])

    async def _call_tool(self, context: Context, request: types.CallToolRequestParams) -> types.CallToolResult:
        self._remember(context)
        try:
            reply = await self._run(context, request.name, request.arguments or {})
        except MarionetteError as error:
            return _result(Reply(str(error)), failed=True)
        except Exception as error:
            log.exception("%s failed", request.name)
            problem = f"Marionette failed with {type(error).__name__}, which is our bug. The server's stderr has more."
            return _result(Reply(f"{problem} List the screen to see whether anything was done."), failed=True)
        return _result(reply, failed=False)

    async def _run(self, context: Context, name: str, args: Json) -> Reply:
        steps = itertools.count(1)

        async def progress(message: str) -> None:
            await context.session.report_progress(next(steps), message=message)

        if name in self._commands:
            return await self._commands[name].run(self._session, args, progress)
        for app in list(self._session.apps.values()):
            await app.caught_up()
        offers = {offer.tool or "": offer for offer in self._offers()}
        if name not in offers:
            tools = [*self._commands, *offers]
            raise BadInput(f"There is no tool {suggest(name, tools)} An app's own tools exist while it is connected.")
        call = {"extension": offers[name].extension.name, "args": args, "app": offers[name].app}
        return await catalog.ALL["call_custom_extension"].run(self._session, call, progress)

    def _remember(self, context: Context) -> None:
        """Older clients are told of changes on their connection, and newer ones through their subscription."""
        if context.protocol_version < _FIRST_WITHOUT_SESSIONS:
            client = id(context.session.client_params)
            self._older_clients.pop(client, None)
            self._older_clients[client] = context.session
            if len(self._older_clients) > _MOST_CLIENTS:
                del self._older_clients[next(iter(self._older_clients))]

    def _on_extensions_changed(self) -> None:
        if (offers := self._offers()) != self._announced:
            self._announced = offers
            task = asyncio.create_task(self._announce())
            self._announcing.add(task)
            task.add_done_callback(self._announcing.discard)

    async def _announce(self) -> None:
        await self._bus.publish(ToolsListChanged())
        for client in list(self._older_clients.values()):
            with contextlib.suppress(anyio.ClosedResourceError, anyio.BrokenResourceError, MCPError):
                await client.send_tool_list_changed()


def _tool(command: Command) -> types.Tool:
    hints = _HINTS[command.effect]
    return types.Tool(
        name=command.name, description=command.description, input_schema=command.schema(), annotations=hints
    )


def _app_tool(offer: tool_names.Offer) -> types.Tool:
    extension = offer.extension
    declared = extension.schema or {}
    properties = declared.get("properties", {})
    required = [name for name in declared.get("required", []) if "default" not in properties[name]]
    schema = {"type": "object", "properties": properties} | ({"required": required} if required else {})
    about = extension.description or declared.get("description") or f"Runs {extension.name}."
    return types.Tool(
        name=offer.tool or "",
        title=declared.get("title"),
        description=cut(f"Defined by the app{f' {offer.app}' if offer.app else ''}: {about}", 1000),
        input_schema=schema,
        annotations=_HINTS["destroys"],
    )


def _result(reply: Reply, *, failed: bool) -> types.CallToolResult:
    # No structured content: some clients show it in place of the text and the images.
    text = types.TextContent(type="text", text=without_auth_codes(reply.text).encode(errors="replace").decode())
    images = [
        types.ImageContent(type="image", data=base64.b64encode(png).decode(), mime_type="image/png")
        for png in reply.images
    ]
    return types.CallToolResult(content=[text, *images], is_error=failed)


async def serve_stdio(session: Session) -> None:
    """Serves until stdin closes or a signal comes, and then ends the apps that were launched."""
    server = MarionetteServer(session)
    stop = asyncio.Event()
    loop = asyncio.get_running_loop()
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: loop.call_soon_threadsafe(stop.set))

    async def serve() -> None:
        try:
            async with stdio_server() as (incoming, outgoing):
                await server.run(incoming, outgoing, server.create_initialization_options())
        finally:
            stop.set()

    serving = asyncio.create_task(serve())
    await stop.wait()
    signalled = not serving.done()
    serving.cancel()
    await session.close()
    if signalled:
        os._exit(0)  # The thread that reads stdin cannot be interrupted.
    serving.result()
