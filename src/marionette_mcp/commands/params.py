"""Parameters: their schema, and the one place where their values are checked."""

import contextlib
import math
from dataclasses import dataclass
from typing import Any, Literal

from marionette_mcp.errors import BadInput
from marionette_mcp.text import Json

Kind = Literal["string", "integer", "number", "boolean", "point", "object", "strings", "steps"]

LONGEST_TEXT = 1_000_000
LONGEST_NAME = 20_000
LONGEST_GESTURE_MS = 60_000
FARTHEST = 100_000
DEEPEST = 20

_OBJECT = {"type": "object"}
_SCHEMAS: dict[str, Json] = {
    "point": {**_OBJECT, "properties": {"x": {"type": "number"}, "y": {"type": "number"}}},
    "strings": {"type": "array", "items": {"type": "string"}},
    "steps": {"type": "array", "items": {**_OBJECT, "properties": {"tool": {"type": "string"}, "args": _OBJECT}}},
}
_WORDS = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}


@dataclass(frozen=True)
class Param:
    name: str
    kind: Kind
    help: str
    required: bool = False
    default: Any = None
    choices: tuple[str, ...] = ()
    # Bounds of a number, or of the length of a text or a list.
    least: float = -FARTHEST
    most: float | None = None
    # Said in the tool's schema too. Most parameters are plain from their names, or explained in the instructions.
    hint: str | None = None
    # Further names on the command line.
    flags: tuple[str, ...] = ()

    def schema(self) -> Json:
        extras = {"enum": list(self.choices), "description": self.hint}
        return _SCHEMAS.get(self.kind, {"type": self.kind}) | {key: value for key, value in extras.items() if value}

    def check(self, value: Any) -> Any:
        """The value in its own type. Text is taken for a number or a flag, as models and files give it so."""
        if self.kind in ("integer", "number"):
            return self._number(value, self.name)
        if self.kind == "boolean":
            if isinstance(flag := _WORDS.get(str(value).strip().lower()), bool):
                return flag
            raise BadInput(f"{self.name} must be true or false.")
        if self.kind == "string":
            return self._text(value)
        if self.kind == "point":
            if not isinstance(value, dict) or set(value) != {"x", "y"}:
                raise BadInput(f"{self.name} must have x and y, and nothing else.")
            return {axis: self._number(value[axis], f"{self.name}.{axis}") for axis in "xy"}
        if not isinstance(value, dict if self.kind == "object" else list):
            raise BadInput(f"{self.name} must be {'an object' if self.kind == 'object' else 'a list'}.")
        if self.kind != "object" and not 0 < len(value) <= (self.most or 100):
            raise BadInput(f"{self.name} must have from 1 to {self.most or 100:g} items.")
        if self.kind == "strings" and not all(isinstance(item, str) for item in value):
            raise BadInput(f"{self.name} must be a list of texts.")
        if _size(value, self.name) > LONGEST_TEXT:
            raise BadInput(f"{self.name} is over the limit of {LONGEST_TEXT:,} characters.")
        return value

    def _number(self, value: Any, name: str) -> float:
        number = math.nan
        if isinstance(value, int | float | str) and not isinstance(value, bool):
            with contextlib.suppress(ValueError, OverflowError):
                number = float(value)
        most = FARTHEST if self.most is None else self.most
        if not self.least <= number <= most or (self.kind == "integer" and not number.is_integer()):
            whole = "whole " if self.kind == "integer" else ""
            raise BadInput(f"{name} must be a {whole}number from {self.least:g} to {most:g}.")
        return int(number) if number.is_integer() else number

    def _text(self, value: Any) -> str:
        if not isinstance(value, str | int) or isinstance(value, bool):
            raise BadInput(f"{self.name} must be text.")
        text, most = str(value), int(self.most or LONGEST_NAME)
        if len(text) > most:
            raise BadInput(f"{self.name} is over the limit of {most:,} characters.")
        if self.choices and (text := text.strip().lower()) not in self.choices:
            raise BadInput(f"{self.name} must be one of {', '.join(self.choices)}.")
        return text


def _size(value: Any, name: str, depth: int = 0) -> int:
    if depth > DEEPEST:
        raise BadInput(f"{name} is nested more than {DEEPEST} deep.")
    items = [*value, *value.values()] if isinstance(value, dict) else value if isinstance(value, list) else None
    return len(str(value)) + 1 if items is None else 1 + sum(_size(item, name, depth + 1) for item in items)


def duration(name: str, help: str, default: int | None, least: int = 0) -> Param:
    return Param(name, "integer", f"{help}, in ms.", default=default, least=least, most=LONGEST_GESTURE_MS, hint="ms")


def timeout(default: float, what: str = "the target", most: float = 300) -> Param:
    return Param("timeout", "number", f"Seconds to wait for {what}.", default=default, least=0, most=most)


APP = Param("app", "string", "Which app, when several are connected under names.", most=60)
NAMES = (
    Param("ref", "string", "A ref from a listing, such as e7."),
    Param("key", "string", "The value of a ValueKey."),
    Param("identifier", "string", "A Semantics identifier."),
    Param("text", "string", "A caption, label, hint, tooltip or link, whole. A * stands for any text."),
    Param("type", "string", "A widget type."),
)
POINT = Param("coordinates", "point", "A point in logical pixels.")
WITHIN = Param("within", "string", "Look only in this container, row or card: its ref, key, identifier, text or type.")
NARROWING = (WITHIN, Param("index", "integer", "Which of several matches, from 0, in reading order.", least=0))
TARGET = (*NAMES, POINT, *NARROWING)


def has_target(args: Json) -> bool:
    return any(param.name in args for param in (*NAMES, POINT))


def require_target(args: Json) -> None:
    if not has_target(args):
        raise BadInput("Name a target: ref, key, identifier, text, type or coordinates.")


def require_name(args: Json) -> None:
    if not any(param.name in args for param in NAMES):
        raise BadInput("Name a target: ref, key, identifier, text or type.")
