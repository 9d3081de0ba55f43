"""The keys that are held during a click or a key press."""

import re
from typing import Annotated

from marionette_mcp.errors import BadInput
from marionette_mcp.tools.params import About

_MODIFIERS = ("control", "shift", "alt", "meta")
_ALIASES = {"ctrl": "control", "cmd": "meta", "command": "meta", "option": "alt"}


def _held(modifiers: str) -> list[str]:
    held = [_ALIASES.get(word, word) for word in re.findall(r"[^\s,+]+", modifiers.lower())]
    if any(name not in _MODIFIERS for name in held):
        raise BadInput(f"modifiers must be some of {','.join(_MODIFIERS)}.")
    return list(dict.fromkeys(held))


Modifiers = Annotated[
    str | None, About(f"Keys held meanwhile, out of {','.join(_MODIFIERS)}.", parse=_held, is_plain=True)
]
