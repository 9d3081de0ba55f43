"""One JSON-RPC connection, to a VM service or a tooling daemon."""

import asyncio
import contextlib
import itertools
import json
from collections.abc import Callable
from typing import Any, Self

from websockets.asyncio.client import ClientConnection, connect
from websockets.exceptions import ConnectionClosed, InvalidStatus, InvalidURI, WebSocketException

from marionette_mcp import debug
from marionette_mcp.errors import MarionetteError, Unreachable
from marionette_mcp.text import Json, cut
from marionette_mcp.vmservice.uris import address, find_uri, socket_uri

LARGEST_MESSAGE = 64 << 20
METHOD_NOT_FOUND = -32601
SERVICE_DISAPPEARED = 112


class RpcError(MarionetteError):
    def __init__(self, method: str, error: Json) -> None:
        data = error.get("data")
        self.number: int = error.get("code", 0)
        self.details = str((data.get("details") if isinstance(data, dict) else data) or error.get("message"))
        super().__init__(f"The VM service refused {method}: {cut(self.details, 500)}")


class Closed(Unreachable):
    pass


class NoAnswer(Unreachable):
    pass


class Collected(Unreachable):
    """The isolate or the object is gone."""


class VmClient:
    """A closed connection fails all pending calls at once. Errors are `RpcError` or a kind of `Unreachable`."""

    def __init__(self, socket: ClientConnection, uri: str) -> None:
        self.uri = uri
        self.closed = False
        self.on_event: Callable[[str, Json], None] = lambda stream, event: None
        self.on_close: Callable[[], None] = lambda: None
        self._socket = socket
        self._ids = itertools.count()
        self._pending: dict[int, tuple[str, asyncio.Future[Json]]] = {}
        self._outbox: asyncio.Queue[str] = asyncio.Queue()
        self._tasks = [asyncio.create_task(self._read()), asyncio.create_task(self._write())]

    @classmethod
    async def open(cls, uri: str, timeout: float = 5, *, redirected: bool = False) -> Self:
        where = address(uri)
        try:
            socket = await connect(
                uri,
                open_timeout=timeout,
                close_timeout=0.5,
                max_size=LARGEST_MESSAGE,
                ping_interval=None,
                compression=None,
                proxy=None,
            )
        except InvalidURI as error:
            # A VM behind DDS redirects to an http:// address, which the library will not follow.
            if error.uri != uri and not redirected and (target := find_uri(error.uri)):
                return await cls.open(socket_uri(target), timeout, redirected=True)
            raise Unreachable(f"{where} is no usable address: {error.msg}.") from error
        except InvalidStatus as error:
            status = error.response.status_code
            # On the web, the address behind DDS names that of DDS in its refusal.
            named = status == 403 and not redirected and find_uri(bytes(error.response.body).decode(errors="replace"))
            if named and address(named).rpartition(":")[0] == where.rpartition(":")[0]:
                return await cls.open(socket_uri(named), timeout, redirected=True)
            cause = "the auth code is wrong or missing" if status == 403 else "it is no Dart VM service"
            raise Unreachable(f"{where} answered HTTP {status}: {cause}.") from error
        except TimeoutError as error:
            raise Unreachable(f"{where} did not answer within {timeout:g} s.") from error
        except ConnectionRefusedError as error:
            raise Unreachable(f"Nothing listens at {where}: the address changes with each `flutter run`.") from error
        except (OSError, UnicodeError, WebSocketException) as error:
            raise Unreachable(f"Cannot reach a Dart VM service at {where}: {error}.") from error
        return cls(socket, uri)

    def send(self, method: str, params: Json | None = None) -> asyncio.Future[Json]:
        """Queues a request at once. Cancelling the future forgets the answer, and does not undo the request."""
        answer: asyncio.Future[Json] = asyncio.get_running_loop().create_future()
        number = next(self._ids)

        def forget(_: object) -> None:
            self._pending.pop(number, None)
            if not answer.cancelled():
                answer.exception()  # Callers that have stopped waiting need no warning.

        answer.add_done_callback(forget)
        if self.closed:
            answer.set_exception(self._lost())
        else:
            self._pending[number] = (method, answer)
            request = {"jsonrpc": "2.0", "id": number, "method": method, "params": params or {}}
            self._outbox.put_nowait(json.dumps(request))
            debug.log(f"vm > {number} {method}")
        return answer

    async def call(self, method: str, params: Json | None = None, timeout: float = 5) -> Json:
        try:
            async with asyncio.timeout(timeout):
                return await self.send(method, params)
        except TimeoutError:
            raise NoAnswer(f"{address(self.uri)} did not answer {method} within {timeout:g} s.") from None

    async def close(self) -> None:
        """Sends what is queued, then closes. Closing twice is harmless."""
        with contextlib.suppress(TimeoutError):
            async with asyncio.timeout(0 if self.closed else 0.5):
                await self._outbox.join()
        await self._socket.close()
        for task in self._tasks:
            task.cancel()
        await asyncio.wait(self._tasks)

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.close()

    def _lost(self) -> Closed:
        return Closed(f"The app at {address(self.uri)} has exited, or its connection was dropped.")

    async def _write(self) -> None:
        with contextlib.suppress(ConnectionClosed):
            while True:
                await self._socket.send(await self._outbox.get())
                self._outbox.task_done()

    async def _read(self) -> None:
        try:
            async for text in self._socket:
                self._receive(json.loads(text))
        except (ConnectionClosed, ValueError):
            pass
        finally:
            self.closed = True
            for _, answer in list(self._pending.values()):
                if not answer.done():
                    answer.set_exception(self._lost())
            self.on_close()

    def _receive(self, message: Any) -> None:
        if not isinstance(message, dict):
            raise ValueError("not JSON-RPC")
        if message.get("method") == "streamNotify":
            self.on_event(message["params"]["streamId"], message["params"].get("event", {}))
            return
        method, answer = self._pending.get(message.get("id", -1), ("", None))
        if answer is None or answer.done():
            return
        result = message.get("result")
        debug.log(f"vm < {message['id']} {method}", message.get("error", {}).get("message"))
        if "error" in message:
            answer.set_exception(RpcError(method, message["error"]))
        elif not isinstance(result, dict):
            answer.set_exception(Unreachable(f"{address(self.uri)} is no Dart VM service."))
        elif result.keys() - {"type"} == {"code", "message", "data"}:  # An extension's error, under `-d web-server`.
            answer.set_exception(RpcError(method, result))
        elif result.get("kind") == "Expired":
            answer.set_exception(Collected("The VM no longer has that object."))
        elif result.get("type") == "Sentinel":
            answer.set_exception(Collected("The app was restarted."))
        else:
            answer.set_result(result)
