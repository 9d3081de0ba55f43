"""State files, with no app."""

import contextlib
import json
import os
import sqlite3
import zipfile

import pytest

from marionette_mcp import BadInput, MarionetteError
from marionette_mcp.phone import states


@pytest.fixture
def storage(tmp_path):
    (tmp_path / "storage/empty").mkdir(parents=True)
    (tmp_path / "storage/note").write_text("kept")
    return tmp_path / "storage"


def archive(path, *names, version=1):
    with zipfile.ZipFile(path, "w") as file:
        file.writestr("marionette.json", json.dumps({"version": version, "app": "shop"}))
        for name in names:
            file.writestr(name, "text")
    return path


def test_a_state_has_what_an_open_database_has_only_in_its_log(storage, tmp_path):
    (storage / "link").symlink_to(__file__)
    with contextlib.closing(sqlite3.connect(storage / "a.db", isolation_level=None)) as database:
        database.executescript("PRAGMA journal_mode=WAL; CREATE TABLE t (n); INSERT INTO t VALUES (7)")
        states.save(storage, tmp_path / "a.state", "shop")
    states.unpack(tmp_path / "a.state", "shop", tmp_path / "copy")
    assert {path.name for path in (tmp_path / "copy").iterdir()} == {"a.db", "empty", "note"}
    with contextlib.closing(sqlite3.connect(tmp_path / "copy/a.db")) as database:
        assert database.execute("SELECT n FROM t").fetchall() == [(7,)]
    assert (tmp_path / "a.state").stat().st_mode & 0o077 == 0


def test_a_file_of_version_1_opens(tmp_path):
    states.unpack(archive(tmp_path / "a.state", "storage/documents/a.txt"), "shop", tmp_path / "copy")
    assert (tmp_path / "copy/documents/a.txt").read_text() == "text"


@pytest.mark.parametrize("name", ["storage/../out", "/out", "storage//out", "storage/C:/out", "storage/..\\out", "out"])
def test_a_path_cannot_leave_the_phones_folders(tmp_path, name):
    with pytest.raises(BadInput, match="leads out"):
        states.unpack(archive(tmp_path / "a.state", name), "shop", tmp_path / "copy")
    assert [path.name for path in tmp_path.iterdir()] == ["a.state"]


def test_other_files_are_refused_by_name(tmp_path):
    whole = archive(tmp_path / "whole.state", "storage/a")
    (tmp_path / "cut.state").write_bytes(whole.read_bytes()[:-30])
    (tmp_path / "text.state").write_text("version: 1")
    for file, app, cause in (
        (tmp_path / "cut.state", "shop", "cut short"),
        (tmp_path / "text.state", "shop", "no state file"),
        (tmp_path / "none.state", "shop", "No such file"),
        (archive(tmp_path / "later.state", version=2), "shop", "later Marionette"),
        (whole, "chat", "another app"),
    ):
        with pytest.raises(BadInput, match=f"{file.name}.*{cause}"):
            states.check(file, app)


def test_a_save_that_fails_leaves_the_older_file_whole(storage, tmp_path, monkeypatch):
    file = tmp_path / "a.state"
    states.save(storage, file, "shop")
    older = file.read_bytes()
    (storage / "big").write_bytes(os.urandom(2000))
    monkeypatch.setattr(states, "MAX_BYTES", 1000)
    with pytest.raises(MarionetteError, match="at most"):
        states.save(storage, file, "shop")
    assert file.read_bytes() == older
