"""A flow as a Dart test. It imports a copy of the code that a replay runs, so the two find the same targets."""

import json
import re
from pathlib import Path
from typing import Any

from msgspec import structs

from marionette_mcp import catalog
from marionette_mcp.errors import BadInput
from marionette_mcp.flows.conditions import Conditions
from marionette_mcp.flutter import dart_package
from marionette_mcp.flutter.plugins import Plugins
from marionette_mcp.flutter.project import pubspec_of
from marionette_mcp.phone.changes import Change, Clock, in_sequence
from marionette_mcp.phone.entry import ADAPTERS, adapters_for, registrations, unknown_among
from marionette_mcp.steps.flow_file import Flow, at_its_file
from marionette_mcp.steps.step import Step
from marionette_mcp.text import one_line
from marionette_mcp.tools import variables
from marionette_mcp.tools.declaration import Tool

# Inside the project.
FOLDER = "test/marionette"
LIBRARY = "marionette.dart"
_TYPES = {"string": "String", "integer": "int", "number": "num", "boolean": "bool"}


def test_of(flow: Flow, entry: str, library: str, given: Conditions, *, integration: bool) -> str:
    """`entry` and `library` are the imports of the app's `main` and of ours. Raises `BadInput`, with the line."""
    before: list[str] = []
    body: list[str] = []
    constants: list[str] = []
    sets_time = False
    displays: list[Change] = []
    for number, step in enumerate(flow.steps, 1):
        try:
            is_link = step.tool == "open_link"
            if is_link and step.can_precede_main and body:
                raise BadInput("a test cannot restart its app")
            if not step.in_flow.sets_up or (is_link and not step.can_precede_main):
                body.append(f"await user.{_statement(step)};")
                continue
            if variables.names_in(step.args):
                raise BadInput("it cannot hold a variable")
            change = step.in_flow.sets_up(at_its_file(step.resolved({})).args)
            advance, clock = change.advance, change.clock
            if step.tool == "set_clock":
                clock = clock if given.has_time or not clock else structs.replace(clock, time=None)
                change = Change(clock=None if clock == Clock() else clock)
                sets_time = sets_time or bool(clock and clock.time)
            if change.display is not None:
                displays.append(change)
                change = in_sequence(displays)[-1]
            if change != Change():
                constants += ["", f"const _step{number} = {_value(variables.escape(_without_ids(change.to_json())))};"]
                is_early = not body and step.can_precede_main
                (before if is_early else body).append(f"await user.setUp(_step{number}); // {one_line(str(step))}")
            if advance:
                body.append(f"await user.advance({advance});")
        except BadInput as error:
            raise BadInput(f"{step.place}: {step.tool} cannot be exported: {str(error).rstrip('.')}.") from None
    screen = f", screen: const Size{flow.screen}" if flow.screen else ""
    needed = variables.names_in([step.args for step in flow.steps])
    options = ["tester", "app: appFacts"]
    if flow.allow_errors:
        options.append("allowErrors: true")
    if given.state:
        options.append(f"state: {_literal(given.state)}")
    if given.lacks:
        options.append("lacks: _lacks")
        constants += ["", f"const _lacks = {_literal(f'This test may fail where its flow passes. {given.lacks}')};"]
    opening, closing = ("=> onFlowClock(() async {", "}));") if sets_time else ("async {", "});")
    lines = [
        "// Exported from a Marionette flow.",
        *([f"// It reads {', '.join(needed)} from --dart-define or the environment."] if needed else []),
        "",
        "import 'package:flutter_test/flutter_test.dart';",
        *(["import 'package:integration_test/integration_test.dart';"] if integration else []),
        f"import {_literal(entry)} as app;",
        "",
        f"import {_literal(library)};",
        "",
        "void main() {",
        *(["  IntegrationTestWidgetsFlutterBinding.ensureInitialized();"] if integration else []),
        f"  testWidgets({_literal(flow.name)}, semanticsEnabled: false, (tester) {opening}",
        f"    final user = User({', '.join(options)});",
        *(f"    {line}" for line in before),
        f"    await user.start(app.main{screen});",
        *(f"    {line}" for line in body),
        "    await user.finish();",
        f"  {closing}",
        "}",
        *constants,
    ]
    return "\n".join(lines) + "\n"


def _without_ids(change: Any) -> Any:
    """They are random, and an export should be the same each time."""
    bare = {kind: [stub | {"id": 0} for stub in change[kind]] for kind in ("requests", "plugins") if kind in change}
    return change | bare | ({"emit": change["emit"] | {"id": 0}} if "emit" in change else {})


