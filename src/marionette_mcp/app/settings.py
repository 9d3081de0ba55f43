"""What an edge decides for the apps that it opens."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path

from marionette_mcp.errors import BadInput, MarionetteError


@dataclass(frozen=True)
class Settings:
    # Whether our code may be loaded into an app, and whether expressions may be run in it.
    attach: bool = True
    evaluate: bool = True
    # Whether a server lists only the core tools.
    core_tools: bool = False
    connect_timeout: float = 5
    # Where relative paths start, and which project is the current one.
    folder: Path = field(default_factory=lambda: Path.cwd().resolve())
    # Whether to keep up with the app between calls. One command of a shell has no need.
    follow: bool = True
    # Whether refs, cursors and steps are kept in a file, for the next process.
    remember: bool = False
    # Whether files must lie in `folder` or in an app's project, as an agent's must.
    confine: bool = False
    # Whether a launch that waits for a person says so as an error, and goes on.
    hands_back: bool = False
    # Whether a picture replaces an existing file unasked.
    replace_pictures: bool = False

    def path(self, given: str | Path, projects: Iterable[Path], *suffixes: str) -> Path:
        """The file or folder that a caller means, if it may have it."""
        if "\0" in str(given):
            raise BadInput("path holds a NUL character.")
        if suffixes and Path(given).suffix.lower() not in suffixes:
            raise BadInput(f"{given} must end in {' or '.join(suffixes)}.")
        if not self.confine:
            return (self.folder / Path(given).expanduser()).resolve()
        roots = list(dict.fromkeys(root.resolve() for root in projects))
        path = ((roots[0] if len(roots) == 1 else self.folder) / given).resolve()
        # Some clients start their servers in the home folder or at the root, which is nobody's project.
        if not Path.home().resolve().is_relative_to(self.folder):
            roots.append(self.folder)
        if not any(path.is_relative_to(root) for root in roots):
            raise BadInput(f"path must lie inside the project{f', {roots[0]}' if roots else ''}.")
        return path


def require_free(path: Path, *, overwrite: bool) -> None:
    if path.exists() and not overwrite:
        raise MarionetteError(f"Not saved: {path} exists. Pass overwrite, or another path.", "exists")
