"""The parameters that name a target, which many tools share."""

from typing import Annotated, TypedDict

from marionette_mcp.errors import BadInput
from marionette_mcp.text import Json, suggest
from marionette_mcp.tools.params import About, Param, Point

_NAMES = ("ref", "key", "identifier", "text", "type")


def _nested(within: str | Json) -> str | Json:
    if isinstance(within, str):
        return within
    if unknown := [name for name in within if name not in Named.__annotations__]:
        raise BadInput(f"within has no part {suggest(unknown[0], Named.__annotations__)}")
    checked = {name: TARGET[name].check(value) for name, value in within.items()}
    require_name(checked)
    return checked | ({"within": _nested(checked["within"])} if "within" in checked else {})


Within = Annotated[
    str | Json,
    About(
        "Look only in this container, row or card: its ref, key, identifier, text or type.",
        parse=_nested,
        aims=True,
        is_plain=True,
        takes_ref=True,
    ),
]
Timeout = Annotated[float, About("Seconds to wait.", is_plain=True, least=0, most=300)]
AppName = Annotated[str, About("Which app, when several are connected under names.", most=60, is_plain=True)]
APP = Param.of("app", AppName)


class Named(TypedDict, total=False):
    ref: Annotated[str, About("A ref from a listing, such as e7.", aims=True, is_plain=True, takes_ref=True)]
    key: Annotated[str, About("The value of a ValueKey.", aims=True, is_plain=True)]
    identifier: Annotated[str, About("A Semantics identifier.", aims=True, is_plain=True)]
    text: Annotated[
        str, About("A caption, label, hint, tooltip or link, whole. A * stands for any text.", aims=True, is_plain=True)
    ]
    type: Annotated[str, About("A widget type.", aims=True, is_plain=True)]
    within: Within
    index: Annotated[
        int, About("Which of several matches, from 0, in reading order.", least=0, aims=True, is_plain=True)
    ]


class Target(Named, total=False):
    coordinates: Annotated[Point | tuple[float, float], About("A point in logical pixels.", aims=True, is_plain=True)]


TARGET = {name: Param.of(name, annotation) for name, annotation in Target.__annotations__.items()}


def has_target(args: Json) -> bool:
    return any(name in args for name in (*_NAMES, "coordinates"))


def require_target(args: Json) -> None:
    if not has_target(args):
        raise BadInput("Name a target: ref, key, identifier, text, type or coordinates.")


def require_name(args: Json) -> None:
    if not any(name in args for name in _NAMES):
        raise BadInput("Name a target: ref, key, identifier, text or type.")
