"""The command that turns the steps so far into a flow file."""

from marionette_mcp import files
from marionette_mcp.app import variables
from marionette_mcp.commands.declaration import Call, Reply, command
from marionette_mcp.commands.params import Param
from marionette_mcp.commands.paths import output_path
from marionette_mcp.errors import MarionetteError
from marionette_mcp.text import count


@command(
    "Save the successful actions and wait_for checks since connecting as a YAML flow, for `marionette replay`.",
    Param("path", "string", "A .yaml file inside the project.", required=True),
    Param("overwrite", "boolean", "Replace the file if it exists."),
)
async def save_flow(call: Call) -> Reply:
    from marionette_mcp.flows import format

    memory = call.app.memory
    path = output_path(call.session, call.args["path"], ".yaml", ".yml")
    if memory.overflowed:
        raise MarionetteError("Not saved: there have been more steps than a flow holds. Disconnect and connect again.")
    if not memory.steps:
        raise MarionetteError("Not saved: no action has succeeded since connecting.")
    if path.exists() and not call.args.get("overwrite"):
        raise MarionetteError(f"Not saved: {path} exists. Pass overwrite, or another path.")
    files.write(path, format.dump(memory.steps, memory.screen))
    lines = [f"Saved {count(len(memory.steps), 'step')} to {path}."]
    if needed := variables.names_in([step["args"] for step in memory.steps]):
        lines.append(f"Passwords were left out. To replay it, set {', '.join(needed)} in the environment.")
    if memory.steps[-1]["command"] != "wait_for":
        lines.append("It does not end in a wait_for, so nothing checks its outcome.")
    return Reply("\n".join(lines), {"path": str(path), "variables": needed})
