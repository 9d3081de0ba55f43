"""The tool's end of the VM service: it calls, and it answers the services that it registered."""

import asyncio
import itertools
import json
from collections.abc import Awaitable, Callable
from typing import Any

from websockets.asyncio.client import ClientConnection
from websockets.exceptions import ConnectionClosed

Json = dict[str, Any]


class RpcError(Exception):
    def __init__(self, code: int, message: str, details: str = "") -> None:
        super().__init__(message)
        self.body = {"code": code, "message": message, "data": {"details": details}}


class Peer:
    def __init__(self, socket: ClientConnection) -> None:
        self.services: dict[str, Callable[[Json], Awaitable[Json]]] = {}
        self.on_event: Callable[[Json], None] = lambda event: None
        self._socket = socket
        self._ids = itertools.count()
        self._pending: dict[int, asyncio.Future[Json]] = {}
        self._tasks = {asyncio.create_task(self._read())}

    async def call(self, method: str, **params: Any) -> Json:
        number = next(self._ids)
        reply = self._pending[number] = asyncio.get_running_loop().create_future()
        await self._socket.send(json.dumps({"jsonrpc": "2.0", "id": number, "method": method, "params": params}))
        message = await reply
        if "error" in message:
            raise RpcError(message["error"]["code"], message["error"]["message"])
        return dict(message["result"])

    async def _read(self) -> None:
        try:
            async for text in self._socket:
                message = json.loads(text)
                if "method" not in message:
                    self._pending.pop(message["id"]).set_result(message)
                elif message["method"] == "streamNotify":
                    self.on_event(message["params"]["event"])
                else:
                    task = asyncio.create_task(self._answer(message))
                    self._tasks.add(task)
                    task.add_done_callback(self._tasks.discard)
        except ConnectionClosed:
            pass

    async def _answer(self, request: Json) -> None:
        try:
            body = {"result": await self.services[request["method"]](request.get("params", {}))}
        except RpcError as error:
            body = {"error": error.body}
        await self._socket.send(json.dumps({"jsonrpc": "2.0", "id": request["id"], **body}))
