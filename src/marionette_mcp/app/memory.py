"""What we remember of an app between calls. The command line, which has no process of its own, keeps it in a file."""

import contextlib
import copy
import importlib
import re
import threading
import time
import zlib
from pathlib import Path
from urllib.parse import urlsplit

import msgspec

from marionette_mcp import files
from marionette_mcp.events.log import Cursor, Position
from marionette_mcp.steps.recorder import Recording
from marionette_mcp.text import Json

KEPT_DAYS = 7


class Memory(msgspec.Struct):
    # The kind of device, and the isolate that we have prepared.
    device: str | None = None
    isolate: str | None = None
    last_ref: int = 0
    # Whether the phone has a set-up to take up again after a restart.
    has_setup: bool = False
    # What a headless app started from.
    seed: int | None = None
    state: str | None = None
    # The isolate that last began with empty storage, or with that state.
    afresh_in: str | None = None
    # The isolate that `explore` has left and, if there is no phone's folder for that, how far it has got.
    exploration: str = ""
    # How far the log had got at the last reload or restart.
    reloaded_at: Position = {}
    # That of the caller who has no name.
    cursor: Cursor = msgspec.field(default_factory=Cursor)
    recording: Recording = msgspec.field(default_factory=Recording)


def _flat(memory: Memory) -> Json:
    fields: Json = msgspec.to_builtins(memory)
    flat: Json = fields.pop("cursor") | fields.pop("recording") | fields
    return flat


class MemoryFile:
    """The file of one VM."""

    def __init__(self, about: Json, uri: str) -> None:
        # The VM's start time would not do in the name: it is worked out anew for each answer, and varies.
        where = urlsplit(uri)
        name = f"{about.get('pid')}_{where.port}_{zlib.crc32(where.path.encode()):08x}"
        self._path = files.own_folder("state") / "apps" / f"{re.sub('[^0-9a-f_]', '', name)}.json"
        self.memory = self._load()
        self._saved = _flat(self.memory)
        # `save` will need it, and until then most of a command's time goes in waiting for the app.
        threading.Thread(target=importlib.import_module, args=("filelock",)).start()

    def _load(self) -> Memory:
        with contextlib.suppress(OSError, msgspec.DecodeError, TypeError):
            stored = msgspec.json.decode(self._path.read_bytes())
            return msgspec.convert(stored | {"cursor": stored, "recording": stored}, Memory)
        _sweep(self._path.parent)
        return Memory()

    def save(self) -> None:
        """Stores what has changed, and keeps what commands that ran meanwhile have stored."""
        ours, before = _flat(self.memory), self._saved
        if ours == before:
            return
        with files.locked(self._path):
            stored = _flat(self._load())
            merged = stored | {name: value for name, value in ours.items() if value != before[name]}
            merged["last_ref"] = max(stored["last_ref"], ours["last_ref"])
            if ours["steps"][: len(before["steps"])] == before["steps"] and ours["steps"]:
                merged["steps"] = stored["steps"] + ours["steps"][len(before["steps"]) :]
            files.write(self._path, msgspec.json.encode(merged), private=True)
        self._saved = copy.deepcopy(ours)


def _sweep(folder: Path) -> None:
    for old in folder.glob("*.json"):
        with contextlib.suppress(OSError):
            if old.stat().st_mtime < time.time() - KEPT_DAYS * 86400:
                old.unlink()
                Path(f"{old}.lock").unlink()
