"""The tools as commands of the command line, derived from their declarations."""

import asyncio
import base64
import json
import re
import signal
from pathlib import Path
from typing import Any

import click

from marionette_mcp import catalog, files
from marionette_mcp.app import memory
from marionette_mcp.app.session import Session
from marionette_mcp.cli.options import Options, json_option, progress
from marionette_mcp.commands import Command, Reply
from marionette_mcp.commands.custom import AsText
from marionette_mcp.commands.params import Param
from marionette_mcp.errors import BadInput, Unreachable
from marionette_mcp.text import Json

# These mean something else where each call is a process of its own.
_DESCRIPTIONS = {
    "connect": "Check that the app can be driven, and list its screen. Every command connects by itself.",
    "launch": "Build and start the app, and keep it running until Ctrl-C. With no device it runs headless.",
    "disconnect": "Forget the steps recorded for save-flow. The app keeps running.",
    "take_screenshots": "Save a PNG of each view, or of a target. By default to screenshot.png.",
}


def flag(name: str) -> str:
    return "--" + re.sub(r"[A-Z]", lambda capital: f"-{capital[0].lower()}", name).replace("_", "-")


def _axes(param: Param) -> dict[str, str]:
    """A point's options: --x and --y, or --to-x and --to-y."""
    return {axis: param.name.removesuffix("coordinates") + axis for axis in "xy"}


def _options(param: Param) -> list[click.Option]:
    about = param.help + (f" Default: {param.default}." if param.default is not None else "")
    if param.kind == "point":
        return [click.Option([flag(name), name], metavar="NUMBER", help=about) for name in _axes(param).values()]
    names = [flag(param.name), *param.flags, param.name]
    if param.kind == "boolean":
        return [click.Option(names, is_flag=True, default=None, help=about)]
    if param.choices:
        return [click.Option(names, type=click.Choice(param.choices, case_sensitive=False), help=about)]
    metavar = {"object": "JSON|NAME=VALUE", "steps": "JSON", "string": "TEXT", "strings": "TEXT"}.get(
        param.kind, "NUMBER"
    )
    repeats = param.kind in ("strings", "object")
    about += " May be repeated." if repeats else ""
    return [click.Option(names, metavar=metavar, multiple=repeats, required=param.required, help=about)]


def _value(param: Param, given: Json) -> Any:
    if param.kind == "point":
        point = {axis: given[name] for axis, name in _axes(param).items() if given[name] is not None}
        if len(point) == 1:
            raise BadInput(f"Pass both {' and '.join(map(flag, _axes(param).values()))}.")
        return point or None
    value = given[param.name]
    if param.kind == "steps":
        return _json(param, value)
    if param.kind == "object" and len(value) == 1 and value[0].lstrip().startswith("{"):
        return _json(param, value[0])
    if param.kind == "object":
        if not all("=" in pair for pair in value):
            raise BadInput(f"{flag(param.name)} takes one JSON object, or NAME=VALUE.")
        return AsText(pair.split("=", 1) for pair in value) or None
    return list(value) or None if param.kind == "strings" else value


def _json(param: Param, text: str) -> Any:
    try:
        return json.loads(text)
    except (ValueError, RecursionError) as error:
        raise BadInput(f"{flag(param.name)} is not valid JSON: {error}.") from None


def command_for(name: str) -> click.Command | None:
    command = catalog.ALL.get(name)
    if command is None:
        return None
    params = [param for param in command.params if param.name != "app"]

    @click.pass_obj
    def run(options: Options, /, **given: Any) -> None:
        args = {param.name: _value(param, given) for param in params}
        if name == "take_screenshots":
            args["path"] = args["path"] or "screenshot.png"
        command.check(args)
        asyncio.run(_run(options, command, args))

    about = _DESCRIPTIONS.get(name, command.description)
    options: list[click.Parameter] = [option for param in params for option in _options(param)]
    short = about.split(". ")[0].rstrip(".") + "."
    return json_option(
        click.Command(name.replace("_", "-"), callback=run, params=options, help=about, short_help=short)
    )


async def _run(options: Options, command: Command, args: Json) -> None:
    async with options.session(connected=command.name not in ("connect", "launch")) as session:
        if command.name == "connect":
            args["uri"] = args["uri"] or options.address()
        elif command.name == "disconnect":
            kept = session.app(None).memory
            session.app(None).memory = memory.Memory(kept.isolate, kept.last_ref, kept.errors_told)
        _show(options, await command.run(session, args, progress))
        if command.name == "launch":
            await _stay(session)


def _show(options: Options, reply: Reply) -> None:
    if options.as_json:
        pictures = {"pngs": [base64.b64encode(png).decode() for png in reply.images]} if reply.images else {}
        options.show(reply.text, reply.data | pictures)
        return
    options.show(reply.text)
    for number, png in enumerate(reply.images, 1):
        path = files.own_folder("cache") / f"picture-{number}.png"
        files.write(Path(path), png)
        print(f"Picture: {path}")


async def _stay(session: Session) -> None:
    app = session.app(None)
    app.hand_over()
    await progress("The app runs until Ctrl-C. Drive it from another shell")
    ended = asyncio.Event()
    app.link.listeners.append(lambda stream, _: ended.set() if stream == "Link" else None)
    loop = asyncio.get_running_loop()
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: loop.call_soon_threadsafe(ended.set))
    await ended.wait()
    if app.link.vm.closed:
        raise Unreachable(f"The app has exited. The end of its console:\n{app.run.complaints() if app.run else ''}")
