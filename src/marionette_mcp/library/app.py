"""`App` as a program gets it."""

from marionette_mcp.app import app
from marionette_mcp.explore.tool import Exploring


class App(Exploring, app.App):
    """A running Flutter app, which stays usable across its restarts. `connect` and `launch` make one.

    Each tool is a method. It returns a typed result, or raises `Refused` or another `MarionetteError`.
    """
