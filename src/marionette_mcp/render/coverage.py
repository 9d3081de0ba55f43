"""Which lines have run, in about ten lines."""

from collections.abc import Iterable

from marionette_mcp.facts import describe
from marionette_mcp.results import Coverage, FileCoverage
from marionette_mcp.text import bare, count, one_line

MOST_PLACES = 8


def spans(lines: Iterable[int], apart: Iterable[int] = ()) -> list[tuple[int, int]]:
    """Runs of `lines`. A run goes on over a few lines that hold no code, but over none of `apart`."""
    stops, runs = set(apart), list[tuple[int, int]]()
    for line in sorted(lines):
        if runs and line - runs[-1][1] <= 4 and stops.isdisjoint(range(runs[-1][1], line)):
            runs[-1] = (runs[-1][0], line)
        else:
            runs.append((line, line))
    return runs


def place(path: str, first: int, last: int) -> str:
    return one_line(f"{path}:{first}" if first == last else f"{path}:{first}-{last}")


def parts_not_run(file: FileCoverage) -> list[tuple[int, str]]:
    """The size and the name of each part of the file that has not run. None spans two functions."""
    if not file.is_loaded and file.not_run:
        whole = place(file.path, min(file.not_run), max(file.not_run))
        return [(len(file.not_run), f"{whole}, in a file that the running app does not import")]
    parts = []
    for first, last in spans(file.not_run, file.ran | {end for _, end, _ in file.functions}):
        name = file.function_at(first)
        size = sum(first <= line <= last for line in file.not_run)
        parts.append((size, place(file.path, first, last) + (f", in `{one_line(name)}`" if name else "")))
    return parts


def _listed(title: str, items: list[str], most: int) -> list[str]:
    if len(items) <= 1:
        return [f"{title} {item}" for item in items]
    more = [f"  … and {len(items) - most} more"] if len(items) > most else []
    return [title, *(f"  {item}" for item in items[:most]), *more]


def changed_lines(coverage: Coverage, most: int = MOST_PLACES) -> list[str]:
    """How much of a change has run. It ends with what has not."""
    uncounted = [place(file.path, *span) for file in coverage.files for span in spans(file.uncounted)]
    lines = []
    if uncounted:
        more = f" and {len(uncounted) - 4} more" if len(uncounted) > 4 else ""
        kinds = "declarations, constants and the like"
        lines.append(f"The VM cannot tell whether these changed lines ran ({kinds}): {', '.join(uncounted[:4])}{more}.")
    if not coverage.total:
        other = "other " if uncounted else ""
        return [*lines, f"No {other}line of the app's own code is new or edited since {bare(coverage.since or '')}."]
    head = f"{coverage.ran} of {count(coverage.total, 'changed line')} ran."
    parts = [name for file in coverage.files for _, name in parts_not_run(file)]
    return [*lines, *(_listed(f"{head} Not run:", parts, most) or [head])]


def _all_lines(coverage: Coverage) -> list[str]:
    if not coverage.total:
        return ["The app has no lines of its own under lib that could be counted."]
    share = coverage.ran * 100 // coverage.total
    files = [file for file in coverage.files if file.ran or file.not_run]
    head = f"{coverage.ran} of {count(coverage.total, 'line')} ran ({share}%), in {count(len(files), 'file')}."
    parts = [part for file in files if file.ran for part in parts_not_run(file)]
    for file in files:
        if not file.ran:
            why = "all of it" if file.is_loaded else "which the running app does not import"
            parts.append((len(file.not_run), f"{one_line(file.path)}, {why}"))
    largest = [f"{name} ({count(size, 'line')})" for size, name in sorted(parts, key=lambda part: -part[0])]
    return [head, *_listed("Not run, the largest first:" if len(parts) > 1 else "Not run:", largest, MOST_PLACES)]


@describe.register
def _coverage(coverage: Coverage) -> str:
    lines = changed_lines(coverage) if coverage.since else _all_lines(coverage)
    if stale := [one_line(file.path) for file in coverage.files if file.is_stale]:
        more = f" and {len(stale) - 3} more" if len(stale) > 3 else ""
        lines.append(f"The app does not have the latest edits to {', '.join(stale[:3])}{more}. Call hot_reload.")
    if coverage.has_gap:
        lines.append("The app was reloaded, restarted or ended from outside. What ran just before that is not counted.")
    elif coverage.is_attached and coverage.ran < coverage.total:
        lines.append("A reload or restart from outside Marionette resets the VM's counts.")
    if coverage.path:
        lines.append(f"Wrote {coverage.path}.")
    return "\n".join(lines)
