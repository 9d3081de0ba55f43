"""An app made of Python functions, on which `explore` decides in milliseconds. Its clock moves as it is used."""

import asyncio
import re
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

import msgspec

from marionette_mcp.explore import summary
from marionette_mcp.explore.explorer import Explorer, Team
from marionette_mcp.explore.progress import Progress
from marionette_mcp.explore.subject import Phone
from marionette_mcp.explore.tool import DISTURBANCES
from marionette_mcp.facts import AppError, Entry, Exit, Refusal, Request, Screen, Source
from marionette_mcp.flutter.project import Project
from marionette_mcp.protocol.connection import Busy
from marionette_mcp.protocol.messages import Control, Survey
from marionette_mcp.results import ActionResult, Effects, Refused
from marionette_mcp.text import matches

ACTION_SECONDS, RESTART_SECONDS = 0.2, 1.2


@dataclass
class Button:
    """`line` is where the app's code makes it. By default each text has a line of its own."""

    text: str
    on_tap: Callable[["MadeUpApp"], object] = lambda app: None
    line: int | None = None
    is_lazy: bool = False
    is_fixed: bool = False
    is_field: bool = False
    is_disabled: bool = False


@dataclass
class MadeUpApp:
    # Each page is a list of buttons, or a function of the app that gives one. The first is the home page.
    pages: dict
    flows: list = field(default_factory=list)
    on_start: Callable[["MadeUpApp"], object] = lambda app: None
    # The lines of lib/main.dart that can run.
    code: range = range(0)
    phone: Phone = field(default_factory=lambda: Phone({"model": "pixel"}, can_stub=True))
    project = Project("", None, None, name="app")

    def __post_init__(self):
        self.clock, self.restarts, self.taps, self.written = 0.0, 0, [], {}
        self.tools, self._ran = [], set()
        self._reset()

    def _reset(self):
        self.stack, self.state, self.display = [next(iter(self.pages))], {}, dict(self.phone.display or {})
        self._stubs, self._waiting, self._is_hung = [], [], False
        self._errors, self._requests, self._held = [], [], []

    # What the pages' functions can do.

    def open(self, page):
        self.stack.append(page)

    def run(self, *lines):
        self._ran.update(lines)

    def throw(self, *lines, message="Bad state: oops", type="StateError", **facts):
        stack = "\n".join(f"#{n} f (package:app/main.dart:{line}:1)" for n, line in enumerate(lines))
        place = {"file": "lib/main.dart", "line": lines[0]} if lines else {}
        self._errors.append(AppError(level="error", message=message, type=type, stack=stack, **place | facts))

    def overflow(self, line):
        self.throw(
            message="A RenderFlex overflowed", type="FlutterError", kind="overflow", file="lib/a.dart", line=line
        )

    def hang(self):
        self._is_hung = True

    def fetch(self, url, then):
        """Calls `then` with the status, or with None if the phone is offline."""
        stub = next((stub for stub in self._stubs[::-1] if matches(stub["url"], url)), {})
        self._requests.append(Request(id="1", method="GET", url=url))
        if "latency" in stub:
            self._waiting.append(lambda: then(200))
        else:
            then(None if "fail" in stub else stub.get("status", 200))

    def post(self, url):
        self._held.append(Exit(kind="request", target=f"POST {url}", blocked="held"))

    # What `explore` needs.

    @property
    def flow_lengths(self):
        return [len(flow) for flow in self.flows] or [0]

    def now(self):
        return self.clock

    def _buttons(self):
        page = self.pages[self.stack[-1]]
        return page(self) if callable(page) else page

    def _effects(self):
        if self._is_hung:
            self.clock += 4
            raise Busy(4, "lib/main.dart:7")
        self._buttons()  # A page may throw as it is built.
        effects = {"errors": tuple(self._errors), "requests": tuple(self._requests), "exits": tuple(self._held)}
        self._errors, self._requests, self._held = [], [], []
        return effects

    async def survey(self):
        errors, controls = list(self._errors), []
        for number, button in enumerate(buttons := self._buttons()):
            states = ("disabled",) if button.is_disabled else ()
            value = self.state.get(button.text) if button.is_field else None
            control = Control(
                Entry(ref=f"e{number}", type="Button", text=button.text, states=states, value=value),
                code=str(button.line or f"{self.stack[-1]} {button.text}"),
                source=Source(f"lib/main.dart:{button.line}") if button.line else None,
                taps=True,
                is_row=bool(button.line) and sum(other.line == button.line for other in buttons) > 1,
                is_lazy=button.is_lazy,
                is_fixed=button.is_fixed,
                keyboard="text" if button.is_field else None,
            )
            controls.append(control)
        self._errors = errors
        page, shape = self.stack[-1], frozenset(control.code for control in controls)
        facts = {"page": page, "pattern": page, "shape": shape, "depth": len(self.stack), "controls": tuple(controls)}
        return Survey(
            screen=Screen(
                route=page, top=page if page.endswith("dialog") else None, keyboard=bool(self.state.get("keyboard"))
            ),
            **facts,
        )

    async def act(self, step, patience):
        await asyncio.sleep(0)
        self.clock += ACTION_SECONDS
        tool, args, selector = step.tool, step.args, None
        self.tools.append(tool)
        if tool in ("tap", "double_tap", "enter_text"):
            errors = list(self._errors)
            if not self._buttons():
                self.clock += patience
            buttons = enumerate(self._buttons())
            button = next((b for n, b in buttons if args.get("ref") == f"e{n}" or args.get("text") == b.text), None)
            self._errors = errors
            if not button or button.is_disabled:
                raise Refused("No such target.", Refusal(code="absent"), Effects())
            selector = {"text": button.text}
            if tool == "enter_text":
                self.state[button.text] = args["input"]
            for _ in range({"tap": 1, "double_tap": 2}.get(tool, 0)):
                self.taps.append(button.text)
                button.on_tap(self)
        elif tool == "press_back_button" and self.state.pop("keyboard", None):
            pass
        elif tool == "press_back_button":
            if len(self.stack) == 1:
                raise Refused("It would close the app.", Refusal(code="root"), Effects())
            self.stack.pop()
        else:
            self._set_up(tool, args)
        return ActionResult(tool=tool, selector=selector, **self._effects())

    def _set_up(self, tool, args):
        if tool == "set_display":
            self.display = {name: value for name, value in args.items() if name != "reset"}
        elif tool == "set_lifecycle":
            self.state["lifecycle"] = args["state"]
        elif args.get("clear"):
            self._stubs = [stub for stub in self._stubs if stub["url"] != args["url"]]
            while self._waiting:
                self._waiting.pop()()
        else:
            self._stubs.append(args)

    async def restart(self, start, *, hurried):
        self.clock += RESTART_SECONDS
        self.restarts += 1
        self._reset()
        for step in start.before_main:
            self._set_up(step.tool, step.args)
        self.on_start(self)
        started = Effects(**self._effects())
        self._ahead = list(self.flows[start.flow]) if self.flows else []
        errors = [error for _ in range(start.depth) for error in (await self.follow_flow()).errors]
        return msgspec.structs.replace(started, errors=(*started.errors, *errors))

    async def follow_flow(self):
        return await self.act(self._ahead.pop(0), 0)

    async def aftermath(self, seconds):
        self.clock += seconds
        return Effects(**self._effects())

    async def lines(self, only):
        return {"lib/main.dart": {line: line in self._ran for line in self.code}} if self.code else {}

    async def audit(self):
        return ()

    async def take_picture(self, name):
        return None

    def write_flow(self, name, start, steps):
        assert re.fullmatch(r"\w+", name)
        assert name not in self.written
        self.written[name] = (start, steps)
        return f"{name}.yaml"


def explore(*apps, seconds=1000, seed=0, disturb=(), progress=None):
    """With one job for each app. `progress` is what an earlier call has left, and is changed."""
    progress = progress or Progress()
    names = frozenset(DISTURBANCES if disturb == "all" else disturb)
    team = Team(progress, apps[0].clock + seconds, seed, names, actions_per_measure=1)

    async def job(app):
        await Explorer(app, team).run()

    async def run():
        await asyncio.gather(*map(job, apps))

    asyncio.run(run())
    return summary.of(progress, Path("out"), [], allows_writes=False, flows=len(apps[0].flow_lengths))
