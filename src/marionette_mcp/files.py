"""Writing files so that a failure loses nothing."""

import os
from pathlib import Path

from marionette_mcp.errors import MarionetteError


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
        draft.replace(path)
    except OSError as error:
        if draft.parent.is_dir():
            draft.unlink(missing_ok=True)
        raise MarionetteError(f"Cannot write {path}: {error.strerror}.") from error


def own_folder(kind: str) -> Path:
    """Our folder for `cache` or `state`. `MARIONETTE_HOME` moves both."""
    if home := os.environ.get("MARIONETTE_HOME"):
        return Path(home, kind)
    import platformdirs

    return {"cache": platformdirs.user_cache_path, "state": platformdirs.user_state_path}[kind]("marionette-mcp")
