"""The flow file. Every scalar is read as text, and only then given the type of the parameter that it is for."""

import json
import re
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NoReturn

import yaml

from marionette_mcp import files
from marionette_mcp.errors import BadInput
from marionette_mcp.phone import models, states
from marionette_mcp.phone.changes import MAX_SEED
from marionette_mcp.steps.flow_text import VERSION
from marionette_mcp.steps.recorder import MOST_STEPS
from marionette_mcp.steps.step import Step
from marionette_mcp.text import Json, cut, quote, suggest
from marionette_mcp.tools import variables
from marionette_mcp.tools.declaration import TOOLS, Tool
from marionette_mcp.tools.params import DEEPEST, About, Param

LARGEST_FILE = 4_000_000
MAX_INCLUDE_DEPTH = 10
_FIELDS = ("version", "name", "screen", "allow_errors", "state", "seed", "tags", "steps")
_SEED = Param("seed", (int,), About("", least=0, most=MAX_SEED))


@dataclass(frozen=True)
class Flow:
    path: Path
    name: str
    screen: tuple[int, int] | None
    allow_errors: bool
    # Those of the flows that it includes too.
    steps: list[Step]
    state: Path | None = None
    seed: int | None = None
    tags: tuple[str, ...] = ()

    def resolve(self, values: Mapping[str, str]) -> list[Step]:
        """Raises `BadInput`, with the line, for the first step that could not run."""
        if self.state:
            states.check(self.state)
        resolved = []
        for written in self.steps:
            try:
                step = at_its_file(written.resolved(values))
                if step.in_flow.sets_up:
                    step.in_flow.sets_up(step.args)  # Its files are checked before any step runs.
                resolved.append(step)
            except BadInput as error:
                raise BadInput(f"{written.place}: {error}") from None
        return resolved


def at_its_file(step: Step) -> Step:
    """Its paths start at its flow's folder, and its recorded responses are all that the app is to get."""
    step = step.with_paths(lambda path: (Path(step.file or "").parent / path).resolve())
    can_be_strict = step.tool == "stub_request" and ("har" in step.args or step.args.get("clear"))
    return step.with_args(strict=step.args.get("strict", True)) if can_be_strict else step


def load(path: Path) -> Flow:
    return _Reader(path, ()).flow()


def _tags(value: Any) -> tuple[str, ...]:
    names = value.split(",") if isinstance(value, str) else value
    if not isinstance(names, list) or not all(isinstance(name, str) for name in names):
        raise BadInput("tags must be a list of names, such as [smoke, checkout].")
    return tuple(name.strip().lower() for name in names if name.strip())


def _has_ref(selector: Any) -> bool:
    if isinstance(selector, dict):
        return "ref" in selector or any(_has_ref(selector.get(name)) for name in ("within", "to"))
    return bool(re.fullmatch(r"e\d+", str(selector)))


