"""Child processes that never outlive the work that they were started for."""

import asyncio
import contextlib
import os
from asyncio.subprocess import PIPE, STDOUT, Process
from collections.abc import AsyncIterator, Mapping, Sequence
from pathlib import Path

from marionette_mcp.errors import MarionetteError

LONGEST_LINE = 16 << 20


async def start(
    command: Sequence[str | Path], cwd: Path | None = None, env: Mapping[str, str] | None = None
) -> Process:
    """Its errors are merged into its output, so that the order of the two is kept."""
    try:
        return await asyncio.create_subprocess_exec(
            *command,
            cwd=cwd,
            env={**os.environ, **(env or {})},
            stdin=PIPE,
            stdout=PIPE,
            stderr=STDOUT,
            limit=LONGEST_LINE,
        )
    except OSError as error:
        raise MarionetteError(f"Cannot run {command[0]}: {error.strerror}.") from error


def kill_tree(process: Process) -> None:
    import psutil

    if process.returncode is not None:
        return
    with contextlib.suppress(psutil.Error):
        for child in psutil.Process(process.pid).children(recursive=True):
            with contextlib.suppress(psutil.Error):
                child.kill()
    with contextlib.suppress(ProcessLookupError):
        process.kill()


@contextlib.asynccontextmanager
async def running(command: Sequence[str | Path], timeout: float, cwd: Path | None = None) -> AsyncIterator[Process]:
    process = await start(command, cwd)
    try:
        async with asyncio.timeout(timeout):
            yield process
    except TimeoutError:
        raise MarionetteError(f"{Path(command[0]).name} did not finish within {timeout:g} s.") from None
    finally:
        kill_tree(process)
        await process.communicate()
