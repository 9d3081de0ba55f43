"""From the screen to the code: where a widget comes from, what the app asked the network, what its state holds."""

from marionette_mcp.app import evaluation
from marionette_mcp.commands.acting import around, public
from marionette_mcp.commands.declaration import Call, Reply, command
from marionette_mcp.commands.params import NAMES, NARROWING, TARGET, Param, has_target, require_target
from marionette_mcp.commands.reading import look
from marionette_mcp.errors import BadInput, MarionetteError
from marionette_mcp.text import Json, one_line, quote
from marionette_mcp.vmservice.objects import text_of

LONGEST_RESULT = 8000


@command(
    "Show where the app's code creates a target, its ancestors, size and semantics, and why it cannot be tapped.",
    *TARGET,
    effect="reads",
    rule=require_target,
)
async def inspect(call: Call) -> Reply:
    app = call.app
    reply = await look(app, "inspect", call.args | {"timeout": 1}, "Not inspected")
    widgets = [f"{kind} {app.link.project.shorten(source)}" for kind, source in reply.get("widgets", [])]
    lines = [app.listing.line(reply["line"])]
    lines.append(f"Created as {widgets[0]}" if widgets else "This build does not record where widgets are created.")
    lines += [f"  in {widget}" for widget in widgets[1:]]
    if "furtherWidgets" in reply:
        lines.append(f"  … and {reply['furtherWidgets']} more")
    lines.append("At {},{}, size {}×{}; {}".format(*reply["bounds"], reply["constraints"]))
    lines.append(f"Semantics: {', '.join(reply.get('semantics', [])) or 'none'}")
    lines.append(f"Cannot be tapped: {app.shorten(reply['obstacle'])}." if "obstacle" in reply else "Can be tapped.")
    return Reply("\n".join(map(one_line, lines)), public(reply) | {"widgets": widgets})


@command(
    "List the app's HTTP requests since connecting. With id, show one's headers and body.",
    Param("id", "string", "A request's id from the list."),
    Param("query", "string", "List only requests whose line holds this text."),
    effect="reads",
)
async def get_network(call: Call) -> Reply:
    await call.app.ready()
    await call.app.learn_secrets()
    network = call.app.network
    if not network.is_available:
        raise MarionetteError(
            "This app's requests cannot be seen: only those made with dart:io can, so none on the web."
        )
    if "id" in call.args:
        return Reply(await network.details(call.args["id"]))
    lines = [network.describe(request) for request in await network.since(0)]
    lines = [line for line in lines if call.args.get("query", "").lower() in line.lower()]
    head = [f"… {len(lines) - 50} older requests left out. Narrow them with query."] if len(lines) > 50 else []
    return Reply("\n".join(head + lines[-50:]) or "No such requests since connecting.", {"requests": lines})


def _evaluate_rule(args: Json) -> None:
    if "library" in args and has_target(args):
        raise BadInput("Pass either a target or a library.")


@command(
    "Run a Dart expression in main's library, in another, or on the State round a target.",
    Param("expression", "string", "One Dart expression. A future is awaited.", required=True),
    Param("library", "string", "Where names are looked up, such as lib/shop.dart."),
    *NAMES,
    *NARROWING,
    effect="destroys",
    rule=_evaluate_rule,
)
async def evaluate(call: Call) -> Reply:
    app = call.app
    if not call.session.settings.evaluate:
        raise MarionetteError("evaluate is turned off with --no-evaluate.")

    async def work() -> str:
        if has_target(call.args):
            state = await look(app, "state", call.args, "Not evaluated")
            target, place = state["object"], f"On {state['type']}: "
        else:
            target, place = await evaluation.library_id(app, call.args.get("library")), ""
        result = await evaluation.evaluate(app, target, call.args["expression"])
        value = app.secrets.scrub(await text_of(app.link.vm, app.link.isolate or "", result, LONGEST_RESULT))
        kind = result.get("class", {}).get("name", "") if result["kind"] != "String" else "String"
        is_plain = result["kind"] in ("Null", "Bool", "Int", "Double")
        return one_line(f"{place}{value if is_plain else f'{kind} {quote(value)}'}")

    reply = await around(call, work)
    reply.text = reply.text.replace("\nNothing in the listing changed.", "")
    return reply
