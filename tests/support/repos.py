"""Git repositories for tests."""

import subprocess

from tests.support import ROOT
from tests.support.apps import copy_project

TILL = ROOT / "tests/apps/till"


def git(folder, *args):
    who = ["-c", "user.name=Test", "-c", "user.email=test@example.com", "-c", "commit.gpgsign=false"]
    return subprocess.run(["git", *who, *args], cwd=folder, check=True, capture_output=True, text=True).stdout


def commit(folder, files=None):
    """Writes `files`, and commits all that is in `folder`. It becomes a repository if it is none."""
    for name, text in (files or {}).items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)
    git(folder, "init", "-q")
    git(folder, "add", "-A")
    git(folder, "commit", "-qm", "A commit")
    return folder


def till(top):
    """The till app, committed in a subfolder of a new repository."""
    project = copy_project(TILL, top / "apps/my till")
    commit(top, {".gitignore": ".dart_tool/\nbuild/\npubspec.lock\n*.g.dart\n"})
    return project


def line_of(file, code):
    return next(number for number, line in enumerate(file.read_text().splitlines(), 1) if code in line)
