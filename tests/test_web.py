"""What `flutter run` says of a reload in a browser, by the words in its source."""

import asyncio
from types import SimpleNamespace

import pytest

from marionette_mcp.device.base import Device
from marionette_mcp.device.web import Web
from marionette_mcp.errors import OutcomeUnknown, Unreachable


def reload(console, *, full=False):
    """The tool answers with success, whatever it prints."""

    async def restart(**_):
        return None

    device = Web.__new__(Web)
    device.connection = SimpleNamespace(isolate="1")
    device.run = SimpleNamespace(restart=restart, complaints=lambda: console)
    device._reloading = asyncio.Lock()
    asyncio.run(device.reload(full=full))


def test_only_a_reload_that_a_page_took_is_a_success():
    reload("Reloaded application in 120ms.")
    with pytest.raises(Unreachable, match="no browser has loaded it"):
        reload("Recompile complete. No client connected.")


def test_a_restart_that_no_page_took_is_not_left_in_doubt(monkeypatch):
    async def leaves_the_old_isolate(*_, **__):
        raise OutcomeUnknown("The same isolate.")

    monkeypatch.setattr(Device, "reload", leaves_the_old_isolate)
    with pytest.raises(Unreachable, match="no browser has loaded it"):
        reload("Recompile complete. No client connected.", full=True)
    with pytest.raises(OutcomeUnknown):
        reload("Restarted application in 300ms.", full=True)
