"""What differs between SDKs, and so is evaluated inside their libraries: the display, the seed and the first route."""

import json
import re
from pathlib import Path

from marionette_mcp.debug import swallowing
from marionette_mcp.errors import BadInput, Unsupported
from marionette_mcp.protocol.connection import Connection
from marionette_mcp.protocol.evaluation import evaluate, library_id
from marionette_mcp.text import Json
from marionette_mcp.vmservice.client import RpcError


async def change(connection: Connection, wanted: Json, store: str, hooks: str | None) -> None:
    """`store` is the VM's id for the map that keeps the real settings, and `hooks` that for the phone's."""
    lines = Path(__file__).with_name("display.dart").read_text(encoding="utf-8").splitlines()
    ui = await library_id(connection, "dart:ui")
    settings = json.dumps({name: value for name, value in wanted.items() if name not in ("args", "model")})
    for attempt in (lines, [line for line in lines if "Newer Flutters only" not in line]):
        function = " ".join(line.partition("//")[0] for line in attempt)
        call = f"changeDisplay(store, {'hooks' if hooks else '{}'}, json.decode(r'{settings}') as Map)"
        try:
            await evaluate(connection, ui, f"() {{ {function} {call}; }}()", {"store": store, "hooks": hooks or store})
            return
        except BadInput as error:
            problem = error
    raise Unsupported(f"This Flutter's display hooks are not understood, so nothing changed. {problem}")


# Older SDKs have the source in a plain field.
_SEEDER = (
    "hooks['seedRandom'] = (int seed) { final dynamic source = _Random._prng; "
    "((source is _Random ? source : source.value) as _Random)._state = _Random._setupSeed(seed); }"
)


async def lend_seeder(connection: Connection, hooks: str) -> bool:
    """Gives the phone a function that seeds `Random()`. Returns whether this SDK's private names were as expected."""
    with swallowing(RpcError):
        request = {"targetId": await library_id(connection, "dart:math"), "scope": {"hooks": hooks}}
        result = await connection.call("evaluate", request | {"expression": _SEEDER}, 30)
        return bool(result["type"] != "@Error")
    return False


async def lend_dispatcher(connection: Connection, hooks: str) -> None:
    """Gives the phone a function for each member of this Flutter's `PlatformDispatcher`, so that it can wrap that."""
    ui = await library_id(connection, "dart:ui")
    classes = (await connection.call("getObject", {"objectId": ui}))["classes"]
    found = next(it["id"] for it in classes if it["name"] == "PlatformDispatcher")
    declared = await connection.call("getObject", {"objectId": found})
    names = {it["name"] for it in (*declared["functions"], *declared["fields"]) if not it["static"]}
    names |= {f"{it['name']}=" for it in declared["fields"] if not it["static"] and not it["final"]}
    members = ", ".join(
        f"Symbol('{name}'): (value) => d.{name} value" if name.endswith("=") else f"Symbol('{name}'): () => d.{name}"
        for name in sorted(names)
        if re.fullmatch(r"[a-z]\w*=?", name)
    )
    lend = f"(dynamic d) {{ hooks['dispatcher'] = <Symbol, Function>{{{members}}}; }}(PlatformDispatcher.instance)"
    await evaluate(connection, ui, lend, {"hooks": hooks}, 30)
