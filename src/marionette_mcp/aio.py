"""The library with `await`.

async with aio.launch("shop") as app:
    print(await app.tap(text="Sign in"))
"""

import inspect
from collections.abc import Awaitable, Callable, Coroutine, Generator
from typing import Any, Concatenate, ParamSpec

from marionette_mcp.app.settings import Settings
from marionette_mcp.errors import BadInput, MarionetteError, OutcomeUnknown, Unreachable, Unsupported
from marionette_mcp.library.app import App
from marionette_mcp.library.session import Session
from marionette_mcp.results import Connected, Diff, Refused
from marionette_mcp.tools.declaration import TOOLS

__all__ = [
    "App",
    "BadInput",
    "MarionetteError",
    "OutcomeUnknown",
    "Refused",
    "Session",
    "Settings",
    "Unreachable",
    "Unsupported",
    "connect",
    "diff",
    "launch",
]

_Arguments = ParamSpec("_Arguments")


class Opening(Awaitable[App]):
    """Await it for an app that you will close, or use it in `async with`."""

    def __init__(self, open: Callable[[Session], Awaitable[Connected]]) -> None:
        self._open = open

    def __await__(self) -> Generator[Any, None, App]:
        return self.__aenter__().__await__()

    async def __aenter__(self) -> App:
        self._session = Session()
        try:
            await self._open(self._session)
        except BaseException:
            await self._session.close()
            raise
        return self._session.app()

    async def __aexit__(self, *_: object) -> None:
        await self._session.close()


def _opening(
    method: Callable[Concatenate[Session, _Arguments], Coroutine[Any, Any, Connected]],
) -> Callable[_Arguments, Opening]:
    def open(*args: _Arguments.args, **kwargs: _Arguments.kwargs) -> Opening:
        return Opening(lambda session: method(session, *args, **kwargs))

    _describe(open, method, Opening)
    return open


def _alone(
    method: Callable[Concatenate[Session, _Arguments], Coroutine[Any, Any, Diff]],
) -> Callable[_Arguments, Coroutine[Any, Any, Diff]]:
    async def run(*args: _Arguments.args, **kwargs: _Arguments.kwargs) -> Diff:
        return await method(Session(), *args, **kwargs)

    _describe(run, method, Diff)
    return run


def _describe(function: Callable[..., object], method: Callable[..., object], returns: type) -> None:
    _, *params = TOOLS[method.__name__].signature.parameters.values()
    function.__name__, function.__doc__ = method.__name__, method.__doc__
    vars(function)["__signature__"] = inspect.Signature(params, return_annotation=returns)


connect = _opening(Session.connect)
launch = _opening(Session.launch)
diff = _alone(Session.diff)

# `help` and shells then show each part of a `**target`.
for _tool in TOOLS.values():
    if hasattr(App, _tool.name):
        vars(getattr(App, _tool.name))["__signature__"] = _tool.signature
