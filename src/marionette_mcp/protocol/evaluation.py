"""Dart expressions in the running app."""

import asyncio
import contextlib
import time
from typing import NamedTuple

from marionette_mcp.errors import BadInput, MarionetteError, OutcomeUnknown, Unsupported
from marionette_mcp.flutter import stacks
from marionette_mcp.protocol.connection import Connection, Interrupted
from marionette_mcp.text import Json, cut, quote
from marionette_mcp.vmservice.client import RpcError
from marionette_mcp.vmservice.objects import text_of

COMPILE_ERROR = 113
_BROWSER_COMPILE_ERROR = "CompilationError: "
# The VM evaluates wherever it interrupts the app, even in the middle of a frame. So the expression is put on the
# event loop, and its outcome is read from a list: [value] or [null, error].
_DEFERRED = (
    "() { final outcome$ = <Object?>[]; Future<Object?>(() async => %s).then(outcome$.add, onError: "
    "(Object error, StackTrace stack) => outcome$.addAll([null, '$error\\n$stack'])); return outcome$; }()"
)


class Scope(NamedTuple):
    """The VM's id for a library or an object, the object's class, and the id of what `context` is there."""

    target: str
    name: str | None = None
    context: str | None = None


async def library_id(connection: Connection, name: str | None) -> str:
    """The library with that URI or path, or the one with `main`."""
    if name and (known := connection.sdk_library(name)):
        return known
    isolate = await connection.vm.call("getIsolate", {"isolateId": connection.isolate})
    name = name or connection.project.main
    for library in isolate["libraries"]:
        if name in (library["uri"], connection.project.shorten(library["uri"])):
            return str(library["id"])
    raise BadInput(f"The app has no library {quote(name)}. Name one as lib/file.dart or by its package: URI.")


async def evaluate(
    connection: Connection, target: str, expression: str, scope: Json | None = None, timeout: float = 10
) -> Json:
    """The value, awaited if it is a future. Raises `BadInput` if it does not compile, in which case none of it ran."""
    code = _DEFERRED % _one_line(expression)
    request = {"targetId": target, "expression": code, "disableBreakpoints": True}
    try:
        holder = await connection.call("evaluate", request | ({"scope": scope} if scope else {}), timeout)
        if holder["type"] == "@Error":
            raise _why_not_run(holder["message"])
        value, *thrown = await _outcome(connection, holder["id"], timeout)
    except Interrupted as cause:
        raise OutcomeUnknown(f"The expression may have run, or may yet: {cause.clause}. {cause.advice}") from None
    except RpcError as error:
        raise _why_not(connection, error) from None
    if thrown:
        message = await text_of(connection.vm, connection.isolate or "", thrown[0], 8000)
        place = connection.project.blame(message)
        said = quote(cut(stacks.split(message)[0], 1000))
        raise MarionetteError(f"The expression threw {said}{f' ({place})' if place else ''}.", "threw")
    return value


async def in_first(connection: Connection, scopes: list[Scope], expression: str) -> tuple[Json, str | None]:
    """Runs it in the first scope in which it compiles, and names that."""
    for scope in scopes:
        with contextlib.suppress(BadInput):
            return await evaluate(connection, scope.target, expression, _variables(scope)), scope.name
    # The compiler is asked about the expression alone, so that its words are about nothing else. This runs none of it.
    alone = {"targetId": scopes[0].target, "expression": f"() async => {_one_line(expression)}"}
    try:
        answer = await connection.call("evaluate", alone | {"scope": _variables(scopes[0])}, 10)
    except RpcError as error:
        raise _why_not(connection, error) from None
    if answer["type"] == "@Error":
        raise _why_not_run(answer["message"])
    raise BadInput("The expression does not compile. It must be one expression, with no comment.", "does_not_compile")


def _variables(scope: Scope) -> Json:
    return {"context": scope.context} if scope.context else {}


def _one_line(expression: str) -> str:
    """The compiler reads no more."""
    return " ".join(expression.strip().removesuffix(";").splitlines())


async def _outcome(connection: Connection, holder: str, timeout: float) -> list[Json]:
    until = time.monotonic() + timeout
    while not (outcome := (await connection.call("getObject", {"objectId": holder})).get("elements")):
        if time.monotonic() > until:
            raise OutcomeUnknown(f"The expression was started, but has not finished after {timeout:g} s.")
        await asyncio.sleep(0.01)
    return list(outcome)


def _why_not_run(message: str) -> MarionetteError:
    """A browser's debug service gives the compiler's errors as values, followed by our code round the expression."""
    if not message.startswith(_BROWSER_COMPILE_ERROR):
        return MarionetteError(f"The VM could not run the expression: {quote(cut(message, 600))}")
    reason = message.removeprefix(_BROWSER_COMPILE_ERROR).splitlines()[0]
    if reason.startswith("Internal error"):
        crash = quote(cut(reason.partition(":#0")[0], 300))
        return MarionetteError(f"Dart's compiler for the web crashed: {crash}. Starting the app anew may help.")
    return BadInput(f"The expression does not compile: {quote(cut(reason, 600))}", "does_not_compile")


def _why_not(connection: Connection, error: RpcError) -> MarionetteError:
    if error.number != COMPILE_ERROR:
        return error
    if "compileExpression" not in connection.services:
        return Unsupported("This needs the compiler of `flutter run` or `flutter attach`; none is attached.")
    reasons = [line.partition("Error: ")[2] for line in error.details.splitlines() if "Error: " in line]
    reason = " ".join(dict.fromkeys(reasons)) or error.details
    return BadInput(f"The expression does not compile: {quote(cut(reason, 600))}", "does_not_compile")
