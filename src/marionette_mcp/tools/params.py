"""A tool's parameters, read from its method's annotations: their schemas, and the one place where they are checked."""

import contextlib
import json
import os
import re
import types
from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Any, Literal, TypedDict, Union, get_args, get_origin

import msgspec
from msgspec import Struct

from marionette_mcp.errors import BadInput
from marionette_mcp.text import Json

LONGEST_TEXT = 1_000_000
LONGEST_NAME = 20_000
FARTHEST = 100_000
DEEPEST = 20

_Axis = Annotated[float, msgspec.Meta(ge=-FARTHEST, le=FARTHEST)]


class Point(TypedDict):
    x: _Axis
    y: _Axis


class AsText(dict[str, Any]):
    """An object from a flow file or a shell, where a number and a flag are text too."""


class About(Struct, frozen=True):
    """The metadata of a parameter's `Annotated` type."""

    help: str
    # Bounds of a number, or of the length of a text or a list.
    least: float = -FARTHEST
    most: float | None = None
    # Its name says it all, or the server's instructions do, so the tool's schema does not.
    is_plain: bool = False
    # Further names on the command line, and its default there.
    flags: tuple[str, ...] = ()
    in_shell: str | None = None
    # Turns any spelling of a value into the one that the app takes. Raises `BadInput`.
    parse: Callable[[Any], Any] | None = None
    # Empty text is a value, and not the way in which some models leave a parameter out.
    may_be_empty: bool = False
    # It goes through the keyboard, and so may be a password.
    is_typed: bool = False
    # It names a target, so a saved flow has a durable selector in its place; and it may be a ref.
    aims: bool = False
    takes_ref: bool = False
    # It is a file to read, which a flow names from its own folder.
    is_path: bool = False


_KINDS: dict[object, str] = {
    str: "string",
    int: "integer",
    float: "number",
    bool: "boolean",
    Point: "point",
    Json: "object",
    object: "any",
    list[str]: "strings",
    list[Json]: "steps",
}
_OBJECT = {"type": "object"}
_SCHEMAS: dict[str, Json] = {
    "any": {},
    "point": {**_OBJECT, "properties": {"x": {"type": "number"}, "y": {"type": "number"}}},
    "strings": {"type": "array", "items": {"type": "string"}},
    "steps": {"type": "array", "items": {**_OBJECT, "properties": {"tool": {"type": "string"}, "args": _OBJECT}}},
}
_FLAGS = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}


