"""How near a control's code is to the changed lines, going by the names that the app's code mentions."""

import re
from collections.abc import Iterable, Mapping

from marionette_mcp.coverage import dart_text

FAR = 9
# How many lines of a control's own code are read, before and after the line that makes it.
_BEFORE, _AFTER = 2, 10
# What it adds if only another part of its file leads there, as the pages of a tab bar do.
_ELSEWHERE = 2
_LONGEST_CAPTION = 30
_NAME = re.compile(r"[A-Za-z_$][\w$]*")
# A declaration that begins at most one level in, as `dart format` lays it out: a class, a function or a member.
_DECLARATION = re.compile(
    r"(?:[a-z]+ )*(?:class|enum|mixin|extension) (?P<type>[\w$]+)"
    r"|(?P<indent>(?:  )?)(?!return\b|await\b)[A-Za-z_][\w$<>?,. ]*? (?P<member>[\w$]+)(?:<[^()]*>)?(?:\(| =|;| \{)"
)
# The framework calls these, so it is their class that others name.
_CALLED_BY_FLUTTER = (
    "build",
    "createState",
    "initState",
    "dispose",
    "didChangeDependencies",
    "didUpdateWidget",
    "paint",
)


class Steering:
    def __init__(self, sources: Mapping[str, str]) -> None:
        """`sources` has the text of each of the app's own files, by its path."""
        # For each line of each file: the names that it mentions, and those by which the code round it is reached.
        self._mentions: dict[str, list[set[str]]] = {}
        self._owners: dict[str, list[tuple[str, ...]]] = {}
        for path, source in sources.items():
            lines = dart_text.code_of(source).split("\n")
            self._mentions[path] = [set(_NAME.findall(line)) for line in lines]
            self._owners[path] = _owners_of(lines)
        self._distances: dict[str, list[int]] = {}

    def aim_at(self, targets: Iterable[tuple[str, int]]) -> None:
        """A target is at 0, a line that names the function or the class round one at 1, and so on."""
        self._distances = {path: [FAR] * len(lines) for path, lines in self._mentions.items()}
        reached = [(path, line - 1) for path, line in targets if 0 < line <= len(self._mentions.get(path, ()))]
        known: set[tuple[str, str]] = set()
        for distance in range(FAR - 1):
            for path, index in reached:
                self._distances[path][index] = distance
            # A private name counts only in its own file.
            owners = ((path, name) for path, index in reached for name in self._owners[path][index])
            names = {(path if name.startswith("_") else "", name) for path, name in owners} - known
            known |= names
            reached = [
                (path, index)
                for path, lines in self._mentions.items()
                if (wanted := {name for scope, name in names if scope in ("", path)})
                for index, mentioned in enumerate(lines)
                if self._distances[path][index] == FAR and not wanted.isdisjoint(mentioned)
            ]

    def distance(self, source: tuple[str, int] | None, label: str = "") -> int:
        """`source` is the end of the path of the file that makes a control, and the line.

        A router hides which page a control opens, but one with the `label` "Settings" is apt to open `settings.dart`.
        """
        name, line = source or ("", 0)
        words = set(re.findall(r"[a-z]{3,}", label.lower())) if len(label) <= _LONGEST_CAPTION else set()
        found = [FAR]
        for path, lines in self._distances.items():
            if f"/{path}".endswith(f"/{name}"):
                found += [*lines[max(0, line - 1 - _BEFORE) : line + _AFTER], min(lines) + _ELSEWHERE]
            if not words.isdisjoint(path.rpartition("/")[2].removesuffix(".dart").split("_")):
                found.append(min(lines) + 1)
        return min(found)


def _owners_of(lines: list[str]) -> list[tuple[str, ...]]:
    owners: list[tuple[str, ...]] = []
    kind = member = ""
    for line in lines:
        if found := _DECLARATION.match(line):
            if found["type"]:
                kind, member = found["type"], ""
            elif not found["indent"]:
                kind, member = "", found["member"]
            elif kind:
                member = found["member"]
        if member and member not in _CALLED_BY_FLUTTER:
            owners.append((member,))
        else:
            # `_CartState` is reached through `Cart`.
            owners.append((kind, kind.removeprefix("_").removesuffix("State")) if kind else ())
    return owners
