"""Other screens than the one that the app runs on, and what goes wrong on them."""

import asyncio
import base64
import re

from marionette_mcp.app import display
from marionette_mcp.app.app import App
from marionette_mcp.app.display import Display
from marionette_mcp.commands.acting import around, record
from marionette_mcp.commands.declaration import Call, Reply, command
from marionette_mcp.commands.params import Param
from marionette_mcp.errors import BadInput
from marionette_mcp.text import Json, count, one_line

MOST_FINDINGS = 60
_SIZES = f"{', '.join(display.PRESETS)} or WxH"
_SETTINGS = (
    Param("size", "string", f"{_SIZES}, in logical pixels.", hint=_SIZES),
    Param("text_scale", "number", "The system's text scale.", least=0.5, most=5),
    Param("brightness", "string", "The system's theme.", choices=("light", "dark")),
    Param("locale", "string", "A language tag, such as de or pt-BR."),
)


def _display_rule(args: Json) -> None:
    if Display.of(args) == Display() and not args.get("reset"):
        raise BadInput("Pass size, text_scale, brightness, locale or reset.")


@command(
    "Change the running app's screen size, text scale, brightness or locale, or reset them.",
    *_SETTINGS,
    Param("reset", "boolean", "Go back to the real display first."),
    rule=_display_rule,
    is_step=True,
)
async def set_display(call: Call) -> Reply:
    async def work() -> str:
        settings = await display.change(call.app, Display.of(call.args), reset=call.args.get("reset", False))
        record(call, call.given)
        return f"The display is {display.describe(settings)}."

    return await around(call, work)


def _parse_display(words: str) -> Display:
    """Such as "phone dark 2x de", in any order."""
    args: Json = {}
    for word in re.findall(r"[^\s,]+", words.lower()):
        if word in ("light", "dark"):
            args["brightness"] = word
        elif scale := re.fullmatch(r"(\d(?:\.\d+)?)[x×]", word):
            args["text_scale"] = _SETTINGS[1].check(scale[1])
        else:
            args["locale" if re.fullmatch(r"[a-z]{2,3}([-_]\w+)*", word) else "size"] = word
    return Display.of(args)


def _audit_rule(args: Json) -> None:
    for words in args.get("displays", []):
        _parse_display(words)


@command(
    "Find overflows, cut-off text, unnamed controls, small tap targets and low contrast on this screen.",
    Param(
        "displays",
        "strings",
        'Displays to sweep, each a size, a text scale, a brightness and a locale, or some of them: "phone 2x dark de".',
        most=12,
        hint='To sweep, e.g. "phone 2x dark de"',
    ),
    effect="reads",
    rule=_audit_rule,
)
async def audit(call: Call) -> Reply:
    app = call.app
    if "displays" not in call.args:
        return _report(app, {"": (await app.request("audit")).get("findings", [])}, [])
    from marionette_mcp.commands import pictures

    results, shots = {}, []
    try:
        for words in call.args["displays"]:
            await call.progress(f"Auditing {words}")
            settings = await display.change(app, _parse_display(words), reset=True, store="audit")
            name = " ".join(words.split()) or "as it is"
            results[name] = (await app.request("audit")).get("findings", [])
            png = base64.b64decode((await app.request("screenshot"))["images"][0]["png"])
            shots.append((f"{display.describe(settings)}: {len(results[name])}", png))
    finally:
        await asyncio.shield(_put_back(app))
    return _report(app, results, [pictures.contact_sheet(shots)])


async def _put_back(app: App) -> None:
    await display.change(app, Display(), reset=True, store="audit")
    await app.request("settle")


def _report(app: App, results: dict[str, list[Json]], images: list[bytes]) -> Reply:
    """One line for each fault in the code, however many rows and displays show it."""
    merged: dict[object, Json] = {}
    for name, findings in results.items():
        for finding in findings:
            place = (finding["at"], finding["column"]) if "at" in finding else finding["what"]
            entry = merged.setdefault((finding["kind"], place), finding | {"on": {}})
            entry["on"][name] = entry["on"].get(name, 0) + 1
    lines = []
    for entry in merged.values():
        entry["at"] = app.link.project.shorten(entry["at"]) if "at" in entry else None
        others = max(entry["on"].values()) - 1
        parts = [
            f"{entry['kind']}: {entry['what']}",
            f"and {others} like it" if others else "",
            f"({entry['at']})" if entry["at"] else "",
        ]
        where = "all displays" if len(entry["on"]) == len(results) > 1 else "; ".join(entry["on"])
        lines.append(one_line(" ".join(filter(None, [*parts, f"on {where}" if where else ""]))))
    swept = f" on {count(len(results), 'display')}. The display is back as it was" if images else ""
    head = f"{count(len(lines), 'finding') if lines else 'No findings'}{swept}."
    more = [f"… and {len(lines) - MOST_FINDINGS} more."] if len(lines) > MOST_FINDINGS else []
    return Reply("\n".join([head, *lines[:MOST_FINDINGS], *more]), {"findings": list(merged.values())}, images)
