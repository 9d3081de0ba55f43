"""An MCP client of the official SDK, with plain calls in place of coroutines."""

import base64
import contextlib
import os
import re
import time

from anyio.from_thread import start_blocking_portal
from mcp import Client, StdioServerParameters

from tests.support import BIN


class Answer(str):
    """A reply's text, with its images."""

    @classmethod
    def of(cls, result):
        answer = cls("\n".join(part.text for part in result.content if part.type == "text"))
        answer.images = [base64.b64decode(part.data) for part in result.content if part.type == "image"]
        answer.failed = bool(result.is_error)
        return answer

    def line(self, *parts):
        """The one line that holds all of `parts`."""
        found = [line for line in self.splitlines() if all(part in line for part in parts)]
        assert len(found) == 1, f"{len(found)} lines hold {parts}:\n{self}"
        return found[0]

    def ref(self, *parts):
        return re.search(r"\be\d+\b", self.line("Type:", *parts))[0]


class Agent:
    """`agent.tap(text="Save")` calls a tool and insists that it worked; `agent.fails("tap", …)` that it did not."""

    def __init__(self, *flags, cwd=None, env=None, mode="auto", command=BIN / "marionette_mcp", transport=None):
        self.notifications = []
        self.progress = []
        server = transport or StdioServerParameters(
            command=str(command), args=list(flags), cwd=cwd, env=os.environ | (env or {})
        )
        self._stack = contextlib.ExitStack()
        self.portal = self._stack.enter_context(start_blocking_portal())
        client = Client(server, mode=mode, message_handler=self._on_message)
        self.client = self._stack.enter_context(self.portal.wrap_async_context_manager(client))

    async def _on_message(self, message):
        self.notifications.append(getattr(message, "method", message))

    async def _on_progress(self, progress, total, message):
        self.progress.append(message)

    async def _call(self, tool, args):
        return Answer.of(await self.client.call_tool(tool, args, progress_callback=self._on_progress))

    def start(self, tool, /, **args):
        """A future of the answer. Cancelling it cancels the call."""
        return self.portal.start_task_soon(self._call, tool, args)

    def call(self, tool, /, **args):
        return self.start(tool, **args).result()

    def does(self, tool, /, **args):
        answer = self.call(tool, **args)
        assert not answer.failed, answer
        return answer

    def fails(self, tool, /, **args):
        answer = self.call(tool, **args)
        assert answer.failed, answer
        assert "our bug" not in answer, answer
        return answer

    def __getattr__(self, tool):
        return lambda **args: self.does(tool, **args)

    def screen(self, **args):
        return self.does("get_interactive_elements", **args)

    def tools(self):
        result = self.portal.call(lambda: self.client.list_tools(cache_mode="bypass"))
        return {tool.name: tool for tool in result.tools}

    def hear_of_tool_changes(self):
        """A list that grows when the server says that its tools have changed."""
        if self.client.protocol_version < "2026-07-28":
            return self.notifications

        async def listen(task_status):
            async with self.client.listen(tools_list_changed=True) as changes:
                task_status.started()
                async for change in changes:
                    self.notifications.append(change)

        listening, _ = self.portal.start_task(listen)
        self._stack.callback(listening.cancel)
        return self.notifications

    def close(self):
        self._stack.close()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.close()


def eventually(check, seconds=20):
    """The first true result of `check`."""
    until = time.monotonic() + seconds
    while not (result := check()):
        assert time.monotonic() < until, "It did not come to pass."
        time.sleep(0.05)
    return result