class _Reader:
    def __init__(self, path: Path, includers: tuple[Path, ...]) -> None:
        self.path, self.includers = path, includers
        self.included: list[Flow] = []

    def fail(self, at: yaml.Node | yaml.Event, problem: str) -> NoReturn:
        line = at.start_mark.line + 1 if at.start_mark else 1
        raise BadInput(f"{self.path}:{line}: {problem}")

    def flow(self) -> Flow:
        root = self.parse()
        fields = self.mapping(root, "A flow has `version: 1` and a list of `steps`.")
        named = {self.word(key): (key, value) for key, value in fields}
        if "version" not in named:
            self.fail(root, "The flow has no `version: 1`.")
        if (version := self.plain(named["version"][1])) != str(VERSION):
            self.fail(named["version"][1], f"This Marionette reads flows of version {VERSION}, not {quote(version)}.")
        for word, (key, _) in named.items():
            if word not in _FIELDS:
                self.fail(key, f"A flow has no field {suggest(word, _FIELDS)}")
        steps = named["steps"][1] if "steps" in named else root
        if not isinstance(steps, yaml.SequenceNode) or not 0 < len(steps.value) <= MOST_STEPS:
            self.fail(steps, f"`steps` must be a list of 1 to {MOST_STEPS} steps.")

        def field(word: str, read: Any) -> Any:
            try:
                return read(self.plain(named[word][1])) if word in named else None
            except BadInput as error:
                self.fail(named[word][1], str(error))

        found: list[Step] = []
        for node in steps.value:
            found += self.steps(node)
            if len(found) > MOST_STEPS:
                self.fail(node, f"With what it includes, the flow has more than {MOST_STEPS} steps.")

        def own_or_included(word: str, read: Any) -> Any:
            values = (field(word, read), *(getattr(flow, word) for flow in self.included))
            return next((value for value in values if value is not None), None)

        return Flow(
            self.path,
            field("name", Param("name", (str,), About("")).check) or self.path.stem,
            own_or_included("screen", lambda size: models.parse_size(str(size))),
            bool(field("allow_errors", Param("allow_errors", (bool,), About("")).check)),
            found,
            own_or_included("state", self.beside),
            own_or_included("seed", _SEED.check),
            field("tags", _tags) or (),
        )

    def beside(self, name: Any) -> Path:
        if not isinstance(name, str) or not name.strip() or "\0" in name:
            raise BadInput("This must be the path of a file, from the flow's folder.")
        return (self.path.parent / name.strip()).resolve()

    def include(self, node: yaml.Node) -> list[Step]:
        chain = (*self.includers, self.path.resolve())
        try:
            file = self.beside(self.plain(node))
            if file in chain or len(chain) > MAX_INCLUDE_DEPTH:
                raise BadInput(f"{file.name} includes itself, or flows more than {MAX_INCLUDE_DEPTH} deep.")
            self.included.append(_Reader(file, chain).flow())
        except BadInput as error:
            self.fail(node, str(error))
        return self.included[-1].steps

    def parse(self) -> yaml.Node:
        data = files.read(self.path, LARGEST_FILE)
        loader = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
        try:
            depth = 0
            for event in yaml.parse(data, loader):
                depth += isinstance(event, yaml.CollectionStartEvent) - isinstance(event, yaml.CollectionEndEvent)
                if isinstance(event, yaml.AliasEvent):
                    self.fail(event, "Aliases are not allowed. If this is text that begins with *, put it in quotes.")
                if depth > DEEPEST:
                    self.fail(event, f"This is nested more than {DEEPEST} deep.")
                if isinstance(event, yaml.ScalarEvent) and (event.tag or event.anchor):
                    self.fail(event, "Text that begins with ! or & must be in quotes.")
            root: yaml.Node | None = yaml.compose(data, loader)
        except yaml.MarkedYAMLError as error:
            line = error.problem_mark.line + 1 if error.problem_mark else 1
            advice = "Indent with spaces, and put text that holds : # { or * in quotes."
            if "\u00a0".encode() in data:
                advice = "The file has no-break spaces, as text from a web page does. Replace them with plain ones."
            raise BadInput(f"{self.path}:{line}: This is not valid YAML: {error.problem}. {advice}") from None
        except yaml.YAMLError:
            raise BadInput(f"{self.path} is not text in UTF-8. Save it as UTF-8.") from None
        if root is None:
            raise BadInput(f"{self.path} is empty.")
        return root

    def steps(self, node: yaml.Node) -> list[Step]:
        shape = "A step is one command, such as `- tap:`, with its arguments indented further below it."
        pairs = [(node, None)] if isinstance(node, yaml.ScalarNode) else self.mapping(node, shape)
        if len(pairs) != 1:
            self.fail(node, shape)
        key, value = pairs[0]
        if self.word(key) == "include" and value is not None:
            return self.include(value)
        steps = {name.replace("_", ""): tool for name, tool in TOOLS.items() if tool.step}
        tool = steps.get(self.word(key).replace("_", ""))
        if tool is None:
            self.fail(key, f"There is no step {suggest(key.value, (tool.name for tool in steps.values()))}")
        step = Step(tool.name, self.arguments(tool, value), file=str(self.path), line=node.start_mark.line + 1)
        try:
            # A step with variables is checked as a whole once they have values.
            if not variables.names_in(step.args):
                step.resolved({})
        except BadInput as error:
            self.fail(node, str(error))
        return [step]

    def arguments(self, tool: Tool, node: yaml.Node | None) -> Json:
        assert tool.step
        if node is None or isinstance(node, yaml.ScalarNode):
            if node and node.value and tool.step.shorthand not in tool.params:
                self.fail(node, f"{tool.name} takes no bare text.")
            return {tool.step.shorthand: node.value} if node and node.value else {}
        params = {name.lower().replace("_", ""): param for name, param in tool.params.items()}
        args = {}
        for key, value in self.mapping(node, f"The arguments of {tool.name} must be `name: value` pairs."):
            param, plain = params.get(self.word(key).replace("_", "")), self.plain(value)
            if self.word(key) == "app" or (param and param.about.takes_ref and _has_ref({param.name: plain})):
                self.fail(key, "Refs and app names last for one run. Use key, identifier, text or type.")
            if param is None:
                self.fail(key, f"{tool.name} has no argument {suggest(key.value, tool.params)}")
            args[param.name] = plain = self.typed(value) if param.kind == "any" else plain
            if isinstance(value, yaml.ScalarNode) and not value.value and not value.style:
                self.fail(
                    key, f'{param.name} has no value. Write "" for empty text, and quote text that begins with #.'
                )
            try:
                if plain not in ("", None) and not variables.names_in(plain):
                    param.check(plain)
            except BadInput as error:
                self.fail(key, str(error))
        return args

    def mapping(self, node: yaml.Node, shape: str) -> list[tuple[yaml.Node, Any]]:
        if not isinstance(node, yaml.MappingNode) or not all(isinstance(k, yaml.ScalarNode) for k, _ in node.value):
            self.fail(node, shape)
        seen = set()
        for key, _ in node.value:
            if self.word(key) in seen:
                self.fail(key, f"{quote(cut(key.value, 60))} is given twice.")
            seen.add(self.word(key))
        return list(node.value)

    def plain(self, node: yaml.Node) -> Any:
        if isinstance(node, yaml.SequenceNode):
            return [self.plain(item) for item in node.value]
        if isinstance(node, yaml.MappingNode):
            return {key.value: self.plain(value) for key, value in self.mapping(node, "Names must be plain text.")}
        return node.value

    def typed(self, node: yaml.Node) -> Any:
        """For an argument that may be any value: without quotes, what JSON reads as a number, a flag or null is one."""
        if isinstance(node, yaml.SequenceNode):
            return [self.typed(item) for item in node.value]
        if isinstance(node, yaml.MappingNode):
            return {key.value: self.typed(value) for key, value in node.value}
        is_plain = isinstance(node, yaml.ScalarNode) and not node.style
        is_value = is_plain and re.fullmatch(
            r"true|false|null|-?(0|[1-9]\d{0,30})(\.\d+)?(e[-+]?\d+)?", node.value, re.A | re.I
        )
        return json.loads(node.value.lower()) if is_value else node.value

    @staticmethod
    def word(key: yaml.Node) -> str:
        return re.sub(r"[-\s]", "_", str(key.value).strip().lower())
