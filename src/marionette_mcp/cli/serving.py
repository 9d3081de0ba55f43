"""`mcp`: the server."""

import asyncio
import gc
import os
import secrets
import sys

import click

from marionette_mcp.cli.options import Options
from marionette_mcp.errors import BadInput


@click.command()
@click.option("--http", is_flag=True, help="Serve streamable HTTP on loopback, with a token, rather than stdio.")
@click.option("--port", type=click.IntRange(0, 65535), default=8765, help="The port for --http. Default: 8765.")
@click.option("--no-evaluate", is_flag=True, help="Leave out the evaluate tool.")
@click.option("--core-tools", is_flag=True, help="Serve only the tools that read, tap, type, wait and reload.")
@click.option("--no-attach", is_flag=True, help="Never load code into an app.")
@click.pass_obj
def mcp(options: Options, http: bool, port: int, no_evaluate: bool, core_tools: bool, no_attach: bool) -> None:
    """Run the MCP server, as marionette_mcp does.

    Over HTTP, clients send `Authorization: Bearer TOKEN`. The token is MARIONETTE_TOKEN or, if that is not set, a
    random one that is printed.
    """
    from marionette_mcp.app.settings import Settings
    from marionette_mcp.library.session import Session
    from marionette_mcp.server import serve_stdio

    gc.set_threshold(2000)  # Unlike the other commands, this one stays.
    attach = not (no_attach or options.no_attach)
    settings = Settings(
        attach=attach,
        evaluate=not no_evaluate,
        connect_timeout=options.timeout,
        core_tools=core_tools,
        confine=True,
        hands_back=True,
    )
    session = Session(settings)
    if not http:
        asyncio.run(serve_stdio(session))
        return
    from marionette_mcp.http_server import serve_http

    token = os.environ.get("MARIONETTE_TOKEN")
    if token is None:
        token = secrets.token_urlsafe(24)
        print(f"Token: {token}", file=sys.stderr)
    if len(token) < 16:
        raise BadInput("MARIONETTE_TOKEN must have at least 16 characters.")
    asyncio.run(serve_http(session, port, token))
