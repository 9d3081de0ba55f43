"""What all commands of the command line share: the global options, the app that they name, and output."""

import contextlib
import json
import sys
from collections.abc import AsyncIterator
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, NoReturn

import click

from marionette_mcp import caller, files
from marionette_mcp.errors import BadInput, MarionetteError
from marionette_mcp.text import Json

if TYPE_CHECKING:
    from marionette_mcp.app.app import App
    from marionette_mcp.library.session import Session


@dataclass
class Options:
    uri: str | None
    instance: str | None
    timeout: float
    as_json: bool
    no_attach: bool

    def address(self) -> str | None:
        if not self.instance:
            return self.uri
        from marionette_mcp.cli import instances

        source = click.get_current_context().find_root().get_parameter_source("uri")
        if self.uri and source == click.core.ParameterSource.COMMANDLINE:
            raise BadInput("Pass either --uri or --instance.")
        return instances.uri_of(self.instance)

    @contextlib.asynccontextmanager
    async def session(self, *, follow: bool = False) -> AsyncIterator["Session"]:
        """A command that stays for longer than one call has its apps followed."""
        from marionette_mcp.app.settings import Settings
        from marionette_mcp.library.session import Session

        session = Session(
            Settings(
                attach=not self.no_attach,
                connect_timeout=self.timeout,
                follow=follow,
                remember=True,
                replace_pictures=True,
            )
        )
        try:
            with caller.named("", progress):
                yield session
        finally:
            await session.close()

    @contextlib.asynccontextmanager
    async def app(self) -> AsyncIterator["App"]:
        async with self.session() as session:
            yield await session.open(self.address())

    def show(self, text: str, data: Json | None = None, *, ok: bool = True) -> None:
        print(json.dumps({"ok": ok, "text": text, **(data or {})}) if self.as_json else text, flush=True)


def _prefer_json(ctx: click.Context, _: object, value: bool) -> None:
    if value and ctx.obj:
        ctx.obj.as_json = True


json_option = click.option("--json", is_flag=True, expose_value=False, callback=_prefer_json, hidden=True)
FILE = click.Path(path_type=Path, dir_okay=False)
coverage_option = click.option("--coverage", type=FILE, help="Write which of the app's lines ran to this lcov file.")


async def write_coverage(app: "App", file: Path) -> None:
    from marionette_mcp.coverage import lcov

    files.write(file, lcov.text(lcov.of(await app.coverage())))


async def progress(message: str) -> None:
    print(f"{message.rstrip('.')}…", file=sys.stderr, flush=True)


def fail(error: MarionetteError, *, as_json: bool) -> NoReturn:
    if as_json:
        from marionette_mcp.render import data

        print(json.dumps({"ok": False, "error": str(error), **data.of_error(error)}))
    else:
        print(error, file=sys.stderr)
    sys.exit(error.exit_code)