class Param(Struct, frozen=True):
    name: str
    # The first of a union is what schemas and flags show. The others are for Python and for flows.
    types: tuple[Any, ...]
    about: About
    required: bool = False
    default: Any = None

    @classmethod
    def of(cls, name: str, annotation: Any, *, required: bool = False, default: Any = None) -> "Param":
        if get_origin(annotation) is Union:  # `Alias | None`
            annotation = get_args(annotation)[0]
        union, about = get_args(annotation)
        members = get_args(union) if get_origin(union) in (Union, types.UnionType) else (union,)
        return cls(name, tuple(member for member in members if member is not type(None)), about, required, default)

    @property
    def choices(self) -> tuple[str, ...]:
        return get_args(self.types[0]) if get_origin(self.types[0]) is Literal else ()

    @property
    def kind(self) -> str:
        return "string" if self.choices else _KINDS[self.types[0]]

    @property
    def description(self) -> str:
        return self.about.help if self.default is None else f"{self.about.help} By default, {self.default}."

    def schema(self) -> Json:
        extras = {"enum": list(self.choices), "description": None if self.about.is_plain else self.description}
        return _SCHEMAS.get(self.kind, {"type": self.kind}) | {key: value for key, value in extras.items() if value}

    def check(self, value: Any) -> Any:
        """The value in its own type. Raises `BadInput`."""
        if isinstance(value, dict | list) and _size(value, self.name) > LONGEST_TEXT:
            raise BadInput(f"{self.name} is over the limit of {LONGEST_TEXT:,} characters.")
        if self.kind == "any":
            return _as_json(value, self.name)
        if not (isinstance(value, dict) and Json in self.types[1:]):
            value = self._as_meant(value)
            try:
                msgspec.convert(value, self._constrained())
            except msgspec.ValidationError as error:
                raise BadInput(self._expected(value, str(error))) from None
        if self.about.parse:
            self.about.parse(value)
        return value

    def _as_meant(self, value: Any) -> Any:
        """Models, shells and files give text for a number or a flag, and a number for text."""
        if self.kind in ("integer", "number"):
            return _number(value)
        if self.kind == "boolean":
            return _FLAGS.get(str(value).strip().lower())
        if self.kind == "point":
            value = dict(zip("xy", value, strict=True)) if isinstance(value, tuple) and len(value) == 2 else value
            is_point = isinstance(value, dict) and set(value) == {"x", "y"}
            return {axis: _number(value[axis]) for axis in "xy"} if is_point else None
        if self.kind == "string" and (type(value) is int or isinstance(value, str | os.PathLike)):
            return re.sub("[- ]", "_", str(value).strip().lower()) if self.choices else str(value)
        if self.kind == "strings" and Path in self.types:
            paths = value if isinstance(value, list | tuple) else [value]
            return [str(path) if isinstance(path, os.PathLike) else path for path in paths]
        return list(value) if isinstance(value, tuple) else value

    @property
    def _most(self) -> float:
        usual = {"string": LONGEST_NAME, "strings": 100, "steps": 100}.get(self.kind, FARTHEST)
        return usual if self.about.most is None else self.about.most

    def _constrained(self) -> Any:
        wanted, least, most = self.types[0], self.about.least, int(self._most)
        if self.kind in ("integer", "number"):
            return Annotated[wanted, msgspec.Meta(ge=least, le=self._most)]
        if self.kind in ("strings", "steps"):
            items = wanted if self.kind == "strings" else list  # A step is checked by itself.
            return Annotated[items, msgspec.Meta(min_length=1, max_length=most)]
        return Annotated[str, msgspec.Meta(max_length=most)] if wanted is str else wanted

    def _expected(self, value: Any, problem: str) -> str:
        name, kind, most = self.name, self.kind, self._most
        if axis := re.search(r"`\$\.([xy])`", problem):
            name, kind = f"{name}.{axis[1]}", "number"
        if self.choices:
            return f"{name} must be one of {', '.join(self.choices)}."
        if kind in ("integer", "number"):
            return f"{name} must be a {'whole ' * (kind == 'integer')}number from {self.about.least:g} to {most:g}."
        if "length" in problem:
            limit = f"is over the limit of {most:,} characters"
            return f"{name} {limit if isinstance(value, str) else f'must have from 1 to {most:g} items'}."
        wanted = {"string": "text", "boolean": "true or false", "object": "an object", "strings": "a list of texts"}
        if kind == "point":
            return f"{name} must have x and y, and nothing else."
        return f"{name} must be {wanted.get(kind, 'a list')}."


def _as_json(value: Any, name: str) -> Any:
    try:
        text = json.dumps(value, allow_nan=False)
    except (TypeError, ValueError):
        raise BadInput(f"{name} must be a value that JSON can hold.") from None
    if isinstance(value, str) and len(value) > LONGEST_TEXT:
        raise BadInput(f"{name} is over the limit of {LONGEST_TEXT:,} characters.")
    return json.loads(text)


def _number(value: Any) -> Any:
    if not isinstance(value, bool):
        with contextlib.suppress(ValueError, OverflowError, TypeError):
            return int(number) if (number := float(value)).is_integer() else number
    return None


def _size(value: Any, name: str, depth: int = 0) -> int:
    if depth > DEEPEST:
        raise BadInput(f"{name} is nested more than {DEEPEST} deep.")
    items = [*value, *value.values()] if isinstance(value, dict) else value if isinstance(value, list) else None
    return len(str(value)) + 1 if items is None else 1 + sum(_size(item, name, depth + 1) for item in items)
