"""The actions that the app defines for itself."""

import asyncio
import contextvars
import json
from abc import abstractmethod
from typing import Annotated

from msgspec import Struct

from marionette_mcp.app.actor import Actor
from marionette_mcp.app.dispatcher import Dispatcher
from marionette_mcp.app.family import Family, Peers
from marionette_mcp.debug import swallowing
from marionette_mcp.errors import MarionetteError, OutcomeUnknown
from marionette_mcp.protocol import extensions
from marionette_mcp.protocol.connection import CLOSED, Connection, Interrupted
from marionette_mcp.protocol.extensions import Extension
from marionette_mcp.results import Actions, Returned
from marionette_mcp.secrets.credentials import is_secret_field
from marionette_mcp.secrets.hiding import Secrets
from marionette_mcp.text import Json, bare, cut, quote
from marionette_mcp.tools.declaration import InFlow, tool
from marionette_mcp.tools.params import About, AsText
from marionette_mcp.vmservice.client import RpcError

_INVALID_PARAMS, _FIRST_APP_CODE = -32602, -32016


class ActionsChanged(Struct, frozen=True):
    """An event of `App`: its `extensions` are others than before."""


class Custom(Family):
    family = "The app's own actions"
    _actor: Actor
    _connection: Connection
    _dispatcher: Dispatcher
    _peers: Peers
    _secrets: Secrets

    extensions: tuple[Extension, ...] = ()
    _follower: asyncio.Task[None] | None = None
    _outdated = False

    @abstractmethod
    def _publish(self, event: object) -> None: ...

    @tool(effect="reads")
    async def list_custom_extensions(self) -> Actions:
        """List the app's own actions and their arguments."""
        await self._refresh_extensions()
        return Actions(actions=self._peers.actions_of(self))

    @tool(
        effect="destroys",
        step=InFlow(shorthand="extension", unexported="an app-defined action is reached only through Marionette"),
    )
    async def call_custom_extension(
        self,
        extension: Annotated[str, About("Its name, from list_custom_extensions.", is_plain=True)],
        args: Annotated[Json | None, About("Its arguments.", is_plain=True)] = None,
        *,
        timeout: Annotated[float, About("Seconds to wait for its answer.", least=0, most=300)] = 30,
    ) -> Returned:
        """Run one of the app's own actions."""
        await self._dispatcher.ready()
        found = await extensions.find(self._connection, extension)
        texts = found.encode(found.from_text(args) if isinstance(args, AsText) else args or {})
        for name, value in texts.items():
            if is_secret_field(name):
                self._secrets.add(value)
        report = await self._actor.begin()
        try:
            answer = await extensions.run(self._connection, found, texts, timeout)
        except Interrupted as cause:
            doubt = f"{bare(found.name)} was called, but {cause.clause}. It may have run, or may yet."
            raise OutcomeUnknown(doubt) from None
        except RpcError as error:
            raise self._why_failed(bare(found.name), error) from None
        return (await report()).as_kind(
            Returned, extension=found.name, json=answer, repeat={"extension": found.name, "args": texts}
        )

    def _why_failed(self, name: str, error: RpcError) -> MarionetteError:
        details = quote(cut(error.details, 2000))
        if error.number == _INVALID_PARAMS:
            return MarionetteError(f"{name} refused its arguments: {details}", "rejected")
        try:
            thrown: Json = json.loads(error.details)
            place = self.project.blame(thrown["stack"])
            said = quote(cut(thrown["exception"], 2000))
            return MarionetteError(f"{name} threw {said}{f' ({place})' if place else ''}", "threw")
        except (ValueError, KeyError, TypeError):
            return MarionetteError(f"{name} failed with code {error.number - _FIRST_APP_CODE}: {details}")

    async def caught_up(self) -> None:
        """Waits a moment for `extensions` to follow what the app has just done."""
        if self._follower and not self._follower.done():
            await asyncio.wait([self._follower], timeout=2)

    async def _refresh_extensions(self) -> None:
        await self._dispatcher.ready()
        self._set_extensions(tuple(await extensions.fetch(self._connection)))

    def _set_extensions(self, found: tuple[Extension, ...]) -> None:
        if found != self.extensions:
            self.extensions = found
            self._publish(ActionsChanged())

    def _follow(self, stream: str, event: Json) -> None:
        """Loads our code again after a restart, so that no early error is missed, and keeps `extensions` true."""

        async def catch_up() -> None:
            while self._outdated:
                self._outdated = False
                # The next call meets the same failure, and has someone to report it to.
                with swallowing(MarionetteError):
                    await self._refresh_extensions()

        registered = event.get("extensionKind") == "marionette.extensions"
        if stream == CLOSED:
            self._set_extensions(())
        elif registered or event.get("kind") in ("ServiceExtensionAdded", "IsolateRunnable"):
            self._outdated = True
            if not self._follower or self._follower.done():
                self._follower = asyncio.create_task(catch_up(), context=contextvars.Context())
