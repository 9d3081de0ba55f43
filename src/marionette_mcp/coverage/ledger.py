"""All that has been counted in an app, over every version of its files, as lines of the files as they are now."""

import functools

from msgspec import Struct, field

from marionette_mcp.coverage import counts as counting
from marionette_mcp.coverage import dart_text
from marionette_mcp.coverage.counts import Counts, Lines
from marionette_mcp.coverage.edits import kept_lines
from marionette_mcp.coverage.sources import Stamp
from marionette_mcp.results import FileCoverage


class Stored(Struct):
    # Each file's versions, the one that the app holds last.
    versions: dict[str, list[Counts]] = field(default_factory=dict)
    # A file that had this stamp was the same as its last version. While it keeps the stamp, the VM need not be asked.
    stamps: dict[str, Stamp] = field(default_factory=dict)


class Ledger:
    def __init__(self) -> None:
        self.stored = Stored()
        self._lines: dict[int, tuple[tuple[int, ...], Lines]] = {}
        self._files: dict[str, tuple[object, FileCoverage | None]] = {}

    def version(self, path: str, source: str) -> Counts:
        """The counts of this text of the file, which becomes its last version."""
        versions = self.stored.versions.setdefault(path, [])
        at = next((at for at, known in enumerate(versions) if known.source == source), None)
        versions.append(Counts(source) if at is None else versions.pop(at))
        return versions[-1]

    def merge(self, other: Stored) -> None:
        """Takes in what another process has counted in the same app."""
        for path, versions in other.versions.items():
            ours = self.stored.versions.get(path, [])[-1:]
            for counts in versions:
                self.version(path, counts.source).merge(counts)
            if ours:
                self.version(path, ours[0].source)
            elif path in other.stamps:
                self.stored.stamps[path] = other.stamps[path]

    def file(self, path: str, text: str, *, is_loaded: bool) -> FileCoverage | None:
        """`text` is the file as it is now. A generated file has no coverage."""
        versions = self.stored.versions.get(path, [])
        key = (text, is_loaded, [(id(counts), counts.progress) for counts in versions])
        if path not in self._files or self._files[path][0] != key:
            is_generated = dart_text.is_generated(text)
            self._files[path] = key, None if is_generated else self._file(path, text, versions, is_loaded)
        return self._files[path][1]

    def _file(self, path: str, text: str, versions: list[Counts], is_loaded: bool) -> FileCoverage:
        ran: set[int] = set()
        # What no version of the app has held has not run, whatever kind of code it is.
        counted = set(_code_lines(text))
        functions: tuple[tuple[int, int, str], ...] = ()
        is_stale = False
        for counts in versions:
            lines, kept = self._lines_of(counts), _kept(counts.source, text)
            ran |= {kept[line] for line, has_run in lines.ran.items() if has_run and line in kept}
            if counts is versions[-1] and is_loaded:
                is_stale = bool(counted - set(kept.values()))
                counted -= {now for then, now in kept.items() if then not in lines.ran}
                functions = tuple((kept[a], kept[b], name) for a, b, name in lines.functions if a in kept and b in kept)
        return FileCoverage(
            path=path,
            ran=frozenset(ran),
            not_run=frozenset(counted - ran),
            uncounted=_code_lines(text) - counted - ran,
            functions=functions,
            is_loaded=is_loaded,
            is_stale=is_stale,
        )

    def _lines_of(self, counts: Counts) -> Lines:
        known = self._lines.get(id(counts))
        if not known or known[0] != counts.progress:
            known = self._lines[id(counts)] = counts.progress, counting.lines_of(counts)
        return known[1]


@functools.lru_cache(maxsize=256)
def _code_lines(text: str) -> frozenset[int]:
    return frozenset(dart_text.code_lines(text))


@functools.lru_cache(maxsize=256)
def _kept(old: str, new: str) -> dict[int, int]:
    return kept_lines(dart_text.lines_of(old), dart_text.lines_of(new))
