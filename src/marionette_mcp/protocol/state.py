"""What holds a target's state: the `State` round it, and what is provided above it."""

from marionette_mcp.facts import Held
from marionette_mcp.protocol.connection import Connection
from marionette_mcp.text import Json, cut
from marionette_mcp.vmservice.fields import FLUTTER_LIBRARIES, Fields, library_of

MOST_STATES, MOST_PROVIDED, LONGEST = 2, 12, 500
# Where package:provider, and so flutter_bloc, keeps a value that it has made, and one that it was given.
_PROVIDED = ("_delegateState._value", "_widget.owner._delegate.value")
_FOREIGN = (*FLUTTER_LIBRARIES, "package:go_router/", "package:flutter_riverpod/", "package:nested/")


async def pairs_in(fields: Fields, list_id: str) -> list[tuple[Json, Json]]:
    """The objects of a list that the app has lent, each with its element."""
    items = (await fields.whole({"id": list_id}, 2000)).get("elements", [])
    return list(zip(items[::2], items[1::2], strict=True))


async def held_by(connection: Connection, fields: Fields, holders: str) -> tuple[Held, ...]:
    """The nearest first."""
    states, provided = [], []
    for holder, element in await pairs_in(fields, holders):
        name, is_foreign = holder["class"]["name"], library_of(holder).startswith(_FOREIGN)
        if "Stateful" in element["class"]["name"]:
            states += [] if is_foreign else [holder]
        elif library_of(holder).startswith("package:provider/"):
            value = await fields.at(element, *_PROVIDED)
            provided += [value] if value and value.get("kind") != "Null" else []  # A lazy one has yet to be made.
        elif name.endswith("UncontrolledProviderScope"):
            provided += await _riverpod_elements(connection, fields)
        elif not is_foreign:
            provided.append(holder)
    held = [Held(kind="state", text=await fields.text(state)) for state in states[:MOST_STATES]]
    for value in list({value["id"]: value for value in provided}.values())[:MOST_PROVIDED]:
        held.append(Held(kind="provided", text=await _provided(fields, value)))
    if len(provided) > MOST_PROVIDED:
        held.append(Held(kind="provided", text=f"… and {len(provided) - MOST_PROVIDED} more"))
    return tuple(Held(kind=it.kind, text=cut(it.text, LONGEST)) for it in held)


async def _provided(fields: Fields, value: Json) -> str:
    if "ProviderElement" not in value["class"]["name"]:
        return await fields.text(value)
    provider = await fields.at(value, "pointer.origin", "_origin") or value
    name = await fields.at(provider, "name") or {}
    notifier = await fields.at(value, "classListenable._result.value", "_notifierNotifier._result.state")
    label = name["valueAsString"] if name.get("kind") == "String" else (notifier or provider)["class"]["name"]
    return f"{label} = {await riverpod_state(fields, value)}"


async def riverpod_state(fields: Fields, element: Json) -> str:
    """Riverpod 3 keeps a provider's last value while it loads again, and after it has failed."""
    value = await fields.at(element, "_state.state", "_value._value.$1")
    error = await fields.at(element, "_state.error", "_value._error.err")
    is_loading = await fields.at(element, "_value._loading.progress") is not None
    parts = []
    if is_loading:
        parts.append("loading")
    if error:
        parts.append(f"error: {await fields.text(error)}")
    if not parts:
        return await fields.text(value or await fields.at(element, "_value") or element)
    if value:
        parts.append(f"last value: {await fields.text(value)}")
    return ", ".join(parts)


async def _riverpod_elements(connection: Connection, fields: Fields) -> list[Json]:
    """A container keeps them differently in each version, so they are found in the heap."""
    libraries = (await connection.call("getIsolate"))["libraries"]
    ours = [library for library in libraries if library["uri"] == "package:riverpod/src/framework.dart"]
    classes = (await fields.whole(ours[0], 1000))["classes"] if ours else []
    found = []
    for base in (it for it in classes if it["name"] in ("ProviderElement", "ProviderElementBase")):
        wanted = {"objectId": base["id"], "limit": 50, "includeSubclasses": True}
        for element in (await connection.call("getInstances", wanted, 30))["instances"]:
            if (await fields.at(element, "_disposed") or {}).get("valueAsString") != "true":
                found.append(element)
    return found
