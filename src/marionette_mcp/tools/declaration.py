"""The `tool` decorator, and what it makes of a method."""

import functools
import inspect
from collections.abc import Callable, Coroutine, Mapping
from dataclasses import dataclass
from typing import Any, Literal, Protocol, TypeVar, cast, get_args

from msgspec import Struct

from marionette_mcp.errors import BadInput
from marionette_mcp.phone.changes import Change
from marionette_mcp.text import Json, suggest
from marionette_mcp.tools.params import Param

_Method = TypeVar("_Method", bound=Callable[..., Coroutine[Any, Any, Any]])
# Input counts as destroying, since the app may delete anything for it.
Effect = Literal["reads", "changes", "destroys"]


class InFlow(Struct, frozen=True):
    """How a tool stands in a flow."""

    # The argument that a step's bare text is for.
    shorthand: str = "text"
    # Whether `save_flow` keeps its calls.
    is_recorded: bool = True
    # Whether it only checks the app's state.
    is_check: bool = False
    # Why an exported test cannot do it.
    unexported: str | None = None
    # For a step that can be in force before `main`: its arguments as a change to the phone's set-up.
    sets_up: Callable[[Json], Change] | None = None


@dataclass(frozen=True)
class Tool:
    method: Callable[..., Coroutine[Any, Any, Any]]
    effect: Effect
    # Whether it can make the app, or anything else, reach beyond this machine.
    is_open_world: bool
    # Checks arguments against each other.
    rule: Callable[[Json], None] | None
    # How a refusal begins. It may name arguments in braces.
    failure: str
    step: InFlow | None
    # Whether `run_steps` refuses it.
    stands_alone: bool
    # Its description on the command line, where each call is a process of its own.
    in_shell: str | None
    # Set if its command can launch the app for itself, as in CI: the steps to be in force before `main`.
    launches_with: Callable[[Json], list[Json]] | None

    @property
    def name(self) -> str:
        return self.method.__name__

    @property
    def description(self) -> str:
        return " ".join((self.method.__doc__ or "").partition("\n\n")[0].split())

    @functools.cached_property
    def signature(self) -> inspect.Signature:
        """The method's, with each part of a `**target` as a parameter of its own."""
        own = inspect.signature(self.method)
        spelt_out = []
        for param in own.parameters.values():
            parts = get_args(param.annotation)[0].__annotations__ if param.kind is param.VAR_KEYWORD else None
            spelt_out += [
                param.replace(name=name, kind=param.KEYWORD_ONLY, default=None, annotation=annotation)
                for name, annotation in (parts or {}).items()
            ] or [param]
        return own.replace(parameters=spelt_out)

    @functools.cached_property
    def params(self) -> dict[str, Param]:
        _, *params = self.signature.parameters.values()
        return {
            p.name: Param.of(p.name, p.annotation, required=True)
            if p.default is p.empty
            else Param.of(p.name, p.annotation, default=p.default or None)
            for p in params
        }

    @property
    def defaults(self) -> Json:
        return {name: param.default for name, param in self.params.items() if param.default is not None}

    def check(self, args: Mapping[str, Any]) -> Json:
        """The arguments that were given, each in its own type. Raises `BadInput`."""
        params = self.params
        if unknown := [name for name in args if name not in params]:
            takes = ", ".join(params) or "none"
            raise BadInput(f"{self.name} has no argument {suggest(unknown[0], params)} It takes: {takes}.")
        # Some models fill in every parameter, the unused ones with nothing.
        given = {
            name: params[name].check(value)
            for name, value in args.items()
            if value is not None and (value != "" or params[name].about.may_be_empty)
        }
        if missing := [name for name, param in params.items() if param.required and name not in given]:
            raise BadInput(f"{self.name} needs {' and '.join(missing)}.")
        if self.rule:
            self.rule(given)
        return given

    def for_app(self, args: Json) -> Json:
        """Checked arguments as the code in the app takes them."""
        parsers = {name: self.params[name].about.parse for name in args}
        return {name: parse(args[name]) if parse else args[name] for name, parse in parsers.items()}


class _Owner(Protocol):
    async def perform(self, tool: Tool, args: Mapping[str, Any]) -> Any: ...


TOOLS: dict[str, Tool] = {}


def tool(
    *,
    effect: Effect = "destroys",
    is_local: bool = False,
    rule: Callable[[Json], None] | None = None,
    failure: str = "Not done",
    step: InFlow | None = None,
    stands_alone: bool = False,
    in_shell: str | None = None,
    launches_with: Callable[[Json], list[Json]] | None = None,
) -> Callable[[_Method], _Method]:
    """Declares a method as a tool. Its docstring describes it, and each call goes through its owner's `perform`."""

    def declare(method: _Method) -> _Method:
        declared = TOOLS[method.__name__] = Tool(
            method,
            effect,
            effect != "reads" and not is_local,
            rule,
            failure,
            step,
            stands_alone,
            in_shell,
            launches_with,
        )

        @functools.wraps(method)
        async def call(owner: _Owner, /, *positional: Any, **named: Any) -> Any:
            _, *first = declared.signature.bind_partial(owner, *positional).arguments.items()
            return await owner.perform(declared, dict(**dict(first), **named))

        return cast(_Method, call)

    return declare
