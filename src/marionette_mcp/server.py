"""The MCP edge: the library's methods and the apps' own actions as tools."""

import asyncio
import base64
import contextlib
import itertools
import logging
import os
import signal
from collections.abc import Iterable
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

from marionette_mcp import __version__, caller, catalog
from marionette_mcp.errors import BadInput, MarionetteError
from marionette_mcp.library.session import Session
from marionette_mcp.render.steps import MOST_IMAGES
from marionette_mcp.results import Action, Result
from marionette_mcp.text import Json, cut, suggest
from marionette_mcp.tools.declaration import Tool

Context = ServerRequestContext[Any]
_FIRST_WITHOUT_SESSIONS = "2026-07-28"
_MOST_CLIENTS = 32

log = logging.getLogger(__name__)


class MarionetteServer(Server[Any]):
    """All of its clients share the session's apps, and each has its own place in their events."""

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
        offered = catalog.CORE if session.settings.core_tools else catalog.ALL
        self._tools = {name: catalog.ALL[name] for name in offered if name != "evaluate" or session.settings.evaluate}
        self._older_clients: dict[int, ServerSession] = {}
        self._announced: dict[str, tuple[str, Action]] = {}
        self._announcing: set[asyncio.Task[None]] = set()
        session.on_actions_changed = self._on_actions_changed

    def create_initialization_options(self, *args: Any, **kwargs: Any) -> InitializationOptions:
        """Over HTTP the SDK asks for these itself, and would tell older clients that the list never changes."""
        return super().create_initialization_options(NotificationOptions(tools_changed=True))

    def _offers(self) -> dict[str, tuple[str, Action]]:
        """By the name of its tool, each action and its app."""
        return {a.tool: (app, a) for app, actions in self._session.actions().items() for a in actions if a.tool}

    async def _list_tools(self, context: Context, _: object) -> types.ListToolsResult:
        self._remember(context)
        for app in list(self._session.apps.values()):
            await app.caught_up()
        own = [_app_tool(app, action) for app, action in self._offers().values()]
        return types.ListToolsResult(
            tools=[*(_tool(it, self._session.settings.core_tools) for it in self._tools.values()), *own]
        )

    async def _call_tool(self, context: Context, request: types.CallToolRequestParams) -> types.CallToolResult:
        self._remember(context)
        steps = itertools.count(1)

        async def progress(message: str) -> None:
            await context.session.report_progress(next(steps), message=message)

        try:
            with caller.named(_name_of(context), progress):
                result = await self._run(request.name, request.arguments or {})
            return _reply(str(result), result.pictures[-MOST_IMAGES:])
        except MarionetteError as error:
            return _reply(str(error), error.pictures, failed=True)
        except Exception as error:
            log.exception("%s failed", request.name)
            problem = f"Marionette failed with {type(error).__name__}, which is our bug. The server's stderr has more."
            return _reply(f"{problem} List the screen to see whether anything was done.", failed=True)

    async def _run(self, name: str, args: Json) -> Result:
        if name in self._tools:
            return await self._session.perform(self._tools[name], args)
        for connected in list(self._session.apps.values()):
            await connected.caught_up()
        if name not in (offers := self._offers()):
            tools = [*self._tools, *offers]
            raise BadInput(f"There is no tool {suggest(name, tools)} An app's own tools exist while it is connected.")
        app, action = offers[name]
        return await self._session.apps[app].call_custom_extension(action.name, args)

    def _remember(self, context: Context) -> None:
        """Older clients are told of changes on their connection, and newer ones through their subscription."""
        if context.protocol_version < _FIRST_WITHOUT_SESSIONS:
            client = id(context.session.client_params)
            self._older_clients.pop(client, None)
            self._older_clients[client] = context.session
            if len(self._older_clients) > _MOST_CLIENTS:
                del self._older_clients[next(iter(self._older_clients))]

    def _on_actions_changed(self) -> None:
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


def _name_of(context: Context) -> str:
    """Over HTTP, an older client is known by its session, and a newer one only by the name that it gives itself."""
    if context.request is None:
        return ""
    client = context.session.client_params
    return context.request.headers.get("mcp-session-id") or (client.client_info.name if client else "")


def _tool(tool: Tool, core: bool) -> types.Tool:
    if tool.effect == "reads":
        hints = types.ToolAnnotations(read_only_hint=True, open_world_hint=False)
    else:
        hints = types.ToolAnnotations(destructive_hint=tool.effect == "destroys", open_world_hint=tool.is_open_world)
    return types.Tool(
        name=tool.name, description=tool.description, input_schema=catalog.schema(tool, core=core), annotations=hints
    )


def _app_tool(app: str, action: Action) -> types.Tool:
    declared = action.schema or {}
    properties = declared.get("properties", {})
    required = [name for name in declared.get("required", []) if "default" not in properties[name]]
    schema = {"type": "object", "properties": properties} | ({"required": required} if required else {})
    about = action.description or declared.get("description") or f"Runs {action.name}."
    return types.Tool(
        name=action.tool or "",
        title=declared.get("title"),
        description=cut(f"Defined by the app{f' {app}' if app else ''}: {about}", 1000),
        input_schema=schema,
        annotations=types.ToolAnnotations(destructive_hint=True, open_world_hint=True),
    )


def _reply(text: str, pictures: Iterable[bytes] = (), *, failed: bool = False) -> types.CallToolResult:
    # No structured content: some clients show it in place of the text and the images.
    words = types.TextContent(type="text", text=text.encode(errors="replace").decode())
    images = [
        types.ImageContent(type="image", data=base64.b64encode(png).decode(), mime_type="image/png") for png in pictures
    ]
    return types.CallToolResult(content=[words, *images], is_error=failed)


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
