"""Saved states: a phone's storage as one file. It is a ZIP archive of the folder, with a `marionette.json`."""

import contextlib
import io
import json
import re
import shutil
import tempfile
import zipfile
import zlib
from collections.abc import Iterator
from pathlib import Path, PurePosixPath, PureWindowsPath

from marionette_mcp import files
from marionette_mcp.errors import BadInput, MarionetteError

VERSION = 1
MAX_BYTES = 500_000_000
MAX_FILES = 50_000
_ABOUT, _STORAGE = "marionette.json", "storage"
_SQLITE = b"SQLite format 3\0"
_BESIDE_A_DATABASE = ("-wal", "-shm", "-journal")
# In JSON, a separator may be escaped.
_PHONE_PATH = re.compile(rb"marionette[/\\]+phones[/\\]+\d+-\w+[/\\]+storage")


def save(storage: Path, file: Path, app: str) -> tuple[int, int]:
    """Returns the number of files, and their size."""
    paths = [path for path in sorted(storage.rglob("*")) if not path.is_symlink()]
    databases = {path for path in paths if _is_database(path)}
    beside = {Path(f"{database}{ending}") for database in databases for ending in _BESIDE_A_DATABASE}
    buffer, count, size = io.BytesIO(), 0, 0
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED, compresslevel=1, strict_timestamps=False) as archive:
        archive.writestr(_ABOUT, json.dumps({"version": VERSION, "app": app}))
        for path in (path for path in paths if path not in beside):
            # The app may delete a file meanwhile.
            with contextlib.suppress(FileNotFoundError), _still_copy(path, path in databases) as source:
                if source.is_file():
                    count, size = count + 1, size + source.stat().st_size
                if count > MAX_FILES or size > MAX_BYTES:
                    raise MarionetteError(
                        f"Not saved: a state holds at most {MAX_FILES:,} files and {MAX_BYTES:,} bytes."
                    )
                archive.write(source, f"{_STORAGE}/{path.relative_to(storage).as_posix()}")
    files.write(file, buffer.getvalue(), private=True)
    return count, size


def _is_database(path: Path) -> bool:
    with contextlib.suppress(OSError), path.open("rb") as file:
        return file.read(len(_SQLITE)) == _SQLITE
    return False


@contextlib.contextmanager
def _still_copy(path: Path, is_database: bool) -> Iterator[Path]:
    """SQLite copies a database that is open, with the writes that are still in its log."""
    if not is_database:
        yield path
        return
    import sqlite3

    with tempfile.TemporaryDirectory() as scratch:
        copy = Path(scratch, "copy")
        try:
            with (
                contextlib.closing(sqlite3.connect(f"{path.as_uri()}?mode=ro", uri=True, timeout=5)) as source,
                contextlib.closing(sqlite3.connect(copy)) as target,
            ):
                source.executescript("BEGIN; SELECT count(*) FROM sqlite_master")  # Unlike a backup, this gives up.
                source.backup(target)
        except sqlite3.Error as error:
            raise MarionetteError(f"Not saved: the database {path.name} cannot be read now: {error}.") from None
        yield copy


def check(file: Path, app: str | None = None) -> None:
    """Raises `BadInput` unless `file` is a state that `app` can start from."""
    with _opened(file, app):
        pass


def file_with_phone_path(file: Path, app: str) -> str | None:
    """The first stored file that names a path in the phone's storage. Only the seam leads that to another phone."""
    with _opened(file, app) as (archive, members):
        return next((it.filename for it in members if _PHONE_PATH.search(archive.read(it))), None)


def unpack(file: Path, app: str, folder: Path) -> None:
    """Makes `folder` a copy of the storage in `file`."""
    with _opened(file, app) as (archive, members):
        shutil.rmtree(folder, ignore_errors=True)
        folder.mkdir(parents=True)
        for member in members:
            path = folder / member.filename.removeprefix(f"{_STORAGE}/")
            (path if member.is_dir() else path.parent).mkdir(parents=True, exist_ok=True)
            if not member.is_dir():
                with archive.open(member) as source, path.open("wb") as target:
                    shutil.copyfileobj(source, target)


@contextlib.contextmanager
def _opened(file: Path, app: str | None) -> Iterator[tuple[zipfile.ZipFile, list[zipfile.ZipInfo]]]:
    try:
        with zipfile.ZipFile(file) as archive:
            members = [member for member in archive.infolist() if member.filename != _ABOUT]
            if len(members) > 2 * MAX_FILES or sum(it.file_size for it in archive.infolist()) > MAX_BYTES + 1000:
                raise BadInput(f"{file} is over the limit of {MAX_FILES:,} files and {MAX_BYTES:,} bytes.")
            about = json.loads(archive.read(_ABOUT))
            if about["version"] != VERSION:
                raise BadInput(f"{file} is a state of a later Marionette. This one reads version {VERSION}.")
            if app and about["app"] != app:
                raise BadInput(f"{file} is the state of another app than {app}.")
            if not all(_stays_inside(member.filename) for member in members):
                raise BadInput(f"{file} has a path that leads out of the phone's folders.")
            yield archive, members
    except (zipfile.BadZipFile, zlib.error, EOFError, KeyError, TypeError, ValueError, RuntimeError):
        raise BadInput(f"{file} is no state file from save_state, or it is cut short.") from None
    except OSError as error:
        raise BadInput(f"Cannot read {file}: {error.strerror}.") from None


def _stays_inside(name: str) -> bool:
    inside = name.removeprefix(f"{_STORAGE}/")
    paths = PurePosixPath(inside), PureWindowsPath(inside)
    return inside != name and not any(path.anchor or ".." in path.parts for path in paths)
