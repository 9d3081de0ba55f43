"""From the VM's counts of calls and branches in one file to the lines that have run.

The VM has no count for a line such as `color: Colors.red,` or `return 0;`. Such a line goes with the call or the block
that it stands in. Where that does not decide it, as in an arm of `?:` or after an early return, it is not counted.
"""

import bisect
import re
from dataclasses import dataclass

from msgspec import Struct, field, structs

from marionette_mcp.coverage import dart_text
from marionette_mcp.text import Json

_TOKEN = re.compile(
    r"[(\[{}\]),;]|\b(?:if|else|for|while|case|default|catch|on(?= [A-Z])|return|throw|rethrow|break|continue)\b"
    r"|(?<= )(?:\?\??|:|=>|&&|\|\|)(?=\s)"
)
_JUMPS = ("return", "throw", "rethrow", "break", "continue")
# What follows one of these is evaluated only on a condition. The line of an `if` or a loop itself always is.
_ALTERNATIVES = ("else", "case", "default", "catch", "on", "?", "??", ":", "&&", "||")
_CONDITIONS = ("if", "for", "while")
# The order of the things that stand at one offset.
_ENTER, _ALTERNATIVE, _BRANCH, _CALL, _LINE, _TOKEN_MARK, _LEAVE = range(7)


class Counts(Struct):
    """What the VM has told of one version of a file, by offsets in its `source`."""

    source: str
    # Whether every function had been compiled in some report. Until then, a range of `uncompiled` may be a whole class.
    is_complete: bool = False
    functions: set[tuple[int, int]] = field(default_factory=set)
    uncompiled: set[tuple[int, int]] = field(default_factory=set)
    entered: set[tuple[int, int]] = field(default_factory=set)
    calls: dict[int, bool] = field(default_factory=dict)
    branches: dict[int, bool] = field(default_factory=dict)

    def add(self, ranges: list[Json]) -> None:
        """Takes in ranges of a source report."""
        for one in ranges:
            span = (one["startPos"], one["endPos"])
            if span[0] < 0 or span[1] < span[0]:
                continue
            (self.functions if one["compiled"] else self.uncompiled).add(span)
            for name, points in (("coverage", self.calls), ("branchCoverage", self.branches)):
                if counted := one.get(name):
                    for offset in counted["misses"]:
                        points.setdefault(offset, False)
                    if counted["hits"]:
                        points.update(dict.fromkeys(counted["hits"], True))
                        self.entered.add(span)

    def merge(self, other: "Counts") -> None:
        self.is_complete |= other.is_complete
        self.functions |= other.functions
        self.uncompiled |= other.uncompiled
        self.entered |= other.entered
        for ours, theirs in ((self.calls, other.calls), (self.branches, other.branches)):
            ours.update({offset: ran or ours.get(offset, False) for offset, ran in theirs.items()})

    @property
    def progress(self) -> tuple[int, ...]:
        """It changes whenever the counts do."""
        points = (*self.calls.values(), *self.branches.values())
        return self.is_complete, len(self.functions), len(self.uncompiled), len(points), sum(points)


class Lines(Struct, frozen=True):
    # Whether each line that can be counted has run.
    ran: dict[int, bool]
    # The first line, the last line and the name of each function that lies in no other.
    functions: tuple[tuple[int, int, str], ...] = ()


@dataclass
class _Block:
    """A function or a pair of brackets. A state is True if the code there has run, and None if that is not known."""

    # The state at the start of each of its statements or arguments, and at the place that has been reached.
    start: bool | None
    now: bool | None
    holds_statements: bool = False
    is_in_statement: bool = False

    def doubt(self) -> None:
        self.now = None if self.now else self.now

    def next_item(self) -> None:
        self.now, self.is_in_statement = self.start, False


