"""Imports point one way, in Python and in Dart, and no files import each other."""

import ast
import graphlib
import re

from marionette_mcp.flutter import dart_package
from marionette_mcp.render import refusals
from tests.support import ROOT

# From the bottom up.
PYTHON = """text debug errors caller files facts results secrets vmservice flutter protocol coverage events phone
device render tools steps app explore diffing library catalog flows aio blocking pytest_plugin pytest_entry server
http_server cli""".split()
DART = """log_collector configuration protocol frames tree rules finding acting explain service extensions binding
marionette_flutter phone testing compiler""".split()


def python_imports():
    source = ROOT / "src/marionette_mcp"
    files = {".".join(path.relative_to(source).with_suffix("").parts): path for path in source.rglob("*.py")}
    del files["__init__"]  # It only passes names on.
    for name, path in files.items():
        nodes = [node for node in ast.walk(ast.parse(path.read_bytes())) if isinstance(node, ast.ImportFrom)]
        wanted = {f"{node.module}{end}" for node in nodes for end in ["", *(f".{alias.name}" for alias in node.names)]}
        yield name, {other for other in files if f"marionette_mcp.{other}" in wanted}


def dart_imports():
    def name_of(path):
        return ".".join(
            part for part in path.resolve().relative_to(dart_package.LIB).with_suffix("").parts if part != "src"
        )

    for path in dart_package.LIB.rglob("*.dart"):
        imports = re.findall(r"^(?:import|export|part) '([^':]+)'", path.read_text(encoding="utf-8"), re.MULTILINE)
        yield name_of(path), {name_of(path.parent / other) for other in imports}


def upward(imports, layers):
    def layer(name):
        return layers.index(name.partition(".")[0])

    return [(name, other) for name, others in imports.items() for other in others if layer(other) > layer(name)]


def test_python_imports_point_down():
    assert upward(dict(python_imports()), PYTHON) == []


def test_dart_imports_point_down_and_form_no_cycle():
    imports = dict(dart_imports())
    assert imports["rules.screen"] >= {"tree.tree", "rules.rules"}
    assert upward(imports, DART) == []
    graphlib.TopologicalSorter(imports).prepare()


def test_the_core_needs_nothing_above_widgets_and_no_dart_io():
    core = "".join(dart_package.sources("marionette_flutter.dart").values())
    imported = set(re.findall(r"^import '(\w+:[^']+)'", core, re.MULTILINE))
    assert "package:flutter/widgets.dart" in imported
    assert {
        uri for uri in imported if re.search(r"dart:(io|isolate)|material|cupertino|package:(?!flutter/)", uri)
    } == set()


def test_each_rule_has_widget_tests_and_each_refusal_has_words():
    rules = re.findall(r"^  (\w+),$", (dart_package.LIB / "src/rules/rules.dart").read_text("utf-8"), re.MULTILINE)
    groups = re.findall(r"group\('(\w+)'", (dart_package.ROOT / "test/rules_test.dart").read_text("utf-8"))
    assert len(rules) > 10
    assert groups[: len(rules)] == rules
    reasons = re.findall(
        r"^  (\w+)\('", (dart_package.LIB / "src/protocol/refusal.dart").read_text("utf-8"), re.MULTILINE
    )
    worded = {name.replace("_", "") for name in refusals.REASONS if not name.startswith("published")}
    assert {reason.lower() for reason in reasons} == worded
