"""Dart expressions in the running app."""

from marionette_mcp.app.app import App
from marionette_mcp.app.link import Interrupted
from marionette_mcp.errors import BadInput, MarionetteError, OutcomeUnknown
from marionette_mcp.text import Json, cut, quote
from marionette_mcp.vmservice.client import RpcError

COMPILE_ERROR = 113


async def library_id(app: App, name: str | None) -> str:
    """The library with that URI or path, or the one with `main`."""
    isolate = await app.link.vm.call("getIsolate", {"isolateId": app.link.isolate})
    if name is None:
        return str(isolate["rootLib"]["id"])
    for library in isolate["libraries"]:
        if name in (library["uri"], app.link.project.shorten(library["uri"])):
            return str(library["id"])
    raise BadInput(f"The app has no library {quote(name)}. Name one as lib/file.dart or by its package: URI.")


async def evaluate(app: App, target: str, expression: str, scope: Json | None = None, timeout: float = 10) -> Json:
    """Raises `BadInput` if the expression does not compile, in which case none of it ran."""
    # The compiler reads the expression as one line.
    request = {"targetId": target, "expression": " ".join(expression.splitlines()), "disableBreakpoints": True}
    try:
        result = await app.link.call("evaluate", request | ({"scope": scope} if scope else {}), timeout)
    except Interrupted as cause:
        raise OutcomeUnknown(f"The expression may have run, or may yet: {cause.clause}. {cause.advice}") from None
    except RpcError as error:
        if error.code != COMPILE_ERROR:
            raise
        if "compileExpression" not in app.link.services:
            raise MarionetteError(
                "This needs the compiler of `flutter run` or `flutter attach`; none is attached."
            ) from None
        reasons = [line.partition("Error: ")[2] for line in error.details.splitlines() if "Error: " in line]
        reason = app.secrets.scrub(" ".join(reasons) or error.details)
        raise BadInput(f"The expression does not compile: {quote(cut(reason, 600))}") from None
    if result["type"] == "@Error":
        message = result["message"].removeprefix("Unhandled exception:\n")
        place = app.link.project.blame(message)
        said = quote(cut(app.secrets.scrub(message.partition("\n#0")[0]), 1000))
        raise MarionetteError(f"The expression threw {said}{f' ({place})' if place else ''}.")
    return result
