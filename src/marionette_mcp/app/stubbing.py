"""The app's backend and its plugins, and what its operating system tells it."""

import re
from pathlib import Path
from typing import Annotated, Any, Literal

import msgspec

from marionette_mcp.app.actor import Actor
from marionette_mcp.app.family import Family
from marionette_mcp.app.phone_control import PhoneControl
from marionette_mcp.app.reporter import Began, Reporter
from marionette_mcp.device.base import Device
from marionette_mcp.errors import BadInput, MarionetteError, Unsupported
from marionette_mcp.facts import Note, Stub
from marionette_mcp.phone import stubs
from marionette_mcp.phone.changes import Change, RequestStub, locks_seal
from marionette_mcp.phone.link import Hello
from marionette_mcp.phone.native_clients import way_past_seal
from marionette_mcp.results import ActionResult, Restarted, Stubbed
from marionette_mcp.text import Json, cut, quote
from marionette_mcp.tools.declaration import InFlow, tool
from marionette_mcp.tools.params import About

URL = About(
    "A whole URL, or the end of its path. A * is any text.",
    parse=stubs.url_pattern,
)
Method = Annotated[
    str | None,
    About("The HTTP method, or writes for all but GET and HEAD. By default, any.", parse=stubs.http_method),
]
_Clear = Annotated[bool, About("First remove matching stubs, or all.")]


def _request_rule(args: Json) -> None:
    if "har" in args and (other := args.keys() - {"har", "clear", "delay", "strict"}):
        raise BadInput(f"har gives whole responses, so it cannot go with {min(other)}.")
    if not args.keys() & {"url", "har"} and not (args.get("clear") and args.keys() <= {"clear", "method", "strict"}):
        raise BadInput("stub_request needs url, har or clear.")
    if args.get("strict") and not ("har" in args or args.get("clear") or stubs.holds_all_writes(args)):
        raise BadInput(
            "strict goes with har, or with url=* method=writes fail=offline. "
            "To stay off the network without a har, stub url=* with fail=offline."
        )
    if args.get("pass_through") and (other := args.keys() & {"status", "body", "file", "headers", "fail", "delay"}):
        raise BadInput(f"A request that passes through has no {min(other)} of ours.")
    if "latency" in args and (other := args.keys() - {"url", "method", "latency", "times", "clear"}):
        raise BadInput(f"latency only delays what would happen anyway, so it cannot go with {min(other)}.")
    if {"body", "file"} <= args.keys():
        raise BadInput("Pass either body or file.")
    if "fail" in args and (other := args.keys() & {"status", "body", "file", "headers"}):
        raise BadInput(f"A request that fails has no {min(other)}.")


def _plugin_rule(args: Json) -> None:
    if len(args.keys() & {"result", "error", "event"}) > 1:
        raise BadInput("Pass one of result, error and event.")
    if "channel" not in args and not (args.get("clear") and args.keys() <= {"clear", "method"}):
        raise BadInput("stub_plugin needs channel or clear.")


def _link(url: str) -> str:
    if not re.fullmatch(r"(/|[A-Za-z][\w+.-]*:)[^\x00-\x1f]*", url.strip()):
        raise BadInput("url must be a whole link, such as https://example.com/a or shop://a, or a path such as /a.")
    return url.strip()


def _given(**args: Any) -> Json:
    return {name: value for name, value in args.items() if value is not None}


