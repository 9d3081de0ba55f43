"""Writing files so that neither a failure nor another process loses anything."""

import contextlib
import os
import time
from collections.abc import AsyncIterator, Iterator
from pathlib import Path

from marionette_mcp.errors import BadInput, MarionetteError


def read(path: Path, most: int) -> bytes:
    """A file that a user has named. Raises `BadInput`."""
    try:
        with path.open("rb") as file:
            data = file.read(most + 1)
    except OSError as error:
        raise BadInput(f"Cannot read {path}: {error.strerror}.") from None
    if len(data) > most:
        raise BadInput(f"{path} is over the limit of {most:,} bytes.")
    return data


def write(path: Path, content: str | bytes, *, private: bool = False) -> None:
    """Replaces `path` at once or not at all. An existing file keeps its permissions, and a link stays a link."""
    path = path.resolve()
    draft = path.with_name(f".{path.name}.{os.getpid()}")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        mode = 0o600 if private else path.stat().st_mode if path.exists() else None
        draft.touch(0o666 if mode is None else 0o600)
        draft.write_bytes(content.encode() if isinstance(content, str) else content)
        if mode is not None:
            draft.chmod(mode)
        _replace(draft, path)
    except OSError as error:
        if draft.parent.is_dir():
            draft.unlink(missing_ok=True)
        raise MarionetteError(f"Cannot write {path}: {error.strerror}.") from error


def _replace(draft: Path, path: Path) -> None:
    """Windows replaces no file that a reader or a virus scanner has open, so there we wait for a while."""
    for _ in range(100 if os.name == "nt" else 0):
        with contextlib.suppress(PermissionError):
            draft.replace(path)
            return
        time.sleep(0.05)
    draft.replace(path)


@contextlib.contextmanager
def locked(path: Path, timeout: float = 10) -> Iterator[None]:
    """Keeps other processes from changing `path` between our reading and our writing it."""
    import filelock

    with contextlib.ExitStack() as stack:
        try:
            stack.enter_context(filelock.FileLock(f"{path}.lock", timeout))
        except filelock.Timeout:
            raise MarionetteError(f"Another process keeps {path} locked.", "locked") from None
        except OSError as error:
            raise MarionetteError(f"Cannot write {path}: {error.strerror}.") from error
        yield


@contextlib.asynccontextmanager
async def turn(path: Path, timeout: float) -> AsyncIterator[None]:
    """As `locked`, for long work: other tasks go on while this one waits."""
    import asyncio

    until = time.monotonic() + timeout
    with contextlib.ExitStack() as stack:
        while True:
            try:
                stack.enter_context(locked(path, 0))
                break
            except MarionetteError as error:
                if error.code != "locked" or time.monotonic() > until:
                    raise
            await asyncio.sleep(0.1)
        yield


def own_folder(kind: str) -> Path:
    """Our folder for `cache` or `state`. `MARIONETTE_HOME` moves both."""
    if home := os.environ.get("MARIONETTE_HOME"):
        return Path(home, kind)
    import platformdirs

    return {"cache": platformdirs.user_cache_path, "state": platformdirs.user_state_path}[kind]("marionette-mcp")
