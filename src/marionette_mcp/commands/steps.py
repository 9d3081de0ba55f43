"""Several commands in one call."""

import contextlib
from dataclasses import dataclass
from typing import Any

from marionette_mcp.commands.custom import AsText
from marionette_mcp.commands.declaration import COMMANDS, Call, Command, Reply, command, suggest
from marionette_mcp.commands.params import Param
from marionette_mcp.errors import BadInput, MarionetteError, OutcomeUnknown
from marionette_mcp.text import Json

MOST_STEPS = 100
MOST_IMAGES = 4
_NOT_STEPS = ("run_steps", "connect", "disconnect", "launch", "evaluate")


@dataclass(frozen=True)
class Step:
    command: Command
    args: Json

    @classmethod
    def stored(cls, name: str, args: Json) -> "Step":
        """A step from a recording or a flow file."""
        return cls(
            COMMANDS[name], args | ({"args": AsText(args["args"])} if isinstance(args.get("args"), dict) else {})
        )


def _parse(number: int, item: Any) -> Step:
    """Takes `{tool, args}`, the arguments beside `tool`, and a flow file's `{tap: {…}}`."""
    if isinstance(item, dict) and "tool" in item:
        name, rest = item["tool"], {key: value for key, value in item.items() if key != "tool"}
        args = rest["args"] if set(rest) == {"args"} else rest
    elif isinstance(item, dict) and len(item) == 1:
        ((name, args),) = item.items()
    else:
        name, args = None, None
    if not isinstance(name, str) or not isinstance(args, dict | None):
        raise BadInput(f'Step {number} must be like {{"tool": "tap", "args": {{"text": "Save"}}}}. No step was run.')
    if name in _NOT_STEPS:
        raise BadInput(f"Step {number}: {name} must be called by itself. No step was run.")
    if name not in COMMANDS:
        raise BadInput(f"Step {number}: there is no tool {suggest(name, COMMANDS)} No step was run.")
    try:
        return Step(COMMANDS[name], COMMANDS[name].check(args or {}))
    except BadInput as error:
        raise BadInput(f"Step {number}: {error} No step was run.") from None


@command(
    "Run several tools in order, stopping at the first failure.",
    Param("steps", "steps", 'Each like {"tool": "tap", "args": {"text": "Save"}}.', required=True, most=MOST_STEPS),
    effect="destroys",
)
async def run_steps(call: Call) -> Reply:
    return await run_in_order(call, [_parse(*pair) for pair in enumerate(call.args["steps"], 1)], recorded=True)


async def run_in_order(call: Call, steps: list[Step], *, recorded: bool) -> Reply:
    """The screens in between are left out; the last is listed once."""
    lines: list[str] = []
    images: list[bytes] = []
    which: Json = {}
    for number, step in enumerate(steps, 1):
        which = {"app": step.args.get("app") or call.args.get("app")}
        await call.progress(f"Step {number} of {len(steps)}: {step.command.name}")
        try:
            reply = await step.command.run(call.session, step.args | which, call.progress, recorded=recorded)
        except MarionetteError as error:
            rest = " The rest were not run." if number < len(steps) else ""
            head = f"Stopped at step {number} of {len(steps)}, {step.command.name}.{rest}"
            kind = OutcomeUnknown if isinstance(error, OutcomeUnknown) else MarionetteError
            raise kind("\n".join([head, *lines, f"{number}. {error}", *await _screen(call, which)])) from None
        told = [reply.data["did"], *reply.data.get("caused", [])] if "did" in reply.data else [reply.text]
        if reply.data.get("unchanged"):
            told[0] += " Nothing in the listing changed."
        lines += [f"{number}. {told[0]}", *told[1:]]
        images += reply.images
    if len(images) > MOST_IMAGES:
        lines.append(f"Only the last {MOST_IMAGES} of {len(images)} images follow.")
    just_listed = steps[-1].command.name == "get_interactive_elements"
    text = "\n".join([*lines, *([] if just_listed else await _screen(call, which))])
    return Reply(text, {"steps": lines}, images[-MOST_IMAGES:])


async def _screen(call: Call, which: Json) -> list[str]:
    with contextlib.suppress(MarionetteError):
        return [(await COMMANDS["get_interactive_elements"].run(call.session, which)).text]
    return []
