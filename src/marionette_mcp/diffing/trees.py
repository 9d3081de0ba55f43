"""Two copies of the user's repository in our cache: as it was at a commit, and as it is now.

Both apps are built there, so nothing is written to the repository, and an edit cannot reach an app in mid-run. The
copies stay, and only what has changed is copied again, so the compiler's caches hold.
"""

import contextlib
import hashlib
import os
import shutil
from collections.abc import Iterator
from pathlib import Path, PurePosixPath

import msgspec
import yaml

from marionette_mcp import files
from marionette_mcp.coverage import git
from marionette_mcp.errors import MarionetteError

# Ignored folders that tools make again, or that no Dart build reads. Hidden ones are passed over too.
_REMADE = {"build", "coverage", "node_modules", "Pods", "ephemeral", "DerivedData", "target", "venv", "__pycache__"}
LARGEST_IGNORED_FILE = 100 << 20
# With these, git reads a commit into an index of ours without writing beside the user's, or running a hook.
_APART = ("-c", "core.splitIndex=false", "-c", "core.sparseCheckout=false", "-c", f"core.hooksPath={os.devnull}")


class _Source(msgspec.Struct, frozen=True):
    """Where a file of a copy comes from: the work tree or, if there is a `commit`, the repository at `prefix`."""

    # It changes when the file does.
    version: str
    commit: str | None = None
    prefix: str = ""


def folder_for(project: Path) -> Path:
    """It is private, since it holds ignored files such as `.env`."""
    folder = files.own_folder("cache") / "diff" / hashlib.sha256(os.fsencode(project)).hexdigest()[:12]
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    return folder.resolve()


def copy_both(top: Path, commit: str, folder: Path) -> tuple[Path, Path]:
    """Returns the copies of `commit` and of the work tree. Each also gets the ignored files that a build may need."""
    old, new = folder / "old", folder / "new"
    try:
        ignored = _on_disk(top, _ignored(top))
        _update(old, ignored | dict(_in_commit(top, commit, "")), top)
        _update(new, ignored | _on_disk(top, _in_work_tree(top, "")), top)
    except OSError as error:
        raise MarionetteError(f"Cannot copy the project to {folder}: {error}.") from None
    return old, new


def _in_commit(top: Path, commit: str, prefix: str) -> Iterator[tuple[str, _Source]]:
    for row in git.names(git.run(top / prefix, "ls-tree", "-r", "-z", "--full-tree", commit)):
        about, name = row.split("\t", 1)
        if about.split()[1] == "blob":
            yield prefix + name, _Source(about, commit, prefix)
        elif (top / prefix / name / ".git").exists():
            yield from _in_commit(top, about.split()[2], f"{prefix}{name}/")


def _in_work_tree(top: Path, prefix: str) -> Iterator[str]:
    for name in git.names(git.run(top / prefix, "ls-files", "-z", "--cached", "--others", "--exclude-standard")):
        path = top / prefix / name
        if not path.is_symlink() and (path / ".git").exists():
            inner = f"{prefix}{name.rstrip('/')}/"
            yield from _in_work_tree(top, inner)
        else:
            yield prefix + name


def _ignored(top: Path) -> Iterator[str]:
    listing = git.run(top, "ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory")
    waiting = [name.rstrip("/") for name in git.names(listing)]
    while waiting:
        name = waiting.pop()
        path, parts = top / name, PurePosixPath(name).parts
        is_folder = path.is_dir() and not path.is_symlink()
        if _is_passed_over(parts if is_folder else parts[:-1]):
            continue
        if is_folder and not (path / ".git").exists():
            waiting += [f"{name}/{child.name}" for child in path.iterdir()]
        elif not is_folder and path.lstat().st_size <= LARGEST_IGNORED_FILE:
            yield name


def _is_passed_over(folders: tuple[str, ...]) -> bool:
    if "lib" in folders and not _is_passed_over(folders[: folders.index("lib")]):
        return False
    # `.fvm` holds a link that chooses the project's SDK.
    return any(name in _REMADE or (name.startswith(".") and name != ".fvm") for name in folders)


