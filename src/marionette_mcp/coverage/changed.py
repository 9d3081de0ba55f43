"""Coverage, narrowed to the lines that a change has touched."""

import os
from collections.abc import Iterable, Mapping
from pathlib import Path

from msgspec import structs

from marionette_mcp.coverage.git import Change
from marionette_mcp.results import FileCoverage


def by_project_path(changes: Mapping[Path, Change], root: Path) -> dict[str, Change]:
    return {Path(os.path.relpath(path, root.resolve())).as_posix(): change for path, change in changes.items()}


def line_beside(cut: int, file: FileCoverage) -> int:
    """Code that was taken out before the line `cut` goes with the nearest counted line that is left."""
    return next((line for line in (cut, cut - 1, cut + 1) if line in file.ran or line in file.not_run), cut)


def narrowed(files: Iterable[FileCoverage], changes: Mapping[str, Change]) -> tuple[FileCoverage, ...]:
    found = []
    for file in files:
        change = changes.get(file.path, Change())
        lines = change.lines | {line_beside(cut, file) for cut in change.cuts}
        ran, not_run, uncounted = file.ran & lines, file.not_run & lines, file.uncounted & lines
        if ran or not_run or uncounted:
            found.append(structs.replace(file, ran=ran, not_run=not_run, uncounted=uncounted))
    return tuple(found)
