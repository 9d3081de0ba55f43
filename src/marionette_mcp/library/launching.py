"""A launch that goes on when its call is given up, since a build outlasts many clients' patience."""

import asyncio
import time
from collections.abc import Coroutine
from typing import Any

from marionette_mcp import caller
from marionette_mcp.errors import MarionetteError
from marionette_mcp.results import Connected

HEARTBEAT = 5.0


class Launching:
    def __init__(self, wanted: object, work: Coroutine[Any, Any, Connected]) -> None:
        # Equal for calls that ask for the same.
        self.wanted = wanted
        self._began = time.monotonic()
        self._news: list[str] = []
        self._changed = asyncio.Event()
        self._has_instructed = False
        with caller.named(caller.name(), self._on_progress):
            self.task = asyncio.create_task(work)
        self.task.add_done_callback(self._on_end)

    def __str__(self) -> str:
        return f"{(self._news or ['Starting'])[-1].rstrip('.')} ({time.monotonic() - self._began:.0f} s)"

    async def join(self, *, hands_back: bool) -> Connected:
        """Tells the caller of its progress. One that `hands_back` raises an instruction, as progress may go unseen."""
        told = max(0, len(self._news) - 1)
        while not self.task.done():
            fresh, told = self._news[told:], len(self._news)
            self._changed.clear()
            for message in fresh:
                if isinstance(message, caller.Instruction) and hands_back and not self._has_instructed:
                    self._has_instructed = True
                    raise MarionetteError(f"{message}, and then call connect. The launch goes on.", "waiting")
                await caller.progress(message)
            try:
                await asyncio.wait_for(self._changed.wait(), HEARTBEAT)
            except TimeoutError:
                await caller.progress(str(self))
        if self.task.cancelled():
            raise MarionetteError("The launch was ended by another call.")
        return self.task.result()

    async def cancel(self) -> None:
        self.task.cancel()
        await asyncio.wait([self.task])

    async def _on_progress(self, message: str) -> None:
        self._news.append(message)
        self._changed.set()

    def _on_end(self, task: asyncio.Task[Connected]) -> None:
        self._changed.set()
        if not task.cancelled():
            task.exception()  # Nobody may ever ask for it.
