"""Typing and keys."""

from typing import Annotated, Unpack

from marionette_mcp.app.actor import Actor
from marionette_mcp.app.family import Family
from marionette_mcp.errors import BadInput
from marionette_mcp.results import ActionResult
from marionette_mcp.text import Json
from marionette_mcp.tools.declaration import InFlow, tool
from marionette_mcp.tools.modifiers import Modifiers
from marionette_mcp.tools.params import LONGEST_TEXT, About
from marionette_mcp.tools.targets import Target, Timeout, has_target


def _typing_rule(args: Json) -> None:
    if has_target(args) == bool(args.get("focused_element")):
        raise BadInput("Either name a field (ref, key, identifier, text, type, coordinates) or pass focused_element.")


class Keyboard(Family):
    family = "Acting"
    _actor: Actor

    @tool(rule=_typing_rule, failure="Not typed", step=InFlow())
    async def enter_text(
        self,
        input: Annotated[
            str,
            About(
                "The text to type. Empty text clears the field.", most=LONGEST_TEXT, may_be_empty=True, is_typed=True
            ),
        ],
        *,
        focused_element: Annotated[
            bool, About("Type into the field that has the focus.", is_plain=True, flags=("--focused",), aims=True)
        ] = False,
        append: Annotated[bool, About("Keep the field's text, and type after it.", is_plain=True)] = False,
        submit: Annotated[bool, About("Then press the keyboard's action key.")] = False,
        timeout: Timeout = 5,
        **target: Unpack[Target],
    ) -> ActionResult:
        """Type input into a field, replacing its text. Reports the value that results."""
        typing = {"input": input, "append": append, "submit": submit}
        return await self._actor.act("enter_text", {**target, **typing, "timeout": timeout})

    @tool(failure="Not pressed", step=InFlow(shorthand="key"))
    async def press_key(
        self,
        key: Annotated[str, About("A key's name, or one character.", is_plain=True, most=100, is_typed=True)],
        *,
        modifiers: Modifiers = None,
    ) -> ActionResult:
        """Press a key: enter, tab, escape, backspace, delete, space, arrowUp, home, pageDown, a character…"""
        return await self._actor.act("press_key", {"key": key, "modifiers": modifiers})

    @tool(failure="Not gone back", step=InFlow())
    async def press_back_button(self) -> ActionResult:
        """Press the system back button. Never closes the app."""
        return await self._actor.act("press_back_button", {})
