"""Each tool as a blocking call. `methods.pyi` spells them out for editors and type checkers."""

import functools
from collections.abc import Callable
from typing import Any

from marionette_mcp import aio
from marionette_mcp.blocking.loop import Blocking, wait
from marionette_mcp.tools.declaration import TOOLS


class App(Blocking):
    __doc__ = aio.App.__doc__


def _method(method: Callable[..., Any]) -> Callable[..., Any]:
    return functools.wraps(method)(lambda app, /, *args, **kwargs: wait(method(app.aio, *args, **kwargs)))


def _opener(open: Callable[..., aio.Opening]) -> Callable[..., App]:
    return functools.wraps(open)(lambda *args, **kwargs: App(wait(open(*args, **kwargs))))


for _name in TOOLS:
    if hasattr(aio.App, _name):
        setattr(App, _name, _method(getattr(aio.App, _name)))

connect, launch = _opener(aio.connect), _opener(aio.launch)
diff = functools.wraps(aio.diff)(lambda *args, **kwargs: wait(aio.diff(*args, **kwargs)))
