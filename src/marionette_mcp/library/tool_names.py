"""Which of the apps' own actions become tools, and under what names."""

import re
import zlib
from collections.abc import Collection, Iterable, Mapping

from marionette_mcp.protocol.extensions import RESERVED, Extension
from marionette_mcp.results import Action

# Clients allow about 60 characters, their own prefix and the server's name included, and 128 tools in all.
LONGEST_NAME = 44
MOST_TOOLS = 64


def offers(apps: Mapping[str, Iterable[Extension]], built_in: Collection[str]) -> dict[str, tuple[Action, ...]]:
    taken = set(built_in)

    def offer(app: str, extension: Extension) -> Action:
        tool, remark = _name(extension, app, taken, len(taken) - len(built_in))
        taken.update([tool] if tool else [])
        return Action(
            name=extension.name,
            description=extension.description,
            schema=extension.schema,
            is_checked=extension.schema is not None and not extension.flaw(),
            tool=tool,
            remark=remark,
        )

    return {app: tuple(offer(app, extension) for extension in extensions) for app, extensions in apps.items()}


def _name(extension: Extension, app: str, taken: set[str], so_far: int) -> tuple[str | None, str | None]:
    if extension.schema is None:
        return None, None
    properties = {} if extension.flaw() else extension.schema.get("properties", {})
    odd = [name for name in properties if not re.fullmatch(r"[\w.-]{1,64}", name, re.ASCII)]
    obstacle = extension.flaw() or (
        f"the VM service reserves its parameter {RESERVED}"
        if RESERVED in properties and not extension.is_ours
        else "strict clients refuse the name of one of its parameters"
        if odd
        else f"there are {MOST_TOOLS} such tools already"
        if so_far >= MOST_TOOLS
        else None
    )
    if obstacle:
        return None, f"is no tool of its own, because {obstacle}; use call_custom_extension"
    plain = _snake(extension.name)
    if plain and len(plain) <= LONGEST_NAME and plain not in taken:
        return plain, None
    suffix = f"{zlib.crc32(f'{app}/{extension.name}'.encode()):08x}"[:6]
    choices = [f"{_snake(app) or 'app'}_{plain}", f"{plain[: LONGEST_NAME - 7]}_{suffix}".lstrip("_")]
    tool = next((name for name in choices if plain and len(name) <= LONGEST_NAME and name not in taken), choices[1])
    return tool, f"is the tool {tool}, because its own name is {'taken' if plain in taken else 'too long or unusable'}"


def _snake(name: str) -> str:
    words = re.sub(r"(?<=[a-z0-9])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])", "_", name).lower()
    return re.sub(r"[^a-z0-9-]+", "_", words).strip("_")
