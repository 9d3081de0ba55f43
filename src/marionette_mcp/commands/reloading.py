"""New code in the running app."""

import os

from marionette_mcp.app import reloading, variables
from marionette_mcp.commands.acting import around, report
from marionette_mcp.commands.declaration import Call, Reply, command
from marionette_mcp.commands.params import Param
from marionette_mcp.commands.steps import Step, run_in_order
from marionette_mcp.errors import MarionetteError
from marionette_mcp.text import count


@command("Apply code changes, keeping the app's state. Reports compile errors and what changed.", is_step=True)
async def hot_reload(call: Call) -> Reply:
    async def work() -> str:
        isolate = call.app.link.isolate
        await reloading.reload(call.app, full=False)
        # On the web, older Flutters can only restart.
        return "Reloaded." if call.app.link.isolate == isolate else "Flutter restarted the app, so its state is lost."

    return await around(call, work)


@command(
    "Restart the app with the latest code, losing its state. restore replays the steps so far, side effects too.",
    Param("restore", "boolean", "Repeat the steps since the last restart, to get back to the current screen."),
    effect="destroys",
    is_step=True,
)
async def hot_restart(call: Call) -> Reply:
    app = call.app
    restore = call.args.get("restore")
    if restore and app.memory.overflowed:
        raise MarionetteError("Not restarted: there have been too many steps to restore. Restart without restore.")
    earlier = app.memory.since_restart() if restore else []
    values = {**os.environ, **app.variables}
    steps = [Step.stored(step["command"], variables.expand(step["args"], values)) for step in earlier]
    recording = list(app.memory.steps)
    await app.hear()
    # It needs no answer from the app, so it also mends one that is stuck or paused.
    newest = await app.journal.since(0)
    await reloading.reload(app, full=True)
    started = newest[-1].time + 1 if newest else 0
    reply = await report(app, "Restarted.", await app.request("settle"), started)
    await app.caught_up()
    if not steps:
        return reply
    try:
        restored = await run_in_order(call, steps, recorded=False)
    except MarionetteError as error:
        raise MarionetteError(f"Restarted, but not restored. {error}") from None
    app.memory.steps = recording  # They lead here again.
    lines = [f"Restarted, and repeated {count(len(steps), 'step')}.", *reply.data["caused"], restored.text]
    return Reply("\n".join(lines), restored.data)