def _on_disk(top: Path, names: Iterator[str]) -> dict[str, _Source]:
    found = {}
    for name in names:
        with contextlib.suppress(FileNotFoundError, NotADirectoryError):  # It has been deleted, and git not told.
            path = top / name
            if path.is_symlink() or path.is_file():
                status = path.lstat()
                found[name] = _Source(f"{status.st_size} {status.st_mtime_ns} {status.st_ctime_ns}")
    return found


def _update(copy: Path, wanted: dict[str, _Source], top: Path) -> None:
    # A link in place of one of these would have both apps build in the user's own.
    wanted = {name: it for name, it in wanted.items() if PurePosixPath(name).name not in ("build", ".dart_tool")}
    record, held = copy.with_suffix(".json"), dict[str, str]()
    try:
        held = msgspec.json.decode(record.read_bytes(), type=dict[str, str])
    except (OSError, msgspec.DecodeError):  # The last run was killed while it copied.
        shutil.rmtree(copy, ignore_errors=True)
    record.unlink(missing_ok=True)
    # An empty `.git` marks the top, for those who look for the app's own packages.
    (copy / ".git").mkdir(parents=True, exist_ok=True)
    stale = {
        name: source
        for name, source in wanted.items()
        if held.get(name) != source.version or not os.path.lexists(copy / name)
    }
    for name in held.keys() - wanted.keys() | (held.keys() & stale.keys()):
        if _is_inside(copy / name, copy):
            (copy / name).unlink(missing_ok=True)
            with contextlib.suppress(OSError):
                os.removedirs((copy / name).parent)
    for commit, prefix in {(source.commit, source.prefix) for source in stale.values() if source.commit}:
        names = [name.removeprefix(prefix) for name, it in stale.items() if it.commit and it.prefix == prefix]
        _check_out(top / prefix, commit, names, copy / prefix, copy.with_suffix(".index"))
    for name, source in stale.items():
        target = copy / name
        if not _is_inside(target, copy):
            continue
        if not source.commit:
            target.parent.mkdir(parents=True, exist_ok=True)
            target.unlink(missing_ok=True)
            shutil.copy(top / name, target, follow_symlinks=False)
        if target.is_symlink():
            place = _moved(os.readlink(target), (top / name).parent, top, copy)
            target.unlink()
            target.symlink_to(place)
        elif target.name in ("pubspec.yaml", "pubspec_overrides.yaml"):
            _repoint_dependencies(target, (top / name).parent, top, copy)
    files.write(record, msgspec.json.encode({name: source.version for name, source in wanted.items()}))


def _is_inside(path: Path, copy: Path) -> bool:
    """One version may have a link where the other has a folder, and that link may lead to the user's files."""
    return path.parent.resolve().is_relative_to(copy)


def _check_out(repository: Path, commit: str, names: list[str], target: Path, index: Path) -> None:
    for leftover in (index, Path(f"{index}.lock")):
        leftover.unlink(missing_ok=True)
    env, listed = {"GIT_INDEX_FILE": str(index)}, b"".join(os.fsencode(name) + b"\0" for name in names)
    git.run(repository, *_APART, "read-tree", "--no-recurse-submodules", commit, env=env)
    command = ("checkout-index", "--force", f"--prefix={target.as_posix()}/", "-z", "--stdin")
    git.run(repository, *_APART, *command, given=listed, env=env)


def _moved(path: str, start: Path, top: Path, copy: Path) -> str:
    """A path that starts at `start`, as the copy must have it: one into the repository leads into the copy."""
    whole = Path(os.path.normpath(start / path))
    if not whole.is_relative_to(top):
        return str(whole)
    if _is_passed_over(whole.relative_to(top).parts[:-1]) and whole.exists():
        return str(whole)
    return str(copy / whole.relative_to(top)) if os.path.isabs(path) else path


def _repoint_dependencies(pubspec: Path, start: Path, top: Path, copy: Path) -> None:
    with contextlib.suppress(yaml.YAMLError, AttributeError):  # The build will say what is wrong with it.
        content, has_moved = yaml.safe_load(pubspec.read_bytes()), False
        for section in ("dependencies", "dev_dependencies", "dependency_overrides"):
            for source in (content.get(section) or {}).values():
                if isinstance(source, dict) and isinstance(path := source.get("path"), str):
                    source["path"] = _moved(path, start, top, copy)
                    has_moved |= source["path"] != path
        if has_moved:
            files.write(pubspec, yaml.safe_dump(content, sort_keys=False))
