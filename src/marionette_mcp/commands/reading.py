"""The screen as text and as a picture, and the logs."""

import base64
from pathlib import Path

from marionette_mcp import files
from marionette_mcp.app import evidence, journal
from marionette_mcp.app.app import App, Refused
from marionette_mcp.app.listing import MOST_CHARACTERS
from marionette_mcp.commands.acting import public
from marionette_mcp.commands.declaration import Call, Reply, command
from marionette_mcp.commands.params import NAMES, NARROWING, WITHIN, Param
from marionette_mcp.commands.paths import output_path
from marionette_mcp.errors import MarionetteError
from marionette_mcp.text import Json, count, one_line


async def look(app: App, operation: str, args: Json, failure: str) -> Json:
    try:
        return await app.request(operation, args)
    except Refused as refusal:
        raise MarionetteError(f"{failure}: {refusal}") from None


@command(
    "List what is on screen in reading order: controls with their state, text, what scrolls.",
    WITHIN,
    Param("query", "string", "List only what mentions this text, including what is built but scrolled away."),
    Param("bounds", "boolean", "Add each element's position and size."),
    Param("limit", "integer", "The most elements to list.", default=200, least=1, most=5000),
    effect="reads",
)
async def get_interactive_elements(call: Call) -> Reply:
    app = call.app
    reply = await look(app, "list", call.args, "Not listed")
    screen = app.listing.screen(reply["screen"], MOST_CHARACTERS * max(1, call.args["limit"] // 200))
    notes = [*map(one_line, reply.get("notes", []))]
    if not reply["screen"]["lines"] and "started" in reply:
        # A failed layout draws nothing, so the reason for a blank screen is among the errors.
        notes = await evidence.side_effects(app, reply, reply["started"])
    return Reply("\n".join([screen, *notes]), public(reply))


@command(
    "Take a PNG of each view, or of a target. refs draws the controls' refs on it. path saves it instead.",
    *NAMES,
    *NARROWING,
    Param("refs", "boolean", "Outline each control and label it with its ref."),
    Param("scale", "number", "Image pixels to each logical pixel.", default=1, least=0.1, most=4),
    Param("path", "string", "A .png file to write. Further views get -2, -3 and so on.", flags=("-o", "--output")),
    Param("overwrite", "boolean", "Replace that file if it exists. The command line always does."),
    effect="reads",
)
async def take_screenshots(call: Call) -> Reply:
    path = output_path(call.session, call.args["path"], ".png") if "path" in call.args else None
    reply = await look(call.app, "screenshot", call.args | {"unbounded": path is not None}, "No screenshot")
    lines, images = [], []
    for number, image in enumerate(reply["images"], 1):
        png = base64.b64decode(image.pop("png"))
        if image.get("refs"):
            from marionette_mcp.commands import pictures

            png = pictures.with_refs(png, image)
        lines.append(_caption(image, reply.get("of")))
        if path:
            image["path"] = str(path if number == 1 else path.with_stem(f"{path.stem}-{number}"))
            if Path(image["path"]).exists() and not (call.args.get("overwrite") or call.session.settings.one_shot):
                raise MarionetteError(f"Not saved: {image['path']} exists. Pass overwrite, or another path.")
            files.write(Path(image["path"]), png)
            lines[-1] += f" Saved to {image['path']}."
        else:
            images.append(png)
    return Reply("\n".join([*lines, *map(one_line, reply.get("notes", []))]), public(reply), images)


def _caption(image: Json, subject: str | None) -> str:
    width, height = image["size"]
    caption = f"{width}×{height}"
    if subject:
        caption += " of {}, from ({:.0f}, {:.0f})".format(one_line(subject), *image["origin"])
    if "scale" not in image:
        return f"{caption}, in the device's pixels rather than tap coordinates."
    if image["scale"] == 1:
        return f"{caption}; one image pixel is one tap coordinate."
    return f"{caption}; divide image pixels by {image['scale']:.4g} for tap coordinates."


@command(
    "Read prints, logs and errors: those since the last call, or all.",
    Param("level", "string", "The lowest level to show.", choices=journal.LEVELS),
    Param("query", "string", "Show only lines that hold this text."),
    Param("all", "boolean", "Include lines that have been read before."),
    Param("limit", "integer", "The most lines to show; the newest are kept.", default=100, least=1, most=1000),
    effect="reads",
)
async def get_logs(call: Call) -> Reply:
    app, args = call.app, call.args
    memory = app.memory
    await app.learn_secrets()
    await app.hear()
    lines = await app.journal.since(0 if args.get("all") else memory.logs_read)
    newest = lines[-1].time if lines else memory.logs_read
    at_newest = sum(line.time == newest for line in lines)
    if not args.get("all"):
        lines = lines[min(memory.lines_read, sum(line.time == memory.logs_read for line in lines)) :]
    filtered = "level" in args or "query" in args
    if not filtered:  # What a filter passed over is still new.
        memory.logs_read, memory.lines_read = newest, at_newest
    least = journal.LEVELS.index(args.get("level", "debug"))
    wanted = args.get("query", "").lower()
    lines = [
        line
        for line in lines
        if journal.LEVELS.index(line.level) >= least and wanted in app.secrets.scrub(line.text).lower()
    ]
    texts = evidence.folded(evidence.describe(app, line, journal.LONGEST_LINE + 100) for line in lines)
    shown: list[str] = []
    size = 0
    for text in reversed(texts[-args["limit"] :]):
        if (size := size + len(text)) > MOST_CHARACTERS and shown:
            break
        shown.append(text)
    shown.reverse()
    left = len(texts) - len(shown)
    head = [f"… {count(left, 'older line')} left out. Pass all with a query or a level to find them."] if left else []
    if app.journal.dropped and (left or args.get("all")):
        head.append(f"… {count(app.journal.dropped, 'line')} before those are no longer kept.")
    empty = f"No {'' if args.get('all') else 'new '}{'matching ' if filtered else ''}log lines."
    return Reply("\n".join([*head, *shown]) or empty, {"lines": shown, "left_out": left})
