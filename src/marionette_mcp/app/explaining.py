"""From the screen to the code: where a widget comes from, what the app asked the network, what its state holds."""

import contextlib
import re
from typing import Annotated, Unpack

from msgspec import structs

from marionette_mcp.app.actor import Actor
from marionette_mcp.app.dispatcher import Dispatcher
from marionette_mcp.app.family import Family
from marionette_mcp.app.phone_control import PhoneControl
from marionette_mcp.app.settings import Settings
from marionette_mcp.device.base import Device
from marionette_mcp.errors import BadInput, Unsupported
from marionette_mcp.events.requests import whole
from marionette_mcp.facts import Request
from marionette_mcp.protocol import evaluation, state
from marionette_mcp.protocol.connection import Connection
from marionette_mcp.protocol.messages import Inspected, State
from marionette_mcp.results import Evaluated, Inspection, Requests
from marionette_mcp.secrets.credentials import is_secret_field
from marionette_mcp.secrets.hiding import Secrets
from marionette_mcp.text import Json
from marionette_mcp.tools.declaration import TOOLS, tool
from marionette_mcp.tools.params import About
from marionette_mcp.tools.targets import Named, Target, has_target, require_target
from marionette_mcp.vmservice.fields import FLUTTER_LIBRARIES, Fields, library_of
from marionette_mcp.vmservice.objects import text_of

LONGEST_RESULT = 8000


def _evaluate_rule(args: Json) -> None:
    if "library" in args and has_target(args):
        raise BadInput("Pass either a target or a library.")


class Explaining(Family):
    family = "Explaining"
    _actor: Actor
    _connection: Connection
    _control: PhoneControl
    _device: Device
    _dispatcher: Dispatcher
    _secrets: Secrets
    _settings: Settings

    @tool(effect="reads", rule=require_target, failure="Not inspected")
    async def inspect(self, **target: Unpack[Target]) -> Inspection:
        """Show where the app's code creates a target, its layout, why it cannot be tapped, and its State and
        providers."""
        args = TOOLS["inspect"].for_app({**target}) | {"timeout": 1}
        reply = await self._dispatcher.request("inspect", args, Inspected)
        held = await state.held_by(self._connection, self._fields(), reply.holders) if reply.holders else ()
        facts = {name: getattr(reply, name) for name in Inspection.__struct_fields__ if name != "held"}
        return Inspection(**facts, held=held)

    def _fields(self) -> Fields:
        return Fields(self._connection.vm, self._connection.isolate or "", is_secret_field, self._secrets.hide_in_text)

    @tool(effect="reads")
    async def get_network(
        self,
        *,
        id: Annotated[str | None, About("A request's id from the list, to show its headers and body.")] = None,
        query: Annotated[str | None, About("List only requests whose line holds this text.", is_plain=True)] = None,
    ) -> Requests:
        """List the app's HTTP requests since connecting."""
        await self._dispatcher.ready()
        await self._actor.learn_secrets()
        source = self._dispatcher.requests
        if id:
            return Requests(requests=(await self.request_with_secrets(id),))
        wanted = (query or "").lower()
        requests = tuple(it for it in await source.all() if wanted in str(self._secrets.hide(it)).lower())
        unused = tuple(stub for stub in await self._control.unused_stubs() if stub.url)
        return Requests(requests=requests, unused=unused, dropped=source.dropped)

    async def request_with_secrets(self, id: str) -> Request:
        """The request of that `id` in `get_network`'s list, with its headers and bodies. Nothing in it is hidden."""
        request, _, sent, received, *_ = await whole(self._dispatcher.requests, id)
        return structs.replace(request, sent=sent.as_message(), received=received.as_message())

    @tool(rule=_evaluate_rule, failure="Not evaluated", stands_alone=True)
    async def evaluate(
        self,
        expression: Annotated[str, About("One Dart expression. A future is awaited.")],
        *,
        library: Annotated[str | None, About("Where names are looked up, such as lib/shop.dart.")] = None,
        **target: Unpack[Named],
    ) -> Evaluated:
        """Run a Dart expression in main's library, in another, or on a target's widget or State, with its context."""
        if not self._settings.evaluate:
            raise Unsupported("evaluate is turned off with --no-evaluate.")
        if self._device.why_no_evaluation:
            raise Unsupported(self._device.why_no_evaluation)
        connection, report = self._connection, await self._actor.begin()
        scopes = await self._scopes_for(expression, target) if has_target({**target}) else None
        value, on = await evaluation.in_first(
            connection, scopes or [evaluation.Scope(await evaluation.library_id(connection, library))], expression
        )
        kind = "String" if value["kind"] == "String" else value.get("class", {}).get("name", "")
        text = await text_of(connection.vm, connection.isolate or "", value, LONGEST_RESULT)
        is_plain = value["kind"] in ("Null", "Bool", "Int", "Double")
        result = await report()
        return result.as_kind(Evaluated, value=text, type=None if is_plain else kind, on=on)

    async def _scopes_for(self, expression: str, target: Named) -> list[evaluation.Scope]:
        found = await self._dispatcher.request("state", TOOLS["evaluate"].for_app({**target}), State)
        # On an object, the compiler takes any unknown name for a member. So the one that has most of them is chosen.
        fields, names, ranked = self._fields(), set(re.findall(r"(?<![\w.])[A-Za-z_]\w*", expression)), []
        for it, element in await state.pairs_in(fields, found.scopes or ""):
            known = len((names - {"context"}) & await fields.members(it))
            is_flutters = library_of(it).startswith(FLUTTER_LIBRARIES)
            ranked.append((-known, 2 * is_flutters, evaluation.Scope(it["id"], it["class"]["name"], element["id"])))
        with contextlib.suppress(BadInput):  # It may be a part of another library.
            file = await evaluation.library_id(self._connection, self.project.shorten(found.file or "?"))
            ranked.append((0, 1, evaluation.Scope(file, None, found.context)))
        return [scope for *_, scope in sorted(ranked, key=lambda rank: rank[:2])]
