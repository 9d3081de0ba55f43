"""An app that we started with `flutter run --machine`."""

import asyncio
import contextlib
import itertools
import json
import os
import re
import sys
from asyncio.subprocess import Process
from collections import deque
from pathlib import Path

from marionette_mcp import caller
from marionette_mcp.errors import BadInput, MarionetteError, Unreachable
from marionette_mcp.flutter import diagnostics, processes, sdk, stacks
from marionette_mcp.flutter.project import path_of
from marionette_mcp.text import Json, cut, one_line, quote

# On Windows, `flutter` is a batch file, whose arguments a shell reads again.
SHELL_SIGNS = re.compile(r'[&|<>^%!"\r\n]')
_KEEPER = Path(__file__).with_name("keeper.py")
_STOP = "marionette-stop"


class DidNotStart(MarionetteError):
    code = "did_not_start"

    def __init__(self, message: str, compile_errors: list[str]) -> None:
        super().__init__(message)
        self.compile_errors = compile_errors


class TooSlow(DidNotStart):
    pass


async def resolve_packages(project: Path, timeout: float) -> None:
    """`flutter run` would do it too, but we need to know the app's packages before."""
    config = sdk.package_config(project)
    is_current = config.exists() and all(
        spec.stat().st_mtime <= config.stat().st_mtime for spec in project.glob("pubspec*.yaml")
    )
    if is_current and any(path_of(p["rootUri"]) == project for p in sdk.packages_of(project).values()):
        return
    await caller.progress("Getting packages")
    async with processes.running([(await sdk.found(project)).flutter, "pub", "get"], timeout, project) as pub:
        output = (await pub.communicate())[0].decode(errors="replace").splitlines()
    if pub.returncode:
        said = "\n".join(quote(cut(line, 300)) for line in output[-15:])
        raise DidNotStart(f"The app did not start: `flutter pub get` failed.\n{said}", [])


