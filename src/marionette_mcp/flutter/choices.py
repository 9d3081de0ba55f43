"""What a project can be launched on, and through which entry points."""

import json
import re
from pathlib import Path

from msgspec import Struct

from marionette_mcp.errors import MarionetteError
from marionette_mcp.flutter import processes, sdk
from marionette_mcp.text import bare, cut, quote

MOST_ENTRY_POINTS = 30
_MAIN = re.compile(rb"^(?:(?:void|Future(?:Or)?(?:<void>)?|dynamic)\s+)?main\s*\(", re.MULTILINE)


class Choices(Struct, frozen=True):
    # Their names, by id.
    devices: dict[str, str]
    entry_points: list[str]

    def __str__(self) -> str:
        devices = "".join(f"\n  {bare(id)}  {quote(name)}" for id, name in self.devices.items())
        return f"Devices:{devices}\nEntry points, for target: {', '.join(map(bare, self.entry_points)) or 'none'}"


def entry_points(root: Path) -> list[str]:
    files = sorted(file for folder in ("lib", "test_driver") for file in (root / folder).rglob("*.dart"))
    mains = (file for file in files if not file.stem.endswith("_test") and _MAIN.search(file.read_bytes()))
    return [file.relative_to(root).as_posix() for file in mains][:MOST_ENTRY_POINTS]


async def of(root: Path) -> Choices:
    async with processes.running([(await sdk.found(root)).flutter, "devices", "--machine"], 50, root) as tool:
        output = (await tool.communicate())[0].decode(errors="replace")
    try:
        # Banners and warnings may stand round it.
        start = re.search(r"^\[\s*[{\]]", output, re.MULTILINE)
        listed = json.JSONDecoder().raw_decode(output, start.start() if start else 0)[0]
        devices = {device["id"]: device["name"] for device in listed if device.get("isSupported", True)}
    except (ValueError, KeyError, TypeError):
        raise MarionetteError(f"`flutter devices` failed: {quote(cut(output, 600))}") from None
    return Choices({"flutter-tester": "headless, with simulated plugins; the default"} | devices, entry_points(root))
