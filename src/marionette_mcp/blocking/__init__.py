"""The library without `await`. Its calls run on one thread of ours, which also follows the apps in between."""

from marionette_mcp.blocking.methods import App, connect, diff, launch

__all__ = ["App", "connect", "diff", "launch"]
