"""`diff`, which takes its ref and its flows by position, and writes reports for CI."""

import asyncio
import contextlib
import traceback
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import click

from marionette_mcp import catalog, files
from marionette_mcp.cli import tools
from marionette_mcp.cli.flows import expanded
from marionette_mcp.cli.options import FILE, Options, coverage_option, json_option
from marionette_mcp.coverage import lcov
from marionette_mcp.errors import MarionetteError, Unreachable
from marionette_mcp.flutter.project import root_above
from marionette_mcp.render import data, diff_reports
from marionette_mcp.results import Diff
from marionette_mcp.text import Json

_TOOL = catalog.ALL["diff"]
_PARAMS = [param for name, param in _TOOL.params.items() if name not in ("ref", "flows", "app")]


@click.command(params=[option for param in _PARAMS for option in tools.options_for(param)])
@click.argument("words", metavar="[REF] [FLOW...]", nargs=-1)
@click.option("--html", type=FILE, help="Also write the report, with before and after side by side, to this file.")
@click.option("--junit", type=FILE, help="Write JUnit XML to this file.")
@click.option("--markdown", type=FILE, help="Write a summary for a pull request to this file.")
@coverage_option
@json_option
@click.pass_obj
def diff(options: Options, /, words: tuple[str, ...], **given: Any) -> None:
    """Run the app at REF (HEAD) and as it is now, and report what differs. With no FLOW it explores.

    Exits with 0 if nothing differs, 1 if something does, and 3 if it could not compare them.
    """
    has_ref = bool(words) and not words[0].lower().endswith((".yaml", ".yml"))
    flows = expanded(tuple(map(Path, words[1:] if has_ref else words)))
    args = {param.name: tools.value_of(param, given) for param in _PARAMS}
    if flows and not args["project"]:
        args["project"] = root_above(flows[0].resolve().parent)
    reports: dict[str, Callable[[Diff], str | bytes]] = {
        "html": diff_reports.page,
        "junit": diff_reports.junit,
        "markdown": diff_reports.markdown,
        "coverage": lambda result: lcov.text(lcov.of(result.coverage)),
    }
    args |= {"ref": words[0] if has_ref else None, "flows": [*map(str, flows)] or None}
    with _failing_with_3():
        for name in reports:
            if given[name] and given[name].is_file():  # An earlier run's must not pass for that of one that fails.
                files.write(given[name], "")
        result = asyncio.run(_run(options, args))
        for name, write in reports.items():
            if given[name]:
                files.write(given[name], write(result))
    options.show(str(result), data.of(result), ok=not result.failed)
    click.get_current_context().exit(int(result.failed))


@contextlib.contextmanager
def _failing_with_3() -> Iterator[None]:
    """Other commands fail with the exit code 1, which here means only that something differs."""
    try:
        yield
    except MarionetteError as error:
        if error.exit_code == 1:
            error.exit_code = Unreachable.exit_code
        raise
    except Exception as error:
        traceback.print_exc()
        raise Unreachable(f"diff has failed: {error!r}", "failed") from error


async def _run(options: Options, args: Json) -> Diff:
    async with options.session() as session:
        return await session.diff(**args)
