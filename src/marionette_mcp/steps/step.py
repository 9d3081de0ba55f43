"""One call of a tool."""

import itertools
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import Any

from msgspec import Struct, field, structs

from marionette_mcp.errors import BadInput
from marionette_mcp.phone import models
from marionette_mcp.phone.changes import Change, in_sequence
from marionette_mcp.phone.stubs import is_plugin_event
from marionette_mcp.text import Json, cut, quote, suggest
from marionette_mcp.tools import variables
from marionette_mcp.tools.declaration import TOOLS, InFlow, Tool
from marionette_mcp.tools.params import AsText
from marionette_mcp.tools.targets import APP


class Step(Struct, frozen=True, omit_defaults=True):
    """In a recording or a flow, its texts may hold `${VARIABLES}` until it is `resolved`."""

    tool: str = field(name="command")
    args: Json = {}
    # The app that it is for, if that is another.
    app: str | None = None
    # Where a flow has it.
    file: str | None = None
    line: int = 0
    # Whether its target is named by something that is made anew in each run.
    fleeting: bool = False

    def __str__(self) -> str:
        shown = ", ".join(f"{name}: {cut(quote(value), 100)}" for name, value in self.args.items())
        return f"{self.tool} {shown}".strip()

    @property
    def declaration(self) -> Tool:
        return TOOLS[self.tool]

    @property
    def in_flow(self) -> InFlow:
        return self.declaration.step or InFlow()

    @property
    def place(self) -> str:
        return f"{self.file}:{self.line}"

    @property
    def can_precede_main(self) -> bool:
        """A call of the app's handler cannot, as there is none yet. Nor is there a timer to advance to."""
        if self.tool == "open_link":
            return bool(self.args.get("cold"))
        calls_handler = {"event", "method"} <= self.args.keys() and not is_plugin_event(self.args)
        return bool(self.in_flow.sets_up) and not calls_handler and "advance" not in self.args

    def as_json(self) -> Json:
        """As `run_steps` and `before` take it."""
        return {self.tool: self.args}

    def with_args(self, **args: Any) -> "Step":
        return structs.replace(self, args=self.args | args)

    def with_paths(self, change: Callable[[str], object]) -> "Step":
        params = self.declaration.params
        return self.with_args(**{name: str(change(it)) for name, it in self.args.items() if params[name].about.is_path})

    def resolved(self, values: Mapping[str, str]) -> "Step":
        """With `values` for its variables, and each argument in its own type."""
        args, params = variables.expand(self.args, values), self.declaration.params
        for name, value in args.items():
            # It would count as left out, and a step with no `within` may hit any row.
            if value == "" and self.args[name] != "" and not params[name].about.may_be_empty:
                raise BadInput(f"{name} is empty, because {' and '.join(variables.names_in(self.args[name]))} is.")
        checked = self.declaration.check(args)
        return structs.replace(self, args={k: AsText(it) if isinstance(it, dict) else it for k, it in checked.items()})

    def label(self, *, shows_input: bool) -> str:
        """What it types is left out unless `shows_input`, or it is a variable."""
        typed = (name for name, value in self.args.items() if self.declaration.params[name].about.is_typed and value)
        literal = [name for name in typed if not shows_input and not variables.PATTERN.fullmatch(self.args[name])]
        return str(self.with_args(**dict.fromkeys(literal, "…")))

    @classmethod
    def parse(cls, number: int, item: Any) -> "Step":
        """Takes `{tool, args}`, the arguments beside `tool`, and a flow file's `{tap: {…}}`."""
        if isinstance(item, dict) and "tool" in item:
            name, rest = item["tool"], {key: value for key, value in item.items() if key != "tool"}
            args = rest["args"] if set(rest) == {"args"} else rest
        elif isinstance(item, dict) and len(item) == 1:
            ((name, args),) = item.items()
        else:
            name, args = None, None
        if not isinstance(name, str) or not isinstance(args, dict | None):
            raise BadInput(
                f'Step {number} must be like {{"tool": "tap", "args": {{"text": "Save"}}}}. No step was run.'
            )
        args = dict(args or {})
        try:
            if name not in TOOLS:
                raise BadInput(f"there is no tool {suggest(name, TOOLS)}")
            if TOOLS[name].stands_alone:
                raise BadInput(f"{name} must be called by itself.")
            app = args.pop("app", None)
            return cls(name, TOOLS[name].check(args), APP.check(app) if app else None)
        except BadInput as error:
            raise BadInput(f"Step {number}: {error} No step was run.") from None


# In force before `main`, it keeps the default model away.
NO_MODEL = Step("set_display", {"reset": True})


def head_of(steps: Iterable[Step]) -> list[Step]:
    """The first steps, as far as they can be in force before `main`."""
    return list(itertools.takewhile(lambda step: step.can_precede_main, steps))


def default_model(steps: Iterable[Step], root: Path) -> str | None:
    """That of a headless app which starts with `steps`, unless they choose its screen or its platform."""
    choices = {"model", "size", "platform", "reset"}
    has_chosen = any(step.tool == "set_display" and any(map(step.args.get, choices)) for step in steps)
    return None if has_chosen else models.default_for(root)


def changes_of(steps: Iterable[Step], default: str | None = None) -> list[Change]:
    """What `steps` put in force on the `default` model, for an app that is yet to start. Their paths must be whole."""
    changes = [Change(display={"args": {"model": default, models.IS_DEFAULT: True}})] if default else []
    for step in steps:
        if not step.in_flow.sets_up:
            able = ", ".join(name for name, tool in TOOLS.items() if tool.step and tool.step.sets_up)
            raise BadInput(f"{step.tool} cannot be in force before main. These can: {able}.")
        if "advance" in step.args:
            raise BadInput("Time cannot be advanced before main, as the app has no timers yet.")
        if step.tool == "open_link" and not step.can_precede_main:
            raise BadInput("Only a link that is opened cold can come before main.")
        if not step.can_precede_main:
            raise BadInput("An event with a method cannot be sent before main, as the app has no handler yet.")
        changes.append(step.in_flow.sets_up(step.args))
    return in_sequence(changes)
