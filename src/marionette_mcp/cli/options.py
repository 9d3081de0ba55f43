"""What all commands of the command line share: the global options, the app that they name, and output."""

import contextlib
import json
import sys
from collections.abc import AsyncIterator
from dataclasses import dataclass
from typing import TYPE_CHECKING, NoReturn

import click

from marionette_mcp.errors import BadInput, MarionetteError
from marionette_mcp.text import Json, without_auth_codes

if TYPE_CHECKING:
    from marionette_mcp.app.session import Session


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
    async def session(self, *, connected: bool = True) -> AsyncIterator["Session"]:
        from marionette_mcp.app.app import Settings
        from marionette_mcp.app.session import Session

        session = Session(Settings(attach=not self.no_attach, one_shot=True, connect_timeout=self.timeout))
        try:
            if connected:
                await session.connect(self.address(), None, progress)
            yield session
        finally:
            await session.close()

    def show(self, text: str, data: Json | None = None, *, ok: bool = True) -> None:
        output = json.dumps({"ok": ok, "text": text, **(data or {})}) if self.as_json else text
        print(without_auth_codes(output), flush=True)


def _prefer_json(ctx: click.Context, _: object, value: bool) -> None:
    if value and ctx.obj:
        ctx.obj.as_json = True


json_option = click.option("--json", is_flag=True, expose_value=False, callback=_prefer_json, hidden=True)


async def progress(message: str) -> None:
    print(f"{message.rstrip('.')}…", file=sys.stderr, flush=True)


def fail(error: MarionetteError, *, as_json: bool) -> NoReturn:
    message = without_auth_codes(str(error))
    if as_json:
        print(json.dumps({"ok": False, "error": message, "exit_code": error.exit_code}))
    else:
        print(message, file=sys.stderr)
    sys.exit(error.exit_code)