class Stubbing(Family):
    family = "The phone"
    _actor: Actor
    _control: PhoneControl
    _device: Device
    _reporter: Reporter

    @tool(effect="changes", rule=_request_rule, step=InFlow(shorthand="har", sets_up=stubs.of_request))
    async def stub_request(
        self,
        url: Annotated[str | None, URL] = None,
        *,
        method: Method = None,
        request_body: Annotated[
            object,
            About("Fields of the request's JSON, or its text. A * is any text."),
        ] = None,
        status: Annotated[int | None, About("By default, 200.", least=200, most=599)] = None,
        body: Annotated[object, About("Text, or any other value as JSON.", may_be_empty=True)] = None,
        file: Annotated[str | Path | None, About("A file to send as the body.", is_path=True)] = None,
        headers: Annotated[
            Json | None, About("The response's headers, by name.", is_plain=True, parse=stubs.http_headers)
        ] = None,
        delay: Annotated[int | None, About("Time before the answer, in ms.", least=0, most=600_000)] = None,
        latency: Annotated[
            int | None,
            About("Only delay them, in ms or until cleared.", least=1, most=600_000),
        ] = None,
        fail: Annotated[
            Literal["offline", "timeout"] | None, About("Fail instead. A timeout comes after delay, or after 10 s.")
        ] = None,
        times: Annotated[int | None, About("How many requests it answers. By default, all.", least=1)] = None,
        har: Annotated[str | Path | None, About("A HAR file to answer from.", is_path=True)] = None,
        strict: Annotated[bool, About("With har, fail what no stub takes. With clear, spare such a har.")] = False,
        pass_through: Annotated[bool, About("Let them reach the real server.")] = False,
        clear: _Clear = False,
    ) -> Stubbed:
        """Answer, delay or fail the app's HTTP requests and WebSockets. The newest match wins."""
        paths = {name: str(self.path(path)) for name, path in _given(file=file, har=har).items()}
        answer = {"status": status, "body": body, "headers": headers, "delay": delay, "fail": fail, "times": times}
        flags = {
            name: True for name, on in {"clear": clear, "strict": strict, "pass_through": pass_through}.items() if on
        }
        args = _given(url=url, method=method, request_body=request_body, latency=latency, **answer, **paths, **flags)
        change = stubs.of_request(args)
        notes = list(change.notes)
        if any(stub.seals for stub in change.requests):
            await self._control.require_seam("Holding all writes back")
            if way := way_past_seal(self._device.connection.project.root):
                if locks_seal([change]):
                    raise Unsupported(f"Not sealed: {way}")
                notes.append(Note(kind="native_client", message=way))
        hello = await self._control.load("stub_request")
        if not hello.seam and ((strict and har) or (fail and url and url.strip() == "*")):
            notes.append(Note(kind="unsealed"))
        is_message = bool(change.requests) and not har and (url or "").lower().startswith("ws")
        # Either of these reaches the app at once.
        report = await self._actor.begin() if is_message or (clear and hello.has_delayed_requests) else None
        stubbed = await self._change_stubs(change, hello, repeat=paths, notes=tuple(notes))
        if not report:
            return stubbed
        result = await report()
        return result.as_kind(Stubbed, stubs=stubbed.stubs, cleared=stubbed.cleared, notes=result.notes + stubbed.notes)

    @tool(effect="changes", rule=_plugin_rule, step=InFlow(shorthand="channel", sets_up=stubs.of_plugin))
    async def stub_plugin(
        self,
        channel: Annotated[
            str | None, About("Its name, or a simulated package's. A * is any text.", parse=stubs.channel_name)
        ] = None,
        method: Annotated[
            str | None, About("By default, any. With event, the handler's method to call.", most=200)
        ] = None,
        *,
        result: Annotated[object, About("What the call gives. By default, null.", may_be_empty=True)] = None,
        error: Annotated[str | None, About("The code of a PlatformException to throw instead.")] = None,
        event: Annotated[
            object,
            About("An event for the stream's listener, now and when one comes.", may_be_empty=True),
        ] = None,
        clear: _Clear = False,
    ) -> Stubbed:
        """Answer a platform channel's method with a result or an error code, or send it an event."""
        args = _given(channel=channel, method=method, result=result, error=error, event=event, clear=clear or None)
        change = stubs.of_plugin(args)
        hello = await self._control.load("stub_plugin")
        if not hello.binding and event is not None:
            change = msgspec.structs.replace(change, plugins=[])
        if not hello.binding and change.plugins:
            raise Unsupported(
                "Not stubbed: a plugin's calls are seen only in an app that launch started, and that has no binding "
                "of its own. Here, only an event can be sent."
            )
        if event is None:
            return await self._change_stubs(change, hello)
        report = await self._actor.begin()
        sent = await self._change_stubs(change, hello)
        if not sent.heard and not sent.stubs:
            raise MarionetteError("Not sent: the app has no listener on that channel.", "absent")
        return (await report()).as_kind(Stubbed, stubs=sent.stubs, cleared=sent.cleared, heard=sent.heard)

    async def remove_stubs(self, added: list[RequestStub]) -> None:
        hello = await self._control.load("stub_request")
        for stub in added:
            await self._control.change(Change(clear_requests={"id": stub.id}), hello)

    async def unlock_stubs(self) -> None:
        """From now on, `clear` lifts a `strict` seal too."""
        if hello := await self._control.hello():
            await self._control.change(Change(unlock=True), hello)

    async def _change_stubs(self, change: Change, hello: Hello, notes: tuple[Note, ...] = (), **more: Any) -> Stubbed:
        changed = await self._control.change(change, hello)
        added = [*(stub for stub in change.requests if not stub.is_fallback), *change.plugins]
        clears = change.clear_requests is not None or change.clear_plugins is not None
        facts = msgspec.convert(added, tuple[Stub, ...], from_attributes=True)
        if changed.still_open:
            notes += (Note(kind="still_open", message=cut(", ".join(map(quote, changed.still_open)), 1000)),)
        cleared = changed.removed if clears else None
        return Stubbed(stubs=facts, cleared=cleared, heard=changed.heard, notes=notes, **more)

    @tool(failure="Not opened", step=InFlow(shorthand="url", sets_up=stubs.of_link))
    async def open_link(
        self,
        url: Annotated[str, About("A whole link, or a path.", is_plain=True, parse=_link)],
        *,
        cold: Annotated[bool, About("Restart the app from it.")] = False,
    ) -> ActionResult:
        """Open a deep link in the app, as the system would."""
        if cold:
            hello = await self._control.require_seam("Starting from a link")
            await self._control.change(stubs.of_link({"url": url}), hello)
            began = Began(await self._reporter.listen())
            await self._device.reload(full=True)
            return (await self._actor.report_start("open_link", began)).as_kind(Restarted)
        return await self._actor.act("open_link", {"url": url})

    @tool(effect="changes", step=InFlow(shorthand="state"))
    async def set_lifecycle(
        self,
        state: Annotated[
            Literal["resumed", "inactive", "hidden", "paused"], About("The state to reach.", is_plain=True)
        ],
    ) -> ActionResult:
        """Send the app to the background or bring it back, through the states between."""
        return await self._actor.act("set_lifecycle", {"state": state})
