"""The folder that a run writes to. Only what an earlier run wrote there is ever deleted or replaced."""

import contextlib
import hashlib
import re
from collections.abc import Iterable
from pathlib import Path

import msgspec

from marionette_mcp import files

_OUR_NAMES = re.compile(r"difference-\d+(\.yaml|-before\.png|-after\.png)|responses\.har|report\.html", re.IGNORECASE)
_RECORD = ".marionette-diff.json"


class Output:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        # The hash of each file that we have written, by its name.
        self._written: dict[str, str] = {}
        with contextlib.suppress(OSError, msgspec.DecodeError):
            self._written = msgspec.json.decode((folder / _RECORD).read_bytes(), type=dict[str, str])

    @classmethod
    def cleared(cls, wanted: Path, inputs: Iterable[Path]) -> "Output":
        """`wanted` or, if that would cost an input or a file of the user's, the first `run-N` in it that would not."""
        kept = {path.resolve() for path in inputs}
        output, number = cls(wanted), 1
        while not all(output._is_ours(path) and path.resolve() not in kept for path in output._in_the_way()):
            number += 1
            output = cls(wanted / f"run-{number}")
        # An earlier run's files must not pass for this one's.
        for path in output._in_the_way():
            path.unlink()
        output._written = {}
        if not output.folder.exists():
            files.write(output.folder / ".gitignore", "*\n")
        return output

    def write(self, name: str, content: str | bytes, *, private: bool = False) -> Path:
        files.write(path := self.folder / name, content, private=private)
        self._written[name] = _hash_of(path)
        files.write(self.folder / _RECORD, msgspec.json.encode(self._written))
        return path

    def _in_the_way(self) -> list[Path]:
        paths = self.folder.iterdir() if self.folder.is_dir() else ()
        return [path for path in paths if _OUR_NAMES.fullmatch(path.name)]

    def _is_ours(self, path: Path) -> bool:
        """A file that has been edited since is the user's. An empty one may be a report that `--html` has emptied."""
        if path.is_symlink() or not path.is_file() or path.name not in self._written:
            return False
        return not path.stat().st_size or self._written[path.name] == _hash_of(path)


def _hash_of(path: Path) -> str:
    return hashlib.sha256(path.read_bytes()).hexdigest()
