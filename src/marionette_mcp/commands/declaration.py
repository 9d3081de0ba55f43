"""What a command is, and the one way in which it is run."""

import difflib
from collections.abc import Awaitable, Callable, Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any, Literal

from marionette_mcp.app.app import App
from marionette_mcp.app.session import Session
from marionette_mcp.commands.params import APP, Param
from marionette_mcp.errors import BadInput
from marionette_mcp.flutter import Progress, quietly
from marionette_mcp.text import Json, cut, quote

Effect = Literal["reads", "acts", "destroys"]


@dataclass
class Reply:
    text: str
    # The same facts for a program, which the command line prints with --json.
    data: Json = field(default_factory=dict)
    # PNG files.
    images: list[bytes] = field(default_factory=list)


@dataclass(frozen=True)
class Call:
    session: Session
    command: "Command"
    # With defaults, and without them.
    args: Json
    given: Json
    progress: Progress
    # False for steps that repeat what has been recorded already.
    recorded: bool

    @property
    def app(self) -> App:
        return self.session.app(self.args.get("app"))


Handler = Callable[[Call], Awaitable[Reply]]


@dataclass(frozen=True)
class Command:
    name: str
    description: str
    params: tuple[Param, ...]
    effect: Effect
    handler: Handler
    # Checks arguments against each other.
    rule: Callable[[Json], None]
    # Whether a flow file may hold it.
    is_step: bool

    @property
    def defaults(self) -> Json:
        return {param.name: param.default for param in self.params if param.default is not None}

    def schema(self) -> Json:
        schema: Json = {"type": "object", "properties": {param.name: param.schema() for param in self.params}}
        required = [param.name for param in self.params if param.required]
        return schema | ({"required": required} if required else {})

    def check(self, args: Mapping[str, Any]) -> Json:
        """The arguments that were given, each in its own type. Raises `BadInput`."""
        params = {param.name: param for param in self.params}
        if unknown := [name for name in args if name not in params]:
            raise BadInput(f"{self.name} has no argument {suggest(unknown[0], params)} It takes: {', '.join(params)}.")
        # Some models fill in every parameter, the unused ones with nothing.
        given = {
            name: params[name].check(value)
            for name, value in args.items()
            if value is not None and (value != "" or name in ("input", "value"))
        }
        if missing := [param.name for param in self.params if param.required and param.name not in given]:
            raise BadInput(f"{self.name} needs {' and '.join(missing)}.")
        self.rule(given)
        return given

    async def run(
        self, session: Session, args: Mapping[str, Any], progress: Progress = quietly, *, recorded: bool = True
    ) -> Reply:
        given = self.check(args)
        return await self.handler(Call(session, self, self.defaults | given, given, progress, recorded))


COMMANDS: dict[str, Command] = {}


def command(
    description: str,
    *params: Param,
    effect: Effect = "acts",
    rule: Callable[[Json], None] = lambda args: None,
    is_step: bool = False,
    name: str | None = None,
) -> Callable[[Handler], Handler]:
    """Declares the decorated function as the command of its name."""

    def declare(handler: Handler) -> Handler:
        own = name or handler.__name__
        COMMANDS[own] = Command(own, description, (*params, APP), effect, handler, rule, is_step)
        return handler

    return declare


def suggest(name: object, known: Iterable[str]) -> str:
    """An unknown name in quotes, and the nearest known one."""
    near = difflib.get_close_matches(str(name)[:100], list(known), 1)
    return f"{quote(cut(str(name), 60))}.{f' Did you mean {near[0]}?' if near else ''}"