def lines_of(counts: Counts) -> Lines:
    code = dart_text.code_of(counts.source)
    starts = [0, *(found.end() for found in re.finditer("\n", code))]
    spans = counts.functions if counts.is_complete else counts.functions | counts.uncompiled

    def line_at(offset: int) -> int:
        return bisect.bisect(starts, offset)

    def by_line(points: dict[int, bool]) -> dict[int, bool]:
        return {line_at(offset): ran for offset, ran in sorted(points.items(), key=lambda point: point[1])}

    calls, branches = by_line(counts.calls), by_line(counts.branches)
    # The comparison of a `case` runs whether or not its arm is taken, so there only the branch counts.
    arms = by_line({at: ran for at, ran in counts.branches.items() if code.startswith(("case", "default", "=>"), at)})
    outside_arms = {at: ran for at, ran in counts.calls.items() if line_at(at) not in arms}
    states = _states_of_lines(code, starts, spans, structs.replace(counts, calls=outside_arms))
    ran = {line: state for line, state in states.items() if state is not None}
    ran |= {line: taken for line, taken in branches.items() if taken or line not in ran}
    ran |= calls | arms
    outermost: list[tuple[int, int]] = []
    for span in sorted(spans, key=lambda span: (span[0], -span[1])):
        if not outermost or span[0] > outermost[-1][1]:
            outermost.append(span)
        elif span not in counts.entered:
            # Making the button of `Button(onTap: () => pay())` is not running the line.
            ran[line_at(span[0])] = False
    named = ((start, end, dart_text.declared_name(code[start : end + 1])) for start, end in outermost)
    code_lines = dart_text.code_lines(counts.source)
    return Lines(
        {line: state for line, state in ran.items() if line in code_lines},
        tuple((line_at(start), line_at(end), name) for start, end, name in named if name),
    )


def _states_of_lines(
    code: str, starts: list[int], spans: set[tuple[int, int]], counts: Counts
) -> dict[int, bool | None]:
    """The state at the first word of each line that lies in a function."""
    events: list[tuple[int, int, object]] = [
        *((span[0], _ENTER, span in counts.entered) for span in spans),
        *((span[1], _LEAVE, False) for span in spans),
        *((offset, _BRANCH, ran) for offset, ran in counts.branches.items()),
        *((offset, _CALL, ran) for offset, ran in counts.calls.items()),
        *((at.start(), _ALTERNATIVE if at[0] in _ALTERNATIVES else _TOKEN_MARK, at[0]) for at in _TOKEN.finditer(code)),
        *((at.end() - 1, _LINE, None) for at in re.finditer(r'^[^\w$"\n]*[\w$"]', code, re.MULTILINE)),
    ]
    states: dict[int, bool | None] = {}
    functions: list[list[_Block]] = []
    for offset, kind, value in sorted(events, key=lambda event: event[:2]):
        if kind == _ENTER:
            functions.append([_Block(bool(value), bool(value))])
        elif not functions:
            continue
        elif kind == _LEAVE:
            functions.pop()
        elif kind == _LINE:
            states[bisect.bisect(starts, offset)] = functions[-1][-1].now
        else:
            _advance(functions[-1], kind, value)
    return states


def _advance(blocks: list[_Block], kind: int, value: object) -> None:
    block = blocks[-1]
    if kind in (_BRANCH, _CALL):
        block.now = bool(value)
        if block.holds_statements and not block.is_in_statement:
            block.start = block.now
        block.is_in_statement = True
    elif value in ("case", "default"):
        block.start = None if blocks[max(0, len(blocks) - 2)].now is not False else False
        block.next_item()
    elif value in _ALTERNATIVES or value in _CONDITIONS or (value == "=>" and len(blocks) > 1):
        block.doubt()
        block.is_in_statement = True
    elif value in ("(", "[", "{"):
        blocks.append(_Block(block.now, block.now, holds_statements=value == "{"))
    elif value in (")", "]", "}") and len(blocks) > 1:
        blocks.pop()
        if value == "}":
            blocks[-1].next_item()
    elif value in (",", ";"):
        block.next_item()
    elif value in _JUMPS and block.now is not False:
        for outer in blocks:
            outer.start = None if outer.start else outer.start
