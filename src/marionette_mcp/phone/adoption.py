"""Puts the stubs in the way of the HTTP clients that an app with no seam has already. Only the VM can find them."""

from marionette_mcp.debug import swallowing
from marionette_mcp.protocol.connection import Connection
from marionette_mcp.text import Json
from marionette_mcp.vmservice.client import Collected

MAX_CLIENTS = 500
_SETTINGS = ("_context", "_badCertificateCallback", "_findProxy", "_connectionFactory")


async def adopt_clients(connection: Connection) -> None:
    call = connection.call
    libraries = (await call("getIsolate"))["libraries"]
    ours = next(it["id"] for it in libraries if it["uri"].endswith("/phone/network/guest.dart"))
    http = await call("getObject", {"objectId": next(it["id"] for it in libraries if it["uri"] == "dart:_http")})
    classes = {found["name"]: found["id"] for found in http["classes"]}

    async def instances(name: str) -> list[tuple[str, Json]]:
        found = []
        for ref in (await call("getInstances", {"objectId": classes[name], "limit": MAX_CLIENTS}, 30))["instances"]:
            with swallowing(Collected):
                fields = (await call("getObject", {"objectId": ref["id"]}))["fields"]
                found.append((ref["id"], {field["decl"]["name"]: field["value"] for field in fields}))
        return found

    adopted = False
    for client, fields in await instances("_HttpClient"):
        arguments = [client, *(fields[name]["id"] for name in _SETTINGS)]
        request = {"targetId": ours, "selector": "adopt", "argumentIds": arguments}
        adopted |= (await call("invoke", request)).get("valueAsString") == "true"
    # A connection that is kept alive would carry the next request past the stubs.
    for kept_alive, fields in await instances("_HttpClientConnection") if adopted else ():
        if fields["_idleTimer"]["kind"] != "Null":
            await call("invoke", {"targetId": kept_alive, "selector": "close", "argumentIds": []})
