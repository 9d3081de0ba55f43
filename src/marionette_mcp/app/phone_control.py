"""Gets the phone into an app, and changes its set-up."""

from marionette_mcp.app.dispatcher import Dispatcher
from marionette_mcp.app.memory import Memory
from marionette_mcp.debug import swallowing
from marionette_mcp.device.base import Device
from marionette_mcp.errors import Unreachable, Unsupported
from marionette_mcp.facts import Stub
from marionette_mcp.phone.adoption import adopt_clients
from marionette_mcp.phone.changes import Change
from marionette_mcp.phone.link import Changed, Hello, MainFailed
from marionette_mcp.phone.stalls import Stalled


class PhoneControl:
    def __init__(self, device: Device, dispatcher: Dispatcher, memory: Memory) -> None:
        self._device, self._phone, self._dispatcher, self._memory = device, device.phone, dispatcher, memory

    async def hello(self) -> Hello | None:
        return await self._phone.hello() if self._phone.is_present else None

    async def load(self, what: str) -> Hello:
        """The package that an app imports lacks the phone, since that needs `dart:io`."""
        try:
            await self._dispatcher.ready()
        except (MainFailed, Stalled):
            return await self._phone.hello()  # A stub may be just what the next start needs.
        if self._device.why_no_code:
            raise Unsupported(f"{what} is unavailable: {self._device.why_no_code}. Launch the app with no device.")
        if not self._phone.is_present and (why := await self._dispatcher.attach()):
            raise Unsupported(f"{what} needs code of ours that this app lacks, and {why}. Start it with launch.")
        return await self._open()

    async def require_seam(self, what: str) -> Hello:
        await self._dispatcher.ready()
        hello = await self.hello()
        if hello and hello.seam:
            return hello
        loss = next((f" {note}" for note in self._device.losses if note.kind in ("no_seam", "no_phone")), "")
        raise Unsupported(f"{what} needs an app that launch has started headless, with the seam.{loss}")

    async def change(self, change: Change, hello: Hello) -> Changed:
        self._memory.has_setup = True
        changed = await self._phone.change(change)
        if change.requests and not hello.seam:
            await adopt_clients(self._device.connection)
        return changed

    async def unused_stubs(self) -> tuple[Stub, ...]:
        """The steps of an app that has crashed are worth saving too."""
        with swallowing(Unreachable):
            hello = await self.hello()
            return hello.unused if hello else ()
        return ()

    async def on_new_isolate(self) -> None:
        """An app that we did not launch gets its stubs and its model back only once it has started."""
        if not self._phone.is_present and self._memory.has_setup:
            await self._dispatcher.attach()
        if self._phone.is_present and not self._dispatcher.has_seam:
            await self._open()

    async def _open(self) -> Hello:
        hello, connection = await self._phone.open(), self._device.connection
        if hello.journal_id != self._dispatcher.journal_id and (serving := await self._dispatcher.ask("hello", {})):
            # The app's own copy of our package serves, and has a journal of its own.
            forward = {"targetId": hello.journal, "selector": "forwardTo", "argumentIds": [serving["journalObject"]]}
            await connection.call("invoke", forward)
        if not hello.was_open:
            if hello.display:
                await self._device.change_display(hello.display, hello.store, hello.hooks)
                await self._phone.ask("become", hello.display.get("model", {}))
            if hello.has_request_stubs:
                await adopt_clients(connection)
        return hello
