"""Finding, starting and letting go of apps."""

import re

from marionette_mcp.app import evidence, headless, tool_names
from marionette_mcp.app.app import App
from marionette_mcp.commands.acting import public
from marionette_mcp.commands.declaration import COMMANDS, Call, Reply, command
from marionette_mcp.commands.params import Param, timeout
from marionette_mcp.errors import BadInput, Unreachable
from marionette_mcp.flutter.project import require_root
from marionette_mcp.text import bare
from marionette_mcp.vmservice.client import VmClient
from marionette_mcp.vmservice.uris import address


@command(
    "Connect to a running Flutter app and list its screen. With no uri, finds the app. It needs no package.",
    Param("uri", "string", "A VM service URI, a DevTools link, a console line, or a running app's port or name."),
)
async def connect(call: Call) -> Reply:
    app = await call.session.connect(call.args.get("uri"), call.args.get("app"), call.progress)
    return await _greeting(call, app, f"Connected to {bare(app.link.project.name)} at {address(app.link.vm.uri)}")


@command("Disconnect. An app started by launch is stopped; any other keeps running.")
async def disconnect(call: Call) -> Reply:
    name = call.session.name_of(call.args.get("app"))
    app = call.session.apps[name]
    fate = "It has been stopped." if app.run else "It had exited." if app.link.vm.closed else "It keeps running."
    await call.session.disconnect(name)
    return Reply(f"Disconnected from {bare(app.link.project.name)}. {fate}")


@command(
    "Build and start the app, connect, and list its screen. With no device it runs headless.",
    Param("project", "string", "The project's folder. By default, the current project."),
    Param("device", "string", "A device id from `flutter devices`.", default=headless.DEVICE),
    Param("target", "string", "The entry point, if it is not lib/main.dart."),
    Param("flavor", "string", "The build flavor."),
    Param("defines", "object", "Values for --dart-define, by name."),
    timeout(600, "the build", 3600),
)
async def launch(call: Call) -> Reply:
    from marionette_mcp.flutter.runner import FlutterRun

    args = call.args
    project = require_root(call.session.folder / args.get("project", ""))
    options = [f"--device-id={args['device']}", *(["--start-paused"] if args["device"] == headless.DEVICE else [])]
    options += [f"--{name}={args[name]}" for name in ("target", "flavor") if name in args]
    for name, value in args.get("defines", {}).items():
        if not re.fullmatch(r"[\w.-]+", name) or isinstance(value, dict | list):
            raise BadInput("defines must map plain names to texts, numbers or booleans.")
        options.append(f"--dart-define={name}={str(value).lower() if isinstance(value, bool) else value}")
    if any("\0" in option for option in options):
        raise BadInput("An argument holds a NUL character.")
    await call.progress(f"Building {project.name} for {args['device']}")
    run = await FlutterRun.start(project, options, args["timeout"], call.progress)
    try:
        vm = await VmClient.open(run.uri)
        app = await call.session.adopt(vm, args.get("app"), call.progress, run)
    except BaseException as error:
        run.kill()
        if isinstance(error, Unreachable):
            raise Unreachable(f"{error} The end of its console:\n{run.complaints()}") from None
        raise
    return await _greeting(
        call, app, f"Launched {bare(app.link.project.name)} on {bare(args['device'])} at {address(vm.uri)}"
    )


async def _greeting(call: Call, app: App, did: str) -> Reply:
    reply = await app.request("settle")
    lines = [f"{did}{f' as {bare(name)}' if (name := call.args.get('app')) else ''}.", *filter(None, [app.limits])]
    await app.hear()
    await app.refresh_extensions()
    own = [offer for offer in tool_names.offers(call.session, COMMANDS) if call.session.apps[offer.app] is app]
    if own:
        names = [offer.tool or bare(offer.extension.name) for offer in own]
        more = f" and {len(names) - 12} more" if len(names) > 12 else ""
        lines.append(f"The app's own actions: {', '.join(names[:12])}{more}. See list_custom_extensions.")
    lines += [f"{bare(offer.extension.name)} {offer.remark}." for offer in own if offer.remark][:12]
    lines += [*app.listing.effect(reply), *await evidence.side_effects(app, reply, reply["now"] + 1)]
    return Reply("\n".join(lines), public(reply) | {"did": lines[0]})
