"""A replay's JUnit and HTML reports."""

from xml.etree import ElementTree

from marionette_mcp.flows import reports
from marionette_mcp.flows.replay import FlowResult, StepResult
from marionette_mcp.steps import flow_file
from tests.support.apps import marionette
from tests.support.flows import write_flow

# Of the attributes that Jenkins' junit-10.xsd allows, those that a report may use.
ALLOWED = {
    "testsuites": {"name", "time", "tests", "failures", "errors"},
    "testsuite": {"name", "time", "tests", "failures", "errors", "file"},
    "testcase": {"name", "time", "classname"},
    "failure": {"message"},
    "error": {"message"},
    "system-out": set(),
}


def test_each_flow_is_a_suite_that_names_its_file(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "flows").mkdir()
    results = []
    for status in ("passed", "failed"):
        flow = flow_file.load(write_flow(tmp_path / f"flows/{status}.yaml", "tap: Add"))
        results.append(FlowResult(flow, [StepResult(flow.steps[0], "tap Add", status, "Not tapped")]))
    root = ElementTree.fromstring(reports.junit(results, "The app has gone."))
    assert [[it.get(name) for name in ("file", "tests", "failures", "errors")] for it in (root, *root)] == [
        [None, "3", "1", "1"],
        ["flows/passed.yaml", "1", "0", "0"],
        ["flows/failed.yaml", "1", "1", "0"],
        [None, "1", "0", "1"],
    ]
    for element in root.iter():
        assert element.attrib.keys() <= ALLOWED[element.tag]


def test_a_replay_that_cannot_start_replaces_the_last_reports(tmp_path):
    (tmp_path / "pubspec.yaml").write_text("name: shop\ndependencies:\n  flutter: {sdk: flutter}\n")
    flow = write_flow(tmp_path / "f.yaml", "tap: Add")
    junit, html = tmp_path / "junit.xml", tmp_path / "report.html"
    junit.write_text("<testsuites/>")
    arguments = ["--launch", "--target", "lib/absent.dart", "--junit", junit, "--html", html]
    printed = marionette("replay", flow, *arguments, status=2)
    [error] = ElementTree.parse(junit).iter("error")
    assert "absent.dart" in error.text
    assert error.text in printed
    assert "absent.dart" in html.read_text(encoding="utf-8")
