"""What pytest loads in every run where Marionette is installed. A pytest older than 7 runs on without the plugin."""

import pytest

pytest_plugins = ["marionette_mcp.pytest_plugin"] if hasattr(pytest, "StashKey") else []
