"""How every action is sent, recorded and reported."""

from collections.abc import Awaitable, Callable

from marionette_mcp.app import evidence, variables
from marionette_mcp.app.app import App, Refused
from marionette_mcp.commands.declaration import Call, Reply, command
from marionette_mcp.commands.params import TARGET, Param
from marionette_mcp.errors import MarionetteError
from marionette_mcp.text import Json, one_line

_PRIVATE = ("secrets", "lastRef", "lastPosted", "now", "started", "mark", "committed", "field", "secret", "heading")


def public(reply: Json) -> Json:
    return {key: value for key, value in reply.items() if key not in _PRIVATE}


def action(name: str, failure: str, description: str, *params: Param, rule: Callable[[Json], None]) -> None:
    """Declares a command that the app carries out in one round trip. A refusal begins with `failure`."""

    async def handler(call: Call) -> Reply:
        return await act(call, failure, call.args)

    command(description, *params, rule=rule, is_step=True, name=name)(handler)


async def act(call: Call, failure: str, args: Json) -> Reply:
    app = call.app
    await app.hear(errors=False)
    try:
        reply = await app.request(call.command.name, {**args, "acts": call.command.effect != "reads"})
    except Refused as refusal:
        caused = await evidence.side_effects(app, refusal.reply, refusal.reply["started"])
        raise MarionetteError("\n".join([f"{failure}: {refusal}", *caused])) from None
    _record(call, app, reply)
    return await report(app, one_line(reply["did"]), reply, reply["started"])


async def around(call: Call, work: Callable[[], Awaitable[str]]) -> Reply:
    """Reports on `work` that the server does itself, and that returns the reply's first lines."""
    app = call.app
    await app.hear()
    before = await app.request("mark")
    did = await work()
    try:
        reply = await app.request("settle", {"mark": before["mark"]})
    except MarionetteError as error:
        return Reply(f"{did}\nThe screen could not be read afterwards. {error}", {"did": did})
    return await report(app, did, reply, before["started"])


async def report(app: App, did: str, reply: Json, started: int) -> Reply:
    reply = await evidence.with_requests(app, reply, started)
    caused = await evidence.side_effects(app, reply, started)
    text = "\n".join([did, *app.listing.effect(reply), *caused])
    return Reply(text, public(reply) | {"did": did, "caused": caused})


def record(call: Call, args: Json) -> None:
    if call.recorded:
        call.app.memory.record(call.command.name, {name: value for name, value in args.items() if name != "app"})


def _record(call: Call, app: App, reply: Json) -> None:
    if "selector" in reply:
        replaced = {param.name for param in TARGET} | {"to", "to_coordinates", "focused_element"}
        args = reply["selector"] | {name: value for name, value in call.given.items() if name not in replaced}
    else:
        args = dict(call.given)
    args = variables.escape(args)
    typed = "input" if "input" in args else "key"
    # A password is one wherever it is typed again.
    if (reply.get("secret") or call.given.get("input") in app.secrets) and call.given[typed]:
        app.secrets.add(call.given[typed])
        label = " ".join(str(value) for value in reply.get("selector", {}).values() if isinstance(value, str))
        args[typed] = variables.name_for(label, call.given[typed], app.variables)
    if not app.memory.steps and reply.get("heading", {}).get("sizes"):
        app.memory.screen = reply["heading"]["sizes"][0]
    record(call, args)
