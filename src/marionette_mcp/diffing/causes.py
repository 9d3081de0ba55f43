"""The changed lines that are likely to have caused a difference."""

import re
from collections.abc import Callable, Collection, Mapping

from marionette_mcp.coverage.changed import line_beside
from marionette_mcp.coverage.git import Change
from marionette_mcp.diffing.comparing import Gap
from marionette_mcp.render.coverage import place, spans
from marionette_mcp.results import Coverage
from marionette_mcp.text import one_line

MOST_CAUSES = 3
_QUOTED = re.compile(r'"((?:[^"\\]|\\.)*)"')
_WORD = re.compile(r"[^\W\d_]{3,}|\d{2,}")
_LOOKS = re.compile(r"colou?r|padding|margin|width|height|size|style|radius|align|theme|icon", re.IGNORECASE)


def _words(text: str) -> set[str]:
    return {word.lower() for word in _WORD.findall(re.sub(r"(?<=[a-z])(?=[A-Z])", " ", text))}


def likely(
    gap: Gap,
    changes: Mapping[str, Change],
    lines_of: Callable[[str], list[str]],
    coverage: Coverage,
    *,
    ran_earlier: Collection[tuple[str, int]] = (),
    files_on_screen: Collection[str] = (),
) -> tuple[str, ...]:
    """`coverage` is from just after the step, and `ran_earlier` from just before it. What has not run is no cause."""
    old, new = (
        _words(" ".join(text for line in lines for text in _QUOTED.findall(line.text)))
        for lines in (gap.before, gap.after)
    )
    scores: dict[tuple[str, int], int] = {}
    for file in coverage.files:
        change = changes.get(file.path, Change())
        source = lines_of(file.path) if change.lines or change.cuts else []
        is_on_screen = file.path.rpartition("/")[2] in files_on_screen
        for line in (change.lines & (file.ran | file.uncounted)) | change.cuts:
            counted = line_beside(line, file) if line in change.cuts else line
            if counted in file.not_run:
                continue
            text = change.removed.get(line, "") + ("" if line in change.cuts else "".join(source[line - 1 : line]))
            words = _words(text)
            evidence = [
                (4, bool(words & (old ^ new))),
                (3, counted in file.ran and (file.path, counted) not in ran_earlier),
                (2, bool(words & old & new)),
                (2, bool(gap.cells and _LOOKS.search(text))),
                (1, counted in file.ran),
                (1, is_on_screen),
            ]
            scores[file.path, line] = sum(weight for weight, holds in evidence if holds)
    best = max(scores.values(), default=0)
    places = [
        (max(scores.get((path, line), 0) for line in range(first, last + 1)), place(path, first, last))
        for path in sorted({path for path, _ in scores})
        for first, last in spans(line for (other, line), score in scores.items() if other == path and score >= best - 1)
    ]
    named = [name for _, name in sorted(places, key=lambda it: -it[0])]
    if best < 2:  # An asset, a generated file or a dependency is then as likely.
        counted_files = {file.path for file in coverage.files}
        named += [one_line(path) for path in sorted(changes) if path not in counted_files and may_be_built(path)]
    return tuple(named[:MOST_CAUSES])


def may_be_built(path: str) -> bool:
    """Whether a changed file may be a part of the app, as tests, documents and hidden files are not."""
    folders = [name for name in path.split("/") if name != ".."]
    is_aside = any(name.startswith(".") or name in ("test", "integration_test", "docs") for name in folders)
    return not is_aside and not path.endswith(".md")
