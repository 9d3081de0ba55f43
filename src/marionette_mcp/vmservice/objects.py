"""Reading Dart objects through the VM service."""

from marionette_mcp.text import Json
from marionette_mcp.vmservice.client import VmClient


async def text_of(vm: VmClient, isolate: str, instance: Json, most: int) -> str:
    """An object's `toString()`, up to `most` characters. The VM itself stops at 128 unless it is asked again."""
    if "valueAsString" not in instance:
        request = {"targetId": instance["id"], "selector": "toString", "argumentIds": [], "disableBreakpoints": True}
        instance = await vm.call("invoke", {"isolateId": isolate, **request})
    if instance.get("valueAsStringIsTruncated"):
        instance = await vm.call("getObject", {"isolateId": isolate, "objectId": instance["id"], "count": most})
    text = str(instance.get("valueAsString", instance.get("message", "")))
    left = instance.get("length", 0) - most
    return f"{text}… (+{left})" if left > 0 else text


async def line_of(vm: VmClient, isolate: str, frame: Json) -> str | None:
    """A stack frame's `uri:line`."""
    location = frame.get("location")
    if not location:
        return None
    if "line" in location:
        return f"{location['script']['uri']}:{location['line']}"
    script = await vm.call("getObject", {"isolateId": isolate, "objectId": location["script"]["id"]})
    rows = script.get("tokenPosTable", [])
    return next((f"{script['uri']}:{row[0]}" for row in rows if location.get("tokenPos") in row[1::2]), None)