class FlutterRun:
    """The tool's process: it builds, reloads and stops the app, and its console says what went wrong."""

    def __init__(self, process: Process, project: Path) -> None:
        self.uri = self.device = ""
        self.has_stopped_app = False
        self._process = process
        self._project = project
        self._app_id = ""
        self._output: deque[str] = deque(maxlen=400)
        self._uncaught: deque[str] = deque(maxlen=20)
        # On the web, the app's prints come unmarked on the same stream, and must not pass for answers.
        self._ids = (f"marionette-{number}" for number in itertools.count())
        self._answers: dict[str, asyncio.Future[Json]] = {}
        self._news: asyncio.Queue[str | bool] = asyncio.Queue()
        self._awaited = {"app.debugPort", "app.started"}  # On the web, they come in either order.
        self._reader = asyncio.create_task(self._read())

    @classmethod
    async def start(
        cls, project: Path, options: list[str], timeout: float, env: dict[str, str] | None = None
    ) -> "FlutterRun":
        """Returns once the app runs. If it does not come to that, nothing is left running."""
        if os.name == "nt" and (bad := next(filter(SHELL_SIGNS.search, options), None)):
            name = bad.partition("=")[0]
            raise BadInput(f'On Windows, {name} cannot hold & | < > ^ % ! or ". Values in defines can.')
        tool = sdk.require_supported(await sdk.found(project)).flutter
        command: list[str | Path] = [sys.executable, "-P", _KEEPER, tool, "run", "--machine", *options]
        run = cls(await processes.start(command, project, env), project)
        try:
            async with asyncio.timeout(timeout):
                while isinstance(news := await run._news.get(), str):
                    await caller.progress(news)
            if not news:
                raise DidNotStart(f"The app did not start.\n{run.complaints()}", run.compile_errors())
        except BaseException as error:
            run.kill()
            if isinstance(error, TimeoutError):
                late = f"The app did not start within {timeout:g} s.\n{run.complaints()}"
                raise TooSlow(late, []) from None
            raise
        return run

    async def restart(self, *, full: bool, timeout: float) -> str | None:
        """Reloads or restarts. Returns the tool's reason if that failed."""
        self._output.clear()
        try:
            answer = await self._request("app.restart", {"fullRestart": full, "reason": "manual"}, timeout)
        except TimeoutError:
            raise Unreachable(f"`flutter run` did not answer within {timeout:g} s.") from None
        result = answer.get("result") or {"code": 1, "message": answer.get("error")}
        return None if result["code"] == 0 else str(result.get("message"))

    def take_uncaught(self) -> list[str]:
        taken = list(self._uncaught)
        self._uncaught.clear()
        return taken

    def compile_errors(self) -> list[str]:
        return diagnostics.from_compiler(self._output, self._project)

    def complaints(self) -> str:
        """The compiler's errors or, if it had none, the end of the tool's output."""
        end = stacks.shortened(self._output)[-15:]
        return "\n".join(self.compile_errors() or [quote(cut(line, 300)) for line in end])

    def line_with(self, text: str) -> str | None:
        """The first that the tool has printed since the last reload or restart began."""
        return next((line for line in self._output if text in line), None)

    def kill(self) -> None:
        processes.kill_tree(self._process)

    async def stop(self) -> None:
        """The keeper asks the tool to stop the app, and then ends whatever is left."""
        assert self._process.stdin
        try:
            self._process.stdin.close()
            with contextlib.suppress(TimeoutError):
                await asyncio.wait_for(self._process.wait(), 17)
        finally:
            self.kill()
        await asyncio.wait([self._reader], timeout=2)
        self._reader.cancel()

    async def _request(self, method: str, params: Json, timeout: float) -> Json:
        assert self._process.stdin
        if self._reader.done():
            raise Unreachable("`flutter run` has ended. Launch the app again.")
        number = next(self._ids)
        answer: asyncio.Future[Json] = asyncio.get_running_loop().create_future()
        self._answers[number] = answer
        request = {"id": number, "method": method, "params": {"appId": self._app_id, **params}}
        self._process.stdin.write(f"{json.dumps([request])}\n".encode())
        try:
            return await asyncio.wait_for(answer, timeout)
        finally:
            del self._answers[number]

    async def _read(self) -> None:
        assert self._process.stdout
        while not self._process.stdout.at_eof():
            with contextlib.suppress(ValueError):  # A line that is too long, or only looks like a message.
                line = (await self._process.stdout.readline()).decode(errors="replace").rstrip()
                if line.startswith('[{"') and line.endswith("}]"):
                    self._receive(json.loads(line)[0])
                elif line:
                    self._uncaught.extend(re.findall(r"\[ERROR:flutter/.*?\] Unhandled Exception: (.{1,300})", line))
                    self._output.append(cut(line, 1000))
        self._news.put_nowait(False)
        for answer in self._answers.values():
            if not answer.done():
                answer.set_exception(Unreachable("`flutter run` has ended. Launch the app again."))

    def _receive(self, message: Json) -> None:
        event, params = message.get("event"), message.get("params") or {}
        if message.get("id") == _STOP or event == "app.stop":
            self.has_stopped_app |= "error" not in message
        if event is None:
            answer = self._answers.get(str(message.get("id")))
            if answer and not answer.done():
                answer.set_result(message)
        elif event in ("app.log", "daemon.logMessage", "app.stop"):
            self._output.extend(
                str(params.get("log") or params.get("message") or params.get("error") or "").splitlines()
            )
        elif not self._awaited:
            return
        elif event == "app.start":
            self._app_id, self.device = params["appId"], params["deviceId"]
        elif event == "app.webLaunchUrl" and not params.get("launched"):
            self._news.put_nowait(caller.Instruction(f"Open {one_line(params['url'])} in a browser"))
        elif event == "app.progress" and params.get("message"):
            self._news.put_nowait(params["message"])
        elif event in self._awaited:
            self._awaited.remove(event)
            self.uri = params.get("wsUri", self.uri)
            if not self._awaited:
                assert self._process.stdin
                stop = {"id": _STOP, "method": "app.stop", "params": {"appId": self._app_id}}
                self._process.stdin.write(f"farewell {json.dumps([stop])}\n".encode())
                self._news.put_nowait(True)
