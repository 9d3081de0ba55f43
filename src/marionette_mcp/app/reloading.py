"""Hot reload and hot restart, and the truth about whether they worked."""

import asyncio
import contextlib
import time

from marionette_mcp.app.app import App
from marionette_mcp.errors import MarionetteError, OutcomeUnknown
from marionette_mcp.flutter import diagnostics, sdk
from marionette_mcp.text import cut, quote
from marionette_mcp.vmservice.client import SERVICE_DISAPPEARED, NoAnswer, RpcError

TIMEOUT = 120.0


async def reload(app: App, *, full: bool) -> None:
    """Returns when the app runs the new code. Raises with the compiler's messages if it does not."""
    name = "Hot restart" if full else "Hot reload"
    old = app.link.isolate
    async with app.reloading:
        if app.run:
            reason = await app.run.restart(full=full, timeout=TIMEOUT)
            errors = app.run.compile_errors() if reason else []
        else:
            reason = await _through_service(app, full)
            if reason is None and app.link.is_web:
                await _doubt_the_web(app)
            errors = await _analyze(app) if reason is not None else []
        if reason and reason.startswith("Reloaded"):
            raise MarionetteError("The new code was loaded, but rebuilding the app failed. See get_logs.")
        if errors:
            raise MarionetteError(
                "\n".join([f"{name} failed: the code does not compile. The app runs as before.", *errors])
            )
        if reason is not None:
            advice = "Its console has the details." if full else "The change probably needs hot_restart."
            why = (
                f"was rejected: {quote(cut(reason, 600))}"
                if reason
                else "was rejected, though the analyzer finds no error"
            )
            raise MarionetteError(f"{name} {why}. The app runs as before. {advice}")
        until = time.monotonic() + 5
        while full and app.link.isolate == old:
            if time.monotonic() > until:
                raise OutcomeUnknown("`flutter run` reported a restart, but the app's isolate is the same as before.")
            await asyncio.sleep(0.01)


async def _through_service(app: App, full: bool) -> str | None:
    """Returns None on success. The tool keeps its reasons to its own console, so a failure gives an empty one."""
    service = app.link.services.get("hotRestart" if full else "reloadSources")
    if service is None:
        raise MarionetteError(
            "Nothing can recompile this app: no `flutter run` or `flutter attach` is connected to it."
        )
    if service.get("alias") == "DWDS":
        raise MarionetteError(
            "On the web, only an app started with launch can be restarted with new code. Use hot_reload."
        )
    try:
        await app.link.vm.call(service["method"], {} if full else {"isolateId": app.link.isolate or "none"}, TIMEOUT)
    except NoAnswer:
        raise OutcomeUnknown(f"`flutter run` has not answered for {TIMEOUT:g} s, and may still finish.") from None
    except RpcError as error:
        if error.code == SERVICE_DISAPPEARED:
            raise OutcomeUnknown("`flutter run` ended before it had answered.") from None
        return ""
    return None


async def _doubt_the_web(app: App) -> None:
    """There, the service reports success whatever the compiler said."""
    try:
        errors = await _analyze(app)
    except MarionetteError:
        errors = ["The analyzer cannot be run here."]
    if errors:
        doubt = "The reload may have failed: on the web, only the console of `flutter run` says."
        raise OutcomeUnknown("\n".join([doubt, *errors]))


async def _analyze(app: App) -> list[str]:
    project = app.link.project
    if project.root:
        with contextlib.suppress(MarionetteError):
            for found in sdk.candidates(project.root, project.flutter):
                return await diagnostics.from_analyzer(found, project.root)
    raise MarionetteError(
        "It failed, and the analyzer cannot be run here to say why. See the console of `flutter run`."
    )
