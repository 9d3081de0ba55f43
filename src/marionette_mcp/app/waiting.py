"""Checks that wait: for something on the screen, or for a request."""

import asyncio
import json
import time
from typing import Annotated, Literal, Unpack

import msgspec

from marionette_mcp import render
from marionette_mcp.app.actor import Actor
from marionette_mcp.app.dispatcher import Dispatcher
from marionette_mcp.app.family import Family
from marionette_mcp.app.reporter import Reporter
from marionette_mcp.app.stubbing import URL, Method
from marionette_mcp.errors import BadInput, MarionetteError
from marionette_mcp.events.requests import MAX_SHOWN_BODY
from marionette_mcp.facts import Message, Request
from marionette_mcp.phone import stubs
from marionette_mcp.protocol.connection import Busy
from marionette_mcp.results import ActionResult, Requested
from marionette_mcp.secrets.hiding import Secrets
from marionette_mcp.text import Json, matches
from marionette_mcp.tools.declaration import InFlow, tool
from marionette_mcp.tools.params import About
from marionette_mcp.tools.targets import Named, Timeout, require_name

_State = Literal["present", "gone", "enabled", "disabled", "checked", "unchecked", "selected", "focused"]


def _waiting_rule(args: Json) -> None:
    if "request" not in args:
        if args.keys() & {"method", "body"}:
            raise BadInput("method and body go with request.")
        require_name(args)
    elif other := args.keys() - {"request", "method", "body", "timeout"}:
        raise BadInput(f"request cannot go with {min(other)}.")


_REQUEST = msgspec.structs.replace(URL, help=f"{URL.help} Each request counts once.")


class Waiting(Family):
    family = "Reading"
    _actor: Actor
    _dispatcher: Dispatcher
    _reporter: Reporter
    _secrets: Secrets

    @tool(effect="reads", rule=_waiting_rule, failure="Waited {timeout:g} s in vain", step=InFlow(is_check=True))
    async def wait_for(
        self,
        *,
        state: Annotated[_State, About("What to wait for.", is_plain=True)] = "present",
        value: Annotated[
            str | None, About("The value or, if it has none, the text that it must have.", may_be_empty=True)
        ] = None,
        request: Annotated[str | None, _REQUEST] = None,
        method: Method = None,
        body: Annotated[object, About("Fields of the request's JSON, or its text. A * is any text.")] = None,
        timeout: Timeout = 5,
        **target: Unpack[Named],
    ) -> ActionResult:
        """Wait until a target is present, gone, in a state, or has a value; or for a request to a
        URL."""
        if request:
            until = time.monotonic() + timeout
            while True:
                try:
                    return await self._wait_for_request(request, method, body, timeout, until)
                except Busy:
                    if time.monotonic() >= until:
                        raise
        result = await self._actor.act("wait_for", {**target, "state": state, "value": value, "timeout": timeout})
        return msgspec.structs.replace(result, unchanged=False)

    async def _wait_for_request(
        self, url: str, method: str | None, body: object, timeout: float, until: float
    ) -> Requested:
        await self._reporter.listen()
        await self._actor.learn_secrets()
        source, pattern = self._dispatcher.requests, stubs.url_pattern(url)
        bodies: dict[str, str | None] = {}
        while True:
            made = self._dispatcher.uncounted(await source.all())
            for request in made:
                if stubs.matches_url(pattern, request.url) and request.method == stubs.http_method(
                    method or request.method
                ):
                    if body is not None and (exchange := await source.exchange(request, MAX_SHOWN_BODY)):
                        bodies[request.id] = exchange.sent.as_message().body
                    if body is None or _holds(bodies.get(request.id) or "", body):
                        self._dispatcher.count_requests([request])
                        return Requested(request=request)
            if time.monotonic() >= until:
                raise MarionetteError(self._why_no_request(made, bodies, timeout), "unmet")
            await asyncio.sleep(0.05)

    def _why_no_request(self, made: list[Request], bodies: dict[str, str | None], timeout: float) -> str:
        shown = [msgspec.structs.replace(r, sent=Message(body=bodies[r.id])) if r.id in bodies else r for r in made]
        return render.phone.no_request(self._secrets.hide(tuple(shown)), timeout)


def _holds(body: str, wanted: object) -> bool:
    if isinstance(wanted, str) and matches(wanted, body):
        return True
    try:
        return _contains(json.loads(body), json.loads(wanted) if isinstance(wanted, str) else wanted)
    except (ValueError, RecursionError):
        return False


def _contains(value: object, wanted: object) -> bool:
    """An object may have more fields than are wanted."""
    if isinstance(wanted, dict):
        return isinstance(value, dict) and all(k in value and _contains(value[k], item) for k, item in wanted.items())
    if isinstance(wanted, list):
        return isinstance(value, list) and len(value) == len(wanted) and all(map(_contains, value, wanted))
    return value == wanted and isinstance(value, bool) == isinstance(wanted, bool)
