"""Steps as the text of a flow file."""

import contextlib
import os
import re
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

import yaml

from marionette_mcp.steps.step import Step
from marionette_mcp.text import Json

VERSION = 1


def of(
    flow: Path,
    steps: Iterable[Step],
    screen: Sequence[int] | None,
    *,
    state: Path | None = None,
    seed: int | None = None,
) -> str:
    """Its paths start at the folder of the file `flow`."""

    def beside(path: str | Path) -> str:
        with contextlib.suppress(ValueError):  # It is on another drive.
            return Path(os.path.relpath(path, flow.parent)).as_posix()
        return str(path)

    top = {"screen": screen and "{}x{}".format(*screen), "state": state and beside(state), "seed": seed}
    document: Json = {"version": VERSION, **{name: value for name, value in top.items() if value is not None}}
    document["steps"] = [step.with_paths(beside).as_json() if step.args else step.tool for step in steps]
    return yaml.dump(document, Dumper=_Dumper, sort_keys=False, allow_unicode=True, width=10_000)


class _Dumper(yaml.SafeDumper):
    def ignore_aliases(self, data: Any) -> bool:
        return True

    def increase_indent(self, flow: bool = False, indentless: bool = False) -> None:
        super().increase_indent(flow, False)

    def represent_str(self, data: str) -> yaml.ScalarNode:
        # Only double quotes keep every kind of line break as it is.
        # And without quotes, a stub's text that looks like a number would be read as one.
        style = None if data.isprintable() and not re.fullmatch(r"-?[\d.]+e[-+]?\d+", data, re.I) else '"'
        return self.represent_scalar("tag:yaml.org,2002:str", data, style)


_Dumper.add_multi_representer(dict, _Dumper.represent_dict)
_Dumper.add_representer(str, _Dumper.represent_str)
