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
from marionette_mcp.diffing.observations import Line, Neutral, digest, digest_of, fields, summary
from marionette_mcp.secrets.credentials import is_secret_field
from marionette_mcp.text import HIDDEN, bare, quote

# So many files are compared one by one, and so many values of each file or table. The rest is compared by a digest, as
# is a larger file that is no database.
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
        self._known: dict[Path, tuple[object, list[str]]] = {}

    def lines(self, folder: Path, without_secrets: Callable[[str], str], neutral: Neutral = str) -> list[Line]:
        paths = (
            path
            for path in sorted(folder.rglob("*"))
            if path.relative_to(folder).parts[0] not in _PASSING_FOLDERS and not path.name.endswith(_HALF_WRITTEN)
        )
        found = []
        for path in (path for path in paths if path.is_file() and not path.is_symlink()):
            # The app may delete or rewrite a file meanwhile. The next look then reads it.
            with contextlib.suppress(OSError):
                parts = [it.stat() for it in (path, Path(f"{path}-wal")) if it.exists()]
                version = [(status.st_mtime_ns, status.st_size) for status in parts]
                if path not in self._known or self._known[path][0] != version:
                    name = bare(path.relative_to(folder).as_posix())
                    texts = map(_without_credential, _contents(path, neutral))
                    self._known[path] = version, [f"{name} {without_secrets(it)}" for it in texts]
                found.append(self._known[path][1])
        rest = summary(itertools.chain(*found[MOST_FILES:]), "further files", neutral)
        return [Line("stored", text) for text in itertools.chain(*found[:MOST_FILES], rest)]


def _without_credential(field: str) -> str:
    """A value is hidden if any part of its name, such as `auth.tokens[0]`, is a credential's."""
    found = _FIELD.fullmatch(field)
    if not found or HIDDEN in found[2] or not any(map(is_secret_field, re.findall(r"[\w-]+", found[1]))):
        return field
    return f"{found[1]}: {HIDDEN} {digest(found[2].encode())}"


def _limited(values: Iterator[str], name: str, neutral: Neutral) -> list[str]:
    return [*itertools.islice(values, MOST_LINES), *summary(values, name, neutral)]


def _contents(path: Path, neutral: Neutral) -> list[str]:
    with path.open("rb") as file:
        is_database, size = file.read(len(_SQLITE)) == _SQLITE, path.stat().st_size
        if is_database:
            with contextlib.suppress(sqlite3.Error):  # One that SQLite cannot read is compared as any other file.
                return _tables(path, neutral)
        file.seek(0)
        if size > LARGEST_FILE:
            return [f"{size} bytes, digest {digest_of(iter(lambda: file.read(1 << 20), b''))}"]
        return _limited(_values(path, file.read()), "further values", neutral)


def _values(path: Path, content: bytes) -> Iterator[str]:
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


def _tables(path: Path, neutral: Neutral) -> list[str]:
    """It reads a copy, since a reader's lock could fail one of the app's writes."""
    with tempfile.TemporaryDirectory() as scratch:
        for ending in ("", "-wal"):
            if Path(f"{path}{ending}").exists():
                shutil.copy(f"{path}{ending}", f"{scratch}/copy{ending}")
        with contextlib.closing(sqlite3.connect(f"{scratch}/copy")) as database:
            database.text_factory = lambda text: text.decode(errors="backslashreplace")
            lines = []
            listing = "SELECT name FROM sqlite_master WHERE type = 'table' AND sql NOT LIKE 'CREATE VIRTUAL%'"
            for (table,) in database.execute(listing).fetchall():
                rows = database.execute('SELECT * FROM "{}"'.format(table.replace('"', '""')))
                lines += _limited(_cells(table, rows), f"further values of {quote(table)}", neutral)
            return lines


def _cells(table: str, rows: sqlite3.Cursor) -> Iterator[str]:
    for number, row in enumerate(itertools.islice(rows, MOST_LINES)):
        for (column, *_), cell in zip(rows.description, row, strict=True):
            value = f"{len(cell)} bytes, digest {digest(cell)}" if isinstance(cell, bytes) else cell
            yield from fields(value, f"{table}[{number}].{column}")
    # These go only into a digest, and there may be millions.
    yield from map(repr, rows)
