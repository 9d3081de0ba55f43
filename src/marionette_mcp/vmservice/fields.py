"""Dart objects written out by their fields, which the VM reads without running any of the app's code."""

from collections.abc import Callable

from marionette_mcp.debug import swallowing
from marionette_mcp.text import HIDDEN, Json, cut, quote
from marionette_mcp.vmservice.client import Collected, VmClient
from marionette_mcp.vmservice.objects import text_of

# Flutter's own code, of which the design libraries also come as packages.
FLUTTER_LIBRARIES = ("package:flutter/", "package:material_ui/", "package:cupertino_ui/")
MOST_OBJECTS = 300
MOST_ITEMS, MOST_FIELDS, LONGEST_TEXT = 4, 12, 80
# The SDK's own values, whose `toString` says more than their fields.
_VALUES = (
    "DateTime",
    "Duration",
    "Color",
    "Offset",
    "Size",
    "Locale",
    "TimeOfDay",
    "_SimpleUri",
    "_Uri",
    "_BigIntImpl",
)
# The fields of the SDK's and of state libraries' classes that hold the app's data. The others are machinery.
_DATA = ("_value", "value", "text", "_state", "state", "notifier", "error", "_error", "message")
_MACHINERY = (
    "dart:",
    *FLUTTER_LIBRARIES,
    "package:bloc/",
    "package:riverpod/",
    "package:state_notifier/",
    "package:logging/",
)


def library_of(ref: Json) -> str:
    """That of an instance's class, or of a class."""
    return str(ref.get("class", ref).get("library", {}).get("uri", ""))


class Fields:
    """It reads at most `MOST_OBJECTS` objects. `is_secret` knows the names whose values are left out."""

    def __init__(
        self, vm: VmClient, isolate: str, is_secret: Callable[[str], bool], hide: Callable[[str], str]
    ) -> None:
        self._vm, self._isolate, self._is_secret, self._hide = vm, isolate, is_secret, hide
        self._left = MOST_OBJECTS

    async def whole(self, ref: Json, count: int = MOST_ITEMS) -> Json:
        self._left -= 1
        with swallowing(Collected):
            return await self._vm.call("getObject", {"isolateId": self._isolate, "objectId": ref["id"], "count": count})
        return {}

    async def at(self, ref: Json, *paths: str) -> Json | None:
        """The value at the first of `paths`, such as `owner._delegate.value`, that leads anywhere."""
        for path in paths:
            found: Json | None = ref
            for name in path.split("."):
                fields = (await self.whole(found)).get("fields", ()) if found and "id" in found else ()
                found = next((field["value"] for field in fields if _name_of(field) == name), None)
            if found and found["type"] != "Sentinel":
                return found
        return None

    async def members(self, ref: Json) -> set[str]:
        """The names of an object's fields, getters and methods."""
        names: set[str] = set()
        kind = ref["class"]
        while kind and self._left > 0:
            whole = await self.whole(kind, 1000)
            names.update(member["name"] for member in (*whole.get("fields", ()), *whole.get("functions", ())))
            kind = whole.get("super")
        return names

    async def text(self, ref: Json, depth: int = 4) -> str:
        kind, name = ref.get("kind"), ref.get("class", {}).get("name", "")
        if ref["type"] == "Sentinel":
            return "(not set yet)"
        if kind == "String":
            return quote(cut(self._hide(ref["valueAsString"]), LONGEST_TEXT))
        if "valueAsString" in ref:
            return str(ref["valueAsString"])
        if name in _VALUES and library_of(ref).startswith(_MACHINERY):
            return await text_of(self._vm, self._isolate, ref, LONGEST_TEXT)
        if kind in ("List", "Set", "Map"):
            return await self._items(ref, depth)
        if kind not in ("PlainInstance", "Record") or self._left <= 0:
            return f"{name}({ref['length']})" if "length" in ref else name
        fields = (await self.whole(ref, 100)).get("fields", [])
        named = {_name_of(field): field for field in fields}
        if {"index", "_name"} <= named.keys():  # An enum.
            return f"{name}.{named['_name']['value']['valueAsString']}"
        shown = {key: field["value"] for key, field in named.items() if _is_data(key, field)}
        if not shown or not depth:
            return f"{name * (kind != 'Record')}(…)" if shown else name
        # A wrapper of the SDK's or a library's costs no depth.
        inner = depth - (not library_of(ref).startswith(_MACHINERY))
        parts = [f"{key}: {await self._under(key, value, inner)}" for key, value in list(shown.items())[:MOST_FIELDS]]
        return f"{name * (kind != 'Record')}({', '.join([*parts, *['…'] * (len(shown) > MOST_FIELDS)])})"

    async def _items(self, ref: Json, depth: int) -> str:
        whole = await self.whole(ref, MOST_ITEMS if depth > 1 else 1) if depth and self._left > 0 else {}
        parts = [await self.text(item, depth - 1) for item in whole.get("elements", ())]
        for pair in whole.get("associations", ()):
            key = await self.text(pair["key"], 0)
            value = await self._under(pair["key"].get("valueAsString", ""), pair["value"], depth - 1)
            parts.append(f"{key}: {value}")
        parts += [f"… {ref['length']} in all"] if ref["length"] > len(parts) else []
        return ("[{}]" if ref["kind"] == "List" else "{{{}}}").format(", ".join(parts))

    async def _under(self, name: str, value: Json, depth: int) -> str:
        is_hidden = self._is_secret(name.lstrip("_")) and value.get("kind") not in ("Null", "Bool")
        return HIDDEN if is_hidden else await self.text(value, depth)


def _name_of(field: Json) -> str:
    """A record's fields have no declaration, and may go by their place."""
    name = field["decl"]["name"] if "decl" in field else field["name"]
    return f"${name}" if isinstance(name, int) else str(name)


def _is_data(name: str, field: Json) -> bool:
    value, owner = field["value"], field.get("decl", {}).get("owner", {})
    if library_of(owner).startswith(_MACHINERY):
        return name in _DATA and value.get("kind") != "Null"
    is_machinery = value.get("class", {}).get("name", "").endswith(("Logger", "Subscription", "StreamController"))
    return value.get("kind") != "Closure" and not is_machinery
