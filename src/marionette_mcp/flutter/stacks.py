"""Stack traces in an app's output, as the VM and a browser write them."""

import itertools
import re
from collections.abc import Iterable

FRAMES_SHOWN = 3
_VM_FRAME = r"#\d+ |\(elided |<asynchronous suspension>"
# Mapped back to Dart, as in `package:app/main.dart 41:5  main`, or left as JavaScript's `    at main (…)`.
_BROWSER_FRAME = r"\S+ \d+:\d+  |    at "
_FRAME = re.compile(f"{_VM_FRAME}|{_BROWSER_FRAME}")


def is_frame(line: str) -> bool:
    return bool(_FRAME.match(line))


def split(text: str) -> tuple[str, str]:
    """An error's message, and the stack that follows it, if any does."""
    lines = text.splitlines()
    start = next((number for number, line in enumerate(lines) if number and is_frame(line)), len(lines))
    return "\n".join(lines[:start]), "\n".join(lines[start:])


def shortened(lines: Iterable[str]) -> list[str]:
    """With only the top of each stack, so that the end of a console still holds the error's message."""
    kept: list[str] = []
    for is_stack, run in itertools.groupby(lines, is_frame):
        kept += itertools.islice(run, FRAMES_SHOWN if is_stack else None)
    return kept