def caveats(flow: Flow, given: Conditions, *, integration: bool) -> list[str]:
    """What a replay has and a test lacks, as far as this flow needs it."""
    lines = []
    if not integration:
        is_stubbed = any(step.tool == "stub_request" for step in flow.steps)
        ending = " that no stub takes." if is_stubbed else ": save the flow with har."
        lines.append(f"A widget test answers 400 to each request{ending}")
    if given.state:
        lines.append(f"It reads {given.state} as it runs, and fails without it. That file may hold secrets.")
    if given.lacks:
        lines.append(f"{given.lacks} If the flow depends on that, run it with replay instead.")
    return lines


def library(root: Path) -> dict[str, str]:
    """The files of `FOLDER`: our sources, a method for each step, and what the phone must know of the app."""
    adapters, pubspec = adapters_for(root), pubspec_of(root)
    facts = f"name: {_literal(pubspec['name'])}, version: {_literal(str(pubspec.get('version', '1.0.0')))}"
    classes = unknown_among(Plugins(root).dart_classes())
    imports, registrants = registrations(classes, "defaultTargetPlatform.name.toLowerCase()")
    installs = ", ".join([*registrants.values(), *(f"{name}.install" for name in adapters)])
    tools = [tool for tool in catalog.ALL.values() if _acts_in_tests(tool)]
    steps = [
        *(["import 'package:flutter/foundation.dart';", *imports] if imports else []),
        *(f"import '{ADAPTERS}/{name}.dart' as {name};" for name in adapters),
        "import 'testing/user.dart';\n",
        "export 'dart:ui' show Size;\n\nexport 'testing/user.dart';\n",
        f"final appFacts = ({facts}, adapters: <void Function()>[{installs}]);\n",
        "extension Steps on User {",
        "\n\n".join(map(_method, tools)),
        "}\n",
    ]
    sources = dart_package.sources("testing/user.dart", *(f"{ADAPTERS}/{name}.dart" for name in adapters))
    texts = sources | {LIBRARY: "// dart format off\n\n" + "\n".join(steps)}
    return dart_package.relocatable(texts)


def _acts_in_tests(tool: Tool) -> bool:
    return bool(tool.step and not tool.step.unexported and (not tool.step.sets_up or tool.name == "open_link"))


def _camel(name: str) -> str:
    return re.sub(r"_(.)", lambda letter: letter[1].upper(), name)


def _method(tool: Tool) -> str:
    params, args = [], []
    for name, param in tool.params.items():
        if name not in ("ref", "cold"):
            kind = "Object" if param.about.parse else _TYPES.get(param.kind, "Object")
            declared = (
                f"{kind}? {_camel(name)}"
                if param.default is None
                else f"{kind} {_camel(name)} = {_value(param.default)}"
            )
            params.append(f"    {f'required {kind} {_camel(name)}' if param.required else declared},\n")
            args.append(f"    '{name}': {_camel(name)},\n")
    named = f"{{\n{''.join(params)}  }}" if params else ""
    head = f"  /// {tool.description}\n  Future<void> {_camel(tool.name)}({named})"
    return f"{head} => perform('{tool.name}', {{\n{''.join(args)}  }});"


def _statement(step: Step) -> str:
    tool = step.declaration
    assert tool.step
    if tool.step.unexported:
        raise BadInput(tool.step.unexported)
    for name, value in step.args.items():
        param = tool.params[name]
        is_free_text = (
            param.kind in ("string", "any") and not param.choices and (param.about.aims or not param.about.parse)
        )
        if not is_free_text and variables.names_in(value):
            raise BadInput(f"a variable cannot stand for {name}")
    args = tool.for_app(tool.check(step.args | ({"cold": None} if "cold" in step.args else {})))
    return f"{_camel(tool.name)}({', '.join(f'{_camel(name)}: {_value(value)}' for name, value in args.items())})"


def _value(value: Any) -> str:
    if isinstance(value, dict):
        return f"{{{', '.join(f'{_literal(str(name))}: {_value(item)}' for name, item in value.items())}}}"
    if isinstance(value, list | tuple):
        return f"[{', '.join(map(_value, value))}]"
    return _text(value) if isinstance(value, str) else json.dumps(value)


def _literal(text: str) -> str:
    escaped = re.sub(r"[\\'$]", r"\\\g<0>", text)
    return "'" + "".join(c if c.isprintable() else f"\\u{{{ord(c):x}}}" for c in escaped) + "'"


def _text(text: str) -> str:
    """A Dart expression for text that may hold variables."""
    parts, at = [], 0
    for match in variables.PATTERN.finditer(text):
        parts.append(_literal(text[at : match.start()] + ("" if match[1] else "${")))
        if name := match[1]:
            if not name.isascii():
                raise BadInput("a variable's name must be ASCII")
            parts.append(f"variable('{name}', const String.fromEnvironment('{name}'))")
        at = match.end()
    parts.append(_literal(text[at:]))
    return " + ".join(part for part in parts if part != "''") or "''"
