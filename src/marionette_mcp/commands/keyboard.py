"""Typing and keys."""

import re

from marionette_mcp.commands.acting import act, action
from marionette_mcp.commands.declaration import Call, Reply, command
from marionette_mcp.commands.params import LONGEST_TEXT, TARGET, Param, has_target, timeout
from marionette_mcp.errors import BadInput
from marionette_mcp.text import Json

_MODIFIERS = ("control", "shift", "alt", "meta")
_ALIASES = {"ctrl": "control", "cmd": "meta", "command": "meta", "option": "alt"}


def _typing_rule(args: Json) -> None:
    if has_target(args) == bool(args.get("focused_element")):
        raise BadInput("Either name a field (ref, key, identifier, text, type, coordinates) or pass focused_element.")


action(
    "enter_text",
    "Not typed",
    "Type input into a field, replacing its text. Reports the value that results.",
    Param("input", "string", "The text to type. Empty text clears the field.", required=True, most=LONGEST_TEXT),
    *TARGET,
    Param("focused_element", "boolean", "Type into the field that has the focus.", flags=("--focused",)),
    Param("append", "boolean", "Keep the field's text, and type after it."),
    Param("submit", "boolean", "Then press the keyboard's action key."),
    timeout(5),
    rule=_typing_rule,
)


def modifiers_of(args: Json) -> list[str]:
    words = re.findall(r"[^\s,+]+", args.get("modifiers", "").lower())
    held = [_ALIASES.get(word, word) for word in words]
    if any(name not in _MODIFIERS for name in held):
        raise BadInput(f"modifiers must be some of {','.join(_MODIFIERS)}.")
    return list(dict.fromkeys(held))


def _key_rule(args: Json) -> None:
    modifiers_of(args)


@command(
    "Press a key: enter, tab, escape, backspace, delete, space, arrowUp, home, pageDown, a character…",
    Param("key", "string", "A key's name, or one character.", required=True, most=100),
    Param("modifiers", "string", "Keys held meanwhile, with commas between.", hint=",".join(_MODIFIERS)),
    rule=_key_rule,
    is_step=True,
)
async def press_key(call: Call) -> Reply:
    return await act(call, "Not pressed", {"key": call.args["key"], "modifiers": modifiers_of(call.args)})
