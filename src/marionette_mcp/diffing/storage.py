"""What an app has stored, as lines that can be compared."""

import contextlib
import itertools
import json
import re
import shutil
import sqlite3
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path

from marionette_mcp.diffing import message_codec
from marionette_mcp.diffing.observations import Line, digest, fields
from marionette_mcp.secrets.credentials import is_secret_field
from marionette_mcp.text import HIDDEN, bare, quote

MOST_FILES, MOST_LINES, LARGEST_FILE = 500, 2000, 20 << 20
_SQLITE = b"SQLite format 3\0"
_ENCODED_MAP = b"\x0d"
_HALF_WRITTEN = ("-wal", "-shm", "-journal", ".lock", ".draft")
_FIELD = re.compile(r'("(?:[^"\\]|\\.)*"): (.*)')
# An app expects to lose what is in these.
_PASSING_FOLDERS = ("tmp", "cache")


class Storage:
    """Reads a file again only when it has changed."""

    def __init__(self) -> None:
        self._known: dict[Path, tuple[object, list[Line]]] = {}

    def lines(self, folder: Path, without_secrets: Callable[[str], str]) -> list[Line]:
        paths = (
            path
            for path in sorted(folder.rglob("*"))
            if path.relative_to(folder).parts[0] not in _PASSING_FOLDERS and not path.name.endswith(_HALF_WRITTEN)
        )
        found = []
        for path in itertools.islice((path for path in paths if path.is_file() and not path.is_symlink()), MOST_FILES):
            # The app may delete or rewrite a file meanwhile. The next look then reads it.
            with contextlib.suppress(OSError, sqlite3.Error):
                parts = [it.stat() for it in (path, Path(f"{path}-wal")) if it.exists()]
                version = [(status.st_mtime_ns, status.st_size) for status in parts]
                if path not in self._known or self._known[path][0] != version:
                    name = bare(path.relative_to(folder).as_posix())
                    texts = itertools.islice(_contents(path), MOST_LINES)
                    self._known[path] = (
                        version,
                        [Line("stored", f"{name} {without_secrets(it)}") for it in map(_without_credential, texts)],
                    )
                found += self._known[path][1]
        return found


def _without_credential(field: str) -> str:
    """A value is hidden if any part of its name, such as `auth.tokens[0]`, is a credential's."""
    found = _FIELD.fullmatch(field)
    if not found or HIDDEN in found[2] or not any(map(is_secret_field, re.findall(r"[\w-]+", found[1]))):
        return field
    return f"{found[1]}: {HIDDEN} {digest(found[2].encode())}"


def _contents(path: Path) -> Iterator[str]:
    if path.stat().st_size > LARGEST_FILE:
        yield f"{path.stat().st_size} bytes"
        return
    content = path.read_bytes()
    if content.startswith(_SQLITE):
        yield from _cells(path)
        return
    try:
        value = message_codec.decode(content) if content.startswith(_ENCODED_MAP) else json.loads(content)
    except (ValueError, RecursionError):
        try:
            yield from map(quote, content.decode().splitlines())
        except UnicodeDecodeError:
            yield f"{len(content)} bytes, digest {digest(content)}"
        return
    if "secure" in path.name and isinstance(value, dict):
        value = {name: f"{HIDDEN} {digest(repr(item).encode())}" for name, item in value.items()}
    yield from fields(value) if value != {} else ()


def _cells(path: Path) -> list[str]:
    """It reads a copy, since a reader's lock could fail one of the app's writes."""
    with tempfile.TemporaryDirectory() as scratch:
        for ending in ("", "-wal"):
            if Path(f"{path}{ending}").exists():
                shutil.copy(f"{path}{ending}", f"{scratch}/copy{ending}")
        with contextlib.closing(sqlite3.connect(f"{scratch}/copy")) as database:
            cells: list[str] = []
            listing = "SELECT name FROM sqlite_master WHERE type = 'table' AND sql NOT LIKE 'CREATE VIRTUAL%'"
            for (table,) in database.execute(listing).fetchall():
                rows = database.execute('SELECT * FROM "{}" LIMIT {}'.format(table.replace('"', '""'), MOST_LINES))
                for number, row in enumerate(rows):
                    for (column, *_), cell in zip(rows.description, row, strict=True):
                        value = f"{len(cell)} bytes, digest {digest(cell)}" if isinstance(cell, bytes) else cell
                        cells += fields(value, f"{table}[{number}].{column}")
            return cells
