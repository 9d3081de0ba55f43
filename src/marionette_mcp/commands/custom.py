"""The actions that the app defines for itself."""

import json

from marionette_mcp.app import extensions, tool_names, variables
from marionette_mcp.app.app import App
from marionette_mcp.app.link import Interrupted
from marionette_mcp.app.secrets import is_secret_field
from marionette_mcp.commands.acting import around, record
from marionette_mcp.commands.declaration import COMMANDS, Call, Reply, command
from marionette_mcp.commands.params import Param, timeout
from marionette_mcp.errors import MarionetteError, OutcomeUnknown
from marionette_mcp.text import Json, bare, cut, one_line, quote
from marionette_mcp.vmservice.client import RpcError

LONGEST_RESULT = 20_000
_INVALID_PARAMS, _FIRST_APP_CODE = -32602, -32016


class AsText(dict[str, object]):
    """Arguments from a flow file or a shell, where a number and a flag are text too."""


@command("List the app's own actions and their arguments.", effect="reads")
async def list_custom_extensions(call: Call) -> Reply:
    app = call.app
    await app.ready()
    await app.refresh_extensions()
    lines, data = [], []
    for offer in tool_names.offers(call.session, COMMANDS):
        if call.session.apps[offer.app] is not app:
            continue
        extension = offer.extension
        remark = offer.remark or (f"is the tool {offer.tool}" if offer.tool else "takes any arguments")
        about = f": {quote(cut(extension.description, 500))}" if extension.description else "."
        lines.append(f"{bare(extension.name)} {remark}{about}")
        if extension.schema and not extension.flaw():
            required = extension.schema.get("required", [])
            for name, rules in extension.schema.get("properties", {}).items():
                lines.append(f"  {bare(name)}{' (required)' if name in required else ''}: {cut(quote(rules), 1000)}")
        data.append({"name": extension.name, "description": extension.description, "inputSchema": extension.schema})
    empty = "The app defines no actions. It can with registerMarionetteExtension."
    return Reply("\n".join(lines) or empty, {"extensions": data})


@command(
    "Run one of the app's own actions.",
    Param("extension", "string", "Its name, from list_custom_extensions.", required=True),
    Param("args", "object", "Its arguments."),
    timeout(30, "its answer"),
    effect="destroys",
    is_step=True,
)
async def call_custom_extension(call: Call) -> Reply:
    app = call.app
    await app.ready()
    extension = await extensions.find(app.link, call.args["extension"])
    given = call.args.get("args", {})
    args = extension.encode(extension.from_text(given) if isinstance(given, AsText) else given)
    secret = {name for name, value in args.items() if value and _is_secret(app, name, value)}
    for name in secret:
        app.secrets.add(args[name])
    name = bare(extension.name)

    async def work() -> str:
        try:
            result = await extensions.run(app.link, extension, args, call.args["timeout"])
        except Interrupted as cause:
            raise OutcomeUnknown(f"{name} was called, but {cause.clause}. It may have run, or may yet.") from None
        except RpcError as error:
            raise MarionetteError(f"{name} {_explain(app, error)}") from None
        saved = {
            key: variables.name_for(key, value, app.variables) if key in secret else variables.escape(value)
            for key, value in args.items()
        }
        record(call, {**call.given, "extension": extension.name, "args": saved})
        return f"{name} returned {one_line(cut(app.secrets.scrub(result), LONGEST_RESULT))}"

    return await around(call, work)


def _is_secret(app: App, name: str, value: str) -> bool:
    return value in app.secrets or is_secret_field(name)


def _explain(app: App, error: RpcError) -> str:
    details = app.secrets.scrub(error.details)
    if error.code == _INVALID_PARAMS:
        return f"refused its arguments: {quote(cut(details, 2000))}"
    try:
        thrown: Json = json.loads(details)
        place = app.link.project.blame(thrown["stack"])
        return f"threw {quote(cut(thrown['exception'], 2000))}{f' ({place})' if place else ''}"
    except (ValueError, KeyError, TypeError):
        return f"failed with code {error.code - _FIRST_APP_CODE}: {quote(cut(details, 2000))}"
