"""Coverage as an lcov file. A line's count is 1 or 0: the VM does not say how often it ran."""

import os
from collections.abc import Iterable

from marionette_mcp.results import Coverage

# Whether each line has run, by its file's absolute path. It is plain data, so that it can pass between processes.
Tracefile = dict[str, dict[int, bool]]


def of(coverage: Coverage) -> Tracefile:
    return {
        os.path.normpath(os.path.join(coverage.root or "", file.path)): (
            dict.fromkeys(file.not_run, False) | dict.fromkeys(file.ran, True)
        )
        for file in coverage.files
    }


def merged(tracefiles: Iterable[Tracefile]) -> Tracefile:
    whole: Tracefile = {}
    for tracefile in tracefiles:
        for path, lines in tracefile.items():
            known = whole.setdefault(path, {})
            known |= {line: ran or known.get(line, False) for line, ran in lines.items()}
    return whole


def text(tracefile: Tracefile) -> str:
    rows = []
    for path, lines in sorted(tracefile.items()):
        if lines:
            rows += [f"SF:{path}", *(f"DA:{line},{int(ran)}" for line, ran in sorted(lines.items()))]
            rows += [f"LF:{len(lines)}", f"LH:{sum(lines.values())}", "end_of_record"]
    return "".join(f"{row}\n" for row in rows)
