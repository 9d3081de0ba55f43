"""Reading a git repository. Only commands that write nothing to it are used, not even its index's cache."""

import os
import subprocess
from pathlib import Path

from msgspec import Struct

from marionette_mcp.coverage import dart_text
from marionette_mcp.coverage.edits import kept_lines
from marionette_mcp.errors import BadInput, MarionetteError
from marionette_mcp.text import bare, cut

TIMEOUT = 120


class Change(Struct, frozen=True):
    """How one file differs from a commit. Only a Dart file has lines."""

    # The lines that are new or edited, and those that now stand where code was only taken out.
    lines: frozenset[int] = frozenset()
    cuts: frozenset[int] = frozenset()
    # The text of the lines that are gone, by the line that now stands there.
    removed: dict[int, str] = {}


def run(folder: Path, *args: str, given: bytes = b"", env: dict[str, str] | None = None) -> bytes:
    # A hook's variables would point git at another repository or index than that of `folder`.
    inherited = {k: v for k, v in os.environ.items() if k not in ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE")}
    try:
        done = subprocess.run(
            ["git", "-c", "core.fsmonitor=false", *args],
            cwd=folder,
            env=inherited | {"GIT_OPTIONAL_LOCKS": "0", "GIT_TERMINAL_PROMPT": "0"} | (env or {}),
            input=given,
            capture_output=True,
            timeout=TIMEOUT,
        )
    except OSError as error:
        raise MarionetteError(f"Cannot run git: {error.strerror}. Is it installed?", "no_git") from None
    except subprocess.TimeoutExpired:
        raise MarionetteError(f"`git {args[0]}` did not end within {TIMEOUT} s.", "git") from None
    if done.returncode:
        raise MarionetteError(
            f"`git {args[0]}` failed: {cut(done.stderr.decode(errors='replace').strip(), 500)}", "git"
        )
    return done.stdout


def names(output: bytes) -> list[str]:
    """The fields of a command that was given `-z`."""
    return [os.fsdecode(name) for name in output.split(b"\0") if name]


def top_of(folder: Path) -> Path | None:
    """The work tree that `folder` lies in."""
    return next((above for above in (folder, *folder.parents) if (above / ".git").exists()), None)


def commit_of(folder: Path, ref: str) -> tuple[Path, str]:
    """The top of the work tree, and the commit that `ref` names there."""
    top = top_of(folder)
    if top is None:
        raise BadInput(f"{folder} is in no git repository, so there is no {bare(ref)} to compare with.")
    run(top, "rev-parse", "--git-dir")  # A repository that git will not read is not a wrong ref.
    try:
        if not ref.startswith("-") and "\0" not in ref:
            named = run(top, "rev-parse", "--verify", "--quiet", ref).decode().strip()
            return top, run(top, "rev-parse", "--verify", "--quiet", f"{named}^{{commit}}").decode().strip()
    except MarionetteError as error:
        if error.code != "git":
            raise
    raise BadInput(f"{bare(ref)} names no commit in {top}. A shallow clone may have to fetch it first.")


def changes_since(top: Path, commit: str) -> dict[Path, Change]:
    """Each file that differs from `commit`, be that committed, staged or neither. Ignored files are left out."""
    fields = iter(names(run(top, "diff-index", "-z", "--name-status", "-M", "--ignore-submodules=dirty", commit, "--")))
    # Each file's name in the commit, by its name now.
    earlier: dict[str, str | None] = {}
    for status in fields:
        first = next(fields)
        earlier[next(fields) if status[0] in "RC" else first] = None if status == "A" else first
    gone = {Path(name).name: name for name in earlier if not (top / name).exists()}
    for name in names(run(top, "ls-files", "-z", "--others", "--exclude-standard")):
        earlier.setdefault(name, gone.get(Path(name).name))  # It may have been moved without git.
    blobs = _blobs(top, commit, [old for old in earlier.values() if old])
    changes = {}
    for name, old in earlier.items():
        before, path = blobs.get(old or ""), top / name
        if not name.endswith(".dart") and before is None:
            changes[path] = Change()
            continue
        now = path.read_bytes() if path.is_file() else b""
        # The index's cache may be stale, and then git names files that have only been touched.
        if old != name or (before or b"").replace(b"\r\n", b"\n") != now.replace(b"\r\n", b"\n"):
            texts = (text.decode(errors="replace") for text in (before or b"", now))
            changes[path] = change_between(*texts) if name.endswith(".dart") else Change()
    return changes


def change_between(before: str, now: str) -> Change:
    old, new = dart_text.lines_of(before), dart_text.lines_of(now)
    kept = kept_lines(old, new)
    lines = frozenset(range(1, len(new) + 1)) - set(kept.values())
    was_code, removed, place = dart_text.code_lines(before), dict[int, str](), 1
    for number, text in enumerate(old, 1):
        if number in kept:
            place = kept[number] + 1
        elif number in was_code:
            removed[place] = f"{removed.get(place, '')}{text}\n"
    return Change(lines, frozenset(removed.keys() - lines), removed)


def _blobs(top: Path, commit: str, paths: list[str]) -> dict[str, bytes]:
    paths = [path for path in paths if "\n" not in path]
    if not paths:
        return {}
    output = run(top, "cat-file", "--batch", given=b"".join(os.fsencode(f"{commit}:{path}\n") for path in paths))
    blobs, at = {}, 0
    for path in paths:
        end = output.index(b"\n", at)
        size, at = output[at:end].rpartition(b" ")[2], end + 1
        if size.isdigit():
            blobs[path], at = output[at : at + int(size)], at + int(size) + 1
    return blobs
