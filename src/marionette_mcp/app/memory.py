"""What we remember of an app from one command to the next: refs, log cursors and the steps taken."""

import contextlib
import json
import re
import time
import zlib
from dataclasses import asdict, dataclass, field
from pathlib import Path
from urllib.parse import urlsplit

from marionette_mcp import files
from marionette_mcp.text import Json

MOST_STEPS = 5000
MOST_CHARACTERS = 2_000_000
KEPT_DAYS = 7
RESTART = "hot_restart"


@dataclass
class Memory:
    isolate: str | None = None
    last_ref: int = 0
    # App times in ms: up to which errors have been reported, and logs read. `lines_read` counts those of that very ms.
    errors_told: int = 0
    logs_read: int = 0
    lines_read: int = 0
    # As a flow has them: a password is a `${VARIABLE}`.
    steps: list[Json] = field(default_factory=list)
    characters: int = 0
    overflowed: bool = False
    screen: list[int] | None = None

    def record(self, command: str, args: Json) -> None:
        self.characters += len(str(args))
        self.overflowed = self.overflowed or len(self.steps) >= MOST_STEPS or self.characters > MOST_CHARACTERS
        if not self.overflowed:
            self.steps.append({"command": command, "args": args})

    def since_restart(self) -> list[Json]:
        restarts = [i for i, step in enumerate(self.steps) if step["command"] == RESTART]
        return self.steps[restarts[-1] + 1 :] if restarts else list(self.steps)


def file_for(about: Json, uri: str) -> Path:
    """Where the command line, which has no process of its own between commands, keeps its memory of one VM.

    The VM's start time would not do in the name: it is worked out anew for each answer, and varies.
    """
    where = urlsplit(uri)
    name = f"{about.get('pid')}_{where.port}_{zlib.crc32(where.path.encode()):08x}"
    return files.own_folder("state") / "apps" / f"{re.sub('[^0-9a-f_]', '', name)}.json"


def load(path: Path) -> Memory:
    with contextlib.suppress(OSError, ValueError, TypeError):
        return Memory(**json.loads(path.read_bytes()))
    for old in path.parent.glob("*.json"):
        with contextlib.suppress(OSError):
            if old.stat().st_mtime < time.time() - KEPT_DAYS * 86400:
                old.unlink()
    return Memory()


def save(path: Path, memory: Memory, loaded: Memory) -> None:
    """Stores what has changed since `loaded`, and keeps what commands that ran meanwhile have stored."""
    ours, before = asdict(memory), asdict(loaded)
    if ours == before:
        return
    stored = asdict(load(path))
    merged = stored | {name: value for name, value in ours.items() if value != before[name]}
    merged["last_ref"] = max(stored["last_ref"], memory.last_ref)
    if memory.steps[: len(loaded.steps)] == loaded.steps:
        merged["steps"] = stored["steps"] + memory.steps[len(loaded.steps) :]
    files.write(path, json.dumps(merged), private=True)
