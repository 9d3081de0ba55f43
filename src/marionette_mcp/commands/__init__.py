"""Every command, declared once. MCP tools, CLI flags, flow steps and the reference all derive from here."""

from marionette_mcp.commands import (  # noqa: F401 - Importing a family declares its commands.
    connecting,
    custom,
    displays,
    explaining,
    gestures,
    keyboard,
    reading,
    reloading,
    steps,
)
from marionette_mcp.commands.declaration import COMMANDS, Call, Command, Reply

__all__ = ["COMMANDS", "Call", "Command", "Reply"]
