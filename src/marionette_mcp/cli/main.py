"""`marionette` and `marionette_mcp`. A command's module is imported only when it is used, to keep each call quick."""

import atexit
import contextlib
import gc
import importlib
import io
import os
import sys

import click

from marionette_mcp import __version__
from marionette_mcp.cli.options import Options, fail
from marionette_mcp.errors import MarionetteError

# The commands that are not derived from a tool, and their modules.
OWN = {
    "register": "instances",
    "unregister": "instances",
    "list": "instances",
    "devices": "instances",
    "doctor": "doctor",
    "init": "setup",
    "replay": "flows",
    "export": "flows",
    "diff": "diffing",
    "record-video": "video",
    "mcp": "serving",
    "help-ai": "guides",
    "completion": "guides",
}
EXIT_CODES = "0 done, 1 not done, 2 bad input, 3 app unreachable, 4 outcome unknown, 130 interrupted"


class Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        from marionette_mcp import catalog

        return [*(name.replace("_", "-") for name in catalog.ALL if name not in OWN), *OWN]

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name in OWN:
            module = importlib.import_module(f"marionette_mcp.cli.{OWN[cmd_name]}")
            return next(c for c in vars(module).values() if isinstance(c, click.Command) and c.name == cmd_name)
        from marionette_mcp.cli import tools

        return tools.command_for(cmd_name.replace("-", "_"))

    def invoke(self, ctx: click.Context) -> object:
        try:
            return super().invoke(ctx)
        except MarionetteError as error:
            fail(error, as_json=bool(ctx.obj and ctx.obj.as_json))
        except KeyboardInterrupt:
            ctx.exit(130)


@click.group(
    "marionette",
    cls=Commands,
    epilog=f"Exit codes: {EXIT_CODES}.",
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110},
)
@click.option("--uri", envvar="MARIONETTE_URI", help="The app's VM service URI. By default the running app is found.")
@click.option("-i", "--instance", metavar="NAME", help="An app that was registered under this name.")
@click.option("--timeout", type=click.FloatRange(0.1, 600), default=5, help="Seconds to wait for the connection.")
@click.option("--json", "as_json", is_flag=True, help="Print one JSON object.")
@click.option("--no-attach", is_flag=True, help="Never load code into an app.")
@click.version_option(__version__, prog_name="marionette")
@click.pass_context
def group(ctx: click.Context, /, **options: object) -> None:
    """Reads and drives a running Flutter app."""
    ctx.obj = Options(**options)  # type: ignore[arg-type]


class _QuickExit:
    """Skips taking the interpreter apart, which is a twentieth of a command. Threads and exit handlers end first."""

    def __init__(self) -> None:
        self.status: object = None
        atexit.register(self._exit)  # Handlers that are registered later run earlier.

    def _exit(self) -> None:
        with contextlib.suppress(OSError, ValueError, AttributeError):  # Python reports a closed stream by itself.
            if isinstance(self.status, int):
                sys.stdout.flush()
                sys.stderr.flush()
                os._exit(self.status)


def main() -> None:
    quick_exit = _QuickExit()
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")
    # A command is over in a moment, of which collecting garbage among its imports would take a tenth.
    gc.set_threshold(100_000)
    try:
        # On Windows, click would otherwise expand *, ~ and %NAME% in a text to type or a URL pattern.
        group(prog_name="marionette", windows_expand_args=False)
    except SystemExit as end:
        quick_exit.status = end.code
        raise


def serve() -> None:
    sys.argv[1:1] = [] if sys.argv[1:] == ["--version"] else ["mcp"]
    main()
