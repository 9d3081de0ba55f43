"""One entry added to a file of the user's, with all the rest, comments included, left as it is."""

import json
import re
from collections.abc import Callable
from typing import Any

import tomlkit
import yaml
from tomlkit.exceptions import TOMLKitError

from marionette_mcp.errors import BadInput
from marionette_mcp.text import Json

# From a file's text and its line end to its new text. Raises `BadInput` if the file is not understood.
Edit = Callable[[str, str], str]

_TOKEN = re.compile(r'"(?:[^"\\\n]|\\.)*"|//[^\r\n]*|/\*.*?\*/|[{}\[\],:]|[^\s{}\[\],:"/]+|\S', re.DOTALL)


def json_entry(section: str, name: str, entry: Json) -> Edit:
    """For JSON that may have comments and trailing commas, as editors' settings do."""

    def edit(text: str, newline: str) -> str:
        if not _tokens(text):
            text += f"{newline * bool(text.strip())}{{{newline}}}{newline}"
        settings = _parse_json(text)
        if not isinstance(settings, dict) or not isinstance(settings.get(section, {}), dict):
            raise BadInput(f"it must be an object, and so must its {section}.")
        if name in settings.get(section, {}):
            return text
        tokens = _tokens(text)
        opening, depth = 0, 0
        for at, token in enumerate(tokens):
            depth += (token[0] in "{[") - (token[0] in "}]")
            if depth == 1 and token[0] == json.dumps(section) and tokens[at + 1][0] == ":":
                opening = at + 2
        indent = found[1] if (found := re.search(r'\n([ \t]+)"', text)) else "  "
        added = json.dumps({name: entry} if opening else {section: {name: entry}}, indent=indent).splitlines()[1:-1]
        margin = indent * bool(opening)
        is_empty = tokens[opening + 1][0] == "}"
        start = tokens[opening].end()
        tail = "," if not is_empty else "" if "\n" in text[start : tokens[opening + 1].start()] else newline + margin
        return text[:start] + "".join(newline + margin + line for line in added) + tail + text[start:]

    return edit


def _tokens(text: str) -> list[re.Match[str]]:
    return [token for token in _TOKEN.finditer(text) if not token[0].startswith(("//", "/*"))]


def _parse_json(text: str) -> Any:
    plain = [" " if character != "\n" else "\n" for character in text]
    tokens = _tokens(text)
    for token, following in zip(tokens, [*(token[0] for token in tokens[1:]), ""], strict=True):
        if token[0] != "," or following not in ("}", "]"):
            plain[token.start() : token.end()] = token[0]
    try:
        return json.loads("".join(plain))
    except json.JSONDecodeError as error:
        raise BadInput(f"line {error.lineno} is not valid JSON ({error.msg}).") from None


def toml_entry(section: str, name: str, entry: Json) -> Edit:
    def edit(text: str, newline: str) -> str:
        try:
            servers = tomlkit.parse(text).get(section, {})
            if not isinstance(servers, dict):
                raise BadInput(f"its {section} must be a table.")
            if name in servers:
                return text
            gap = "" if not text.strip() else newline * (2 - text.endswith("\n"))
            text += gap + tomlkit.dumps({section: {name: entry}}).replace("\n", newline)
            tomlkit.parse(text)
        except TOMLKitError as error:
            raise BadInput(f"it is not TOML that a table can be added to ({error}).") from None
        return text

    return edit


def _parse_yaml(text: str | bytes) -> Json:
    try:
        parsed = yaml.safe_load(text)
    except yaml.YAMLError as error:
        raise BadInput(f"pubspec.yaml is not valid YAML: {' '.join(str(error).split())}") from None
    if not isinstance(parsed, dict) or not isinstance(parsed.get("dependencies") or {}, dict):
        raise BadInput("pubspec.yaml is no pubspec.")
    return parsed


def path_dependency(pubspec: bytes, name: str) -> str | None:
    parsed = _parse_yaml(pubspec)
    sources = ((parsed.get(section) or {}).get(name) for section in ("dependencies", "dev_dependencies"))
    return next((str(source["path"]) for source in sources if isinstance(source, dict) and "path" in source), None)


def pubspec_dependency(name: str, path: str) -> Edit:
    """A dependency of that name from anywhere else is replaced where it stands."""

    def edit(text: str, newline: str) -> str:
        expected = _parse_yaml(text)
        section = "dev_dependencies" if name in (expected.get("dev_dependencies") or {}) else "dependencies"
        if (expected.get(section) or {}).get(name) == {"path": path}:
            return text
        expected[section] = {**(expected.get(section) or {}), name: {"path": path}}
        lines = text.splitlines(keepends=True)
        lines[-1] += "" if lines[-1].endswith("\n") else newline
        root: Any = yaml.compose(text)
        key, block = next(((k, v) for k, v in root.value if k.value == section), (None, None))
        members = block.value if isinstance(block, yaml.MappingNode) else []
        indent = " " * (members[0][0].start_mark.column if members else 2)
        added = [f"{indent}{name}:{newline}", f"{indent * 2}path: {path}{newline}"]
        old = next(((k, v) for k, v in members if k.value == name), None)
        if old:
            last = old[1]
            while isinstance(last, yaml.MappingNode) and last.value:
                last = last.value[-1][1]
            first = old[0].start_mark.line
            end = max(first, last.start_mark.line) + 1
            comments = [found[1] for line in lines[first:end] if (found := re.search(r"(?:^|\s)(#.*)", line.rstrip()))]
            lines[first:end] = [*(f"{indent}{comment}{newline}" for comment in comments), *added]
        elif key:
            lines[key.start_mark.line + 1 : key.start_mark.line + 1] = added
        else:
            lines += [newline, f"{section}:{newline}", *added]
        text = "".join(lines)
        try:
            if _parse_yaml(text) == expected:
                return text
        except BadInput:
            pass
        raise BadInput(f"its {section} are not written one to a line. Rewrite them so, and run this again.")

    return edit
