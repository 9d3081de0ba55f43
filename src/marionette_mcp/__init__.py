"""Eyes and hands for AI coding agents, and for Python programs, in a running Flutter app.

    import marionette_mcp as marionette

    with marionette.launch("shop") as app:
        print(app.tap(text="Sign in"))

`marionette_mcp.aio` has the same with `await`.
"""

import importlib
from typing import TYPE_CHECKING

__version__ = "1.0.0"

if TYPE_CHECKING:
    from marionette_mcp import aio
    from marionette_mcp.blocking import App, connect, diff, launch
    from marionette_mcp.errors import BadInput, MarionetteError, OutcomeUnknown, Unreachable, Unsupported
    from marionette_mcp.facts import AppError, Entry, LogLine, Request, Screen
    from marionette_mcp.results import ActionResult, Listing, Refused

__all__ = [
    "ActionResult",
    "App",
    "AppError",
    "BadInput",
    "Entry",
    "Listing",
    "LogLine",
    "MarionetteError",
    "OutcomeUnknown",
    "Refused",
    "Request",
    "Screen",
    "Unreachable",
    "Unsupported",
    "aio",
    "connect",
    "diff",
    "launch",
]

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        """The library is imported when it is used, so that the command line and pytest start without it."""
        if name == "aio":
            return importlib.import_module(f"{__name__}.aio")
        for module in ("errors", "facts", "results", "blocking") if name in __all__ else ():
            if found := getattr(importlib.import_module(f"{__name__}.{module}"), name, None):
                return found
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")

    def __dir__() -> list[str]:
        return [*globals(), *__all__]
