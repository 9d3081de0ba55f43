"""The tools as commands of the command line, derived from their declarations."""

import asyncio
import base64
import contextlib
import json
import re
import signal
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import click

from marionette_mcp import catalog, files
from marionette_mcp.app.app import App
from marionette_mcp.cli.options import Options, coverage_option, json_option, progress, write_coverage
from marionette_mcp.errors import BadInput
from marionette_mcp.library.session import Session
from marionette_mcp.render import data
from marionette_mcp.render.steps import MOST_IMAGES
from marionette_mcp.results import Result
from marionette_mcp.text import Json
from marionette_mcp.tools.declaration import Tool
from marionette_mcp.tools.params import AsText, Param
from marionette_mcp.tools.targets import APP

_OF_LAUNCH = ("project", "target", "flavor", "defines", "define_file", "model", "before", "state")


def flag(name: str) -> str:
    return "--" + re.sub(r"[A-Z]", lambda capital: f"-{capital[0].lower()}", name).replace("_", "-")


def _axes(param: Param) -> dict[str, str]:
    """A point's options: --x and --y, or --to-x and --to-y."""
    return {axis: param.name.removesuffix("coordinates") + axis for axis in "xy"}


def options_for(param: Param) -> list[click.Option]:
    about = param.about.help + (f" Default: {param.default}." if param.default is not None else "")
    if param.kind == "point":
        return [click.Option([flag(name), name], metavar="NUMBER", help=about) for name in _axes(param).values()]
    names = [flag(param.name), *param.about.flags, param.name]
    if param.kind == "boolean":
        return [click.Option(names, is_flag=True, default=None, help=about)]
    if param.choices:
        return [click.Option(names, type=click.Choice(param.choices, case_sensitive=False), help=about)]
    metavar = {
        "object": "JSON|NAME=VALUE",
        "steps": "JSON",
        "any": "JSON|TEXT",
        "string": "TEXT",
        "strings": "TEXT",
    }.get(param.kind, "NUMBER")
    repeats = param.kind in ("strings", "object")
    about += " May be repeated." if repeats else ""
    return [click.Option(names, metavar=metavar, multiple=repeats, required=param.required, help=about)]


def value_of(param: Param, given: Json) -> Any:
    if param.kind == "point":
        point = {axis: given[name] for axis, name in _axes(param).items() if given[name] is not None}
        if len(point) == 1:
            raise BadInput(f"Pass both {' and '.join(map(flag, _axes(param).values()))}.")
        return point or None
    value: Any = given[param.name] if given[param.name] is not None else param.about.in_shell
    if param.kind == "any" and value is not None:
        with contextlib.suppress(BadInput):
            return _json(param, value)
    if param.kind == "steps":
        return value and _json(param, value)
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
    tool = catalog.ALL.get(name)
    if tool is None:
        return None
    params = [param for param in tool.params.values() if param.name != APP.name]

    of_launch = [catalog.ALL["launch"].params[name] for name in _OF_LAUNCH] if tool.launches_with else []

    @click.pass_obj
    def run(options: Options, /, **given: Any) -> None:
        args = tool.check({param.name: value_of(param, given) for param in params})
        build = catalog.ALL["launch"].check({param.name: value_of(param, given) for param in of_launch})
        if build and not given["launch"]:
            raise BadInput(f"{flag(next(iter(build)))} needs --launch.")
        start = None
        if tool.launches_with and given["launch"]:
            start = build | {"before": [*tool.launches_with(args), *build.get("before", [])] or None}
        lcov = given.get("coverage")
        asyncio.run(_open(options, tool, args) if Session.owns(tool) else _run(options, tool, args, start, lcov))

    about = tool.in_shell or tool.description
    options: list[click.Parameter] = [option for param in (*params, *of_launch) for option in options_for(param)]
    if of_launch:
        options.append(click.Option(["--launch"], is_flag=True, help="Start the app headless, and stop it at the end."))
    short = about.split(". ")[0].rstrip(".") + "."
    command = click.Command(name.replace("_", "-"), callback=run, params=options, help=about, short_help=short)
    return json_option(coverage_option(command) if of_launch else command)


async def _run(options: Options, tool: Tool, args: Json, start: Json | None, lcov: Path | None) -> None:
    async with options.session(follow=start is not None) as session:
        if start is not None:
            await session.launch(**start)
        result = await (session.app() if start is not None else await session.open(options.address())).perform(
            tool, args
        )
        _show(options, result)
        if lcov:
            await write_coverage(session.app(), lcov)
    if result.failed:
        click.get_current_context().exit(1)


async def _open(options: Options, tool: Tool, args: Json) -> None:
    """A tool that is given the address of an app returns at once. One that starts its app has to stay with it."""
    stays = "uri" not in tool.params
    async with options.session(follow=stays) as session:
        result = await session.perform(tool, args if stays else {"uri": options.address()} | args)
        if not stays:
            _show(options, result)
            return
        from marionette_mcp.cli import instances

        # Its address holds the auth code, which is never printed.
        app = session.app()
        name = f"{app.project.name[:50]}-{urlsplit(app.uri).port}"
        with instances.registered(name, app.uri):
            reach = f"From another shell: marionette -i {name} get-interactive-elements"
            options.show(f"{result}\n{reach}", data.of(result) | {"instance": name})
            await _stay(app)


def _show(options: Options, result: Result) -> None:
    pictures = result.pictures[-MOST_IMAGES:]
    if options.as_json:
        pngs = {"pngs": [base64.b64encode(png).decode() for png in pictures]} if pictures else {}
        options.show(str(result), data.of(result) | pngs, ok=not result.failed)
        return
    options.show(str(result))
    for number, png in enumerate(pictures, 1):
        path = files.own_folder("cache") / f"picture-{number}.png"
        files.write(path, png)
        print(f"Picture: {path}")


async def _stay(app: App) -> None:
    exiting, loop = asyncio.create_task(app.exited()), asyncio.get_running_loop()
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: loop.call_soon_threadsafe(exiting.cancel))
    await asyncio.sleep(0)  # It first leaves what it knows to the other shells.
    await progress("The app runs until Ctrl-C")
    await asyncio.wait([exiting])
    if not exiting.cancelled():
        raise exiting.result()
