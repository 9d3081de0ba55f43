"""`explore`, on an app with planted faults."""

import json
import re
from concurrent.futures import ThreadPoolExecutor
from xml.etree import ElementTree

import pytest

import marionette_mcp as marionette
from marionette_mcp.explore.tool import DISTURBANCES
from tests.support import ROOT
from tests.support.agent import Agent, eventually
from tests.support.apps import copy_project, edit
from tests.support.apps import marionette as shell
from tests.support.backend import backend
from tests.support.flows import write_flow

PLANTED = ROOT / "tests/apps/planted"
LINES = (PLANTED / "lib/main.dart").read_text().splitlines()
FAULTS = {number for number, line in enumerate(LINES, 1) if line.endswith("// planted")}


@pytest.fixture(scope="module")
def server():
    with backend() as running:
        yield running


@pytest.fixture(scope="module")
def app(server):
    with marionette.launch(PLANTED, defines={"BACKEND": server.url}) as running:
        yield running


def line_of(code):
    return next(number for number, line in enumerate(LINES, 1) if code in line)


def test_a_fault_is_found_with_a_flow_that_fails_and_no_write_leaves(app, server, tmp_path):
    avoid = ["Erase", "Order", "Items", "menu", "Tab", "Ersae"]
    result = app.explore(seconds=200, avoid=avoid, disturb=["none"], path=tmp_path)
    assert not result.pending
    assert [(f.line, f.steps, f.reproduced) for f in result.faults if not f.ignored_because] == [
        (line_of("<int>[].first"), ('tap text: "First"',), True)
    ]
    assert {fault.ignored_because for fault in result.faults} == {None, "held_back"}
    assert {held.target for held in result.held} == {f"POST {server.url}/upload", f"PUT {server.url}/backup"}
    assert {seen.split(" by ")[0] for seen in server.seen} == {"GET /quota"}
    assert 'TextButton "Erase everything"' in result.unreached["avoided"]
    assert result.unreached["disabled"] == ('TextButton "Soon"',)
    assert '"Ersae"' in result.unreached["unmatched"]
    assert 0 < result.lines_run < result.lines
    assert ("lib/main_slow.dart", "unused") in [(gap.file, gap.barred_by) for gap in result.unreached_code]
    suite = ElementTree.parse(tmp_path / "junit.xml").find("testsuite")
    assert (suite.get("failures"), (tmp_path / "report.html").read_text().count("<img")) == (
        "1",
        len(result.screens) + 1,
    )

    (flow,) = tmp_path.glob("*.yaml")
    assert "Bad state: No element" in shell("--uri", app.uri, "replay", flow, status=1)
    # Nothing of it stays in force, and these writes do reach a server when nothing holds them back.
    app.tap(text="Upload")
    app.tap(text="Back up")
    app.wait_for(request="/upload", method="POST")
    assert eventually(lambda: any(seen.startswith("PUT /backup") for seen in server.seen))


def test_bad_input_is_refused_before_the_walk(app, tmp_path):
    flows = [write_flow(tmp_path / "a.yaml", "tap: Order"), write_flow(tmp_path / "b.yaml", "tap: ${NO_SUCH_VALUE}")]
    with pytest.raises(marionette.BadInput, match=r"b\.yaml:\d+: The variable NO_SUCH_VALUE has no value"):
        app.explore(flow=flows, path=tmp_path)
    with pytest.raises(marionette.BadInput, match="Did you mean landscape"):
        app.explore(disturb=["landscap"])
    app.wait_for(text="First")


@pytest.mark.full
def test_faults_of_every_depth_are_found_over_several_calls(tmp_path, server):
    with Agent(cwd=PLANTED) as agent:
        agent.launch(defines={"BACKEND": server.url})
        for seconds in (20, 60, 60, 120, 240):
            reply = agent.explore(seconds=seconds, avoid=["Erase"], disturb=["none"])
            if reply.count("Reproduced in") >= len(FAULTS) or "Call explore again" not in reply:
                break
    assert reply.startswith(f"{len(FAULTS)} faults"), reply
    assert reply.count("Reproduced in") == len(FAULTS)
    for number in FAULTS:
        assert reply.line(f"(lib/main.dart:{number})")
    assert reply.line("Hang", f":{line_of('i >= 0')})")


@pytest.mark.full
def test_each_disturbance_provokes_its_fault(tmp_path, server):
    lines = (PLANTED / "lib/main_fragile.dart").read_text().splitlines()
    planted = {n: (name,) for n, line in enumerate(lines, 1) if (name := line.rpartition("// ")[2]) in DISTURBANCES}
    build = {"target": "lib/main_fragile.dart", "defines": {"BACKEND": server.url}}
    with marionette.launch(PLANTED, model="pixel", **build) as fragile:
        result = fragile.explore(seconds=400, path=tmp_path)
        assert {fault.line: fault.provoked_by for fault in result.faults if fault.reproduced} == planted, str(result)
        assert len(result.faults) == len(planted)
        assert result.disturbances.keys() == set(DISTURBANCES)
        assert [screen.name for screen in result.screens] == ["Fragile", "Quota"]
        assert fragile.get_interactive_elements().screen.sizes == ((412, 915),)
        flow = next(fault.flow for fault in result.faults if fault.provoked_by == ("back_during_request",))
        assert "setState() called after dispose()" in shell("--uri", fragile.uri, "replay", flow, status=1)


@pytest.mark.full
def test_two_jobs_branch_from_two_flows_whose_writes_run_once(tmp_path, server, monkeypatch):
    server.seen.clear()
    args = ["--launch", "--target", "lib/main_verdicts.dart", "--defines", f"BACKEND={server.url}", "--jobs", 2]
    for room in ("shop", "lab"):
        monkeypatch.setenv(room.upper(), f"{room}-secret")
        typing = f'enter_text: {{text: Password, input: "${{{room.upper()}}}", submit: true}}'
        args += ["--flow", write_flow(tmp_path / f"{room}.yaml", typing, "wait_for: Room")]
    args += ["--disturb", "none", "--seconds", 400, "--path", out := tmp_path / "out"]
    args += ["--coverage", lcov := tmp_path / "lcov.info"]
    reply = shell("--json", "explore", *args, cwd=PLANTED, status=1)
    found = json.loads(reply)
    # Its zone swallows each of them. Two share a helper, two are Flutter's assertions, and one follows a held write.
    faults = sorted((fault["type"], fault["after_steps"], len(fault["steps"])) for fault in found["faults"])
    assert faults == [(kind, 1, 1) for kind in ["StateError"] * 2 + ["_AssertionError"] * 2 + ["_Exception"]]
    assert (found["jobs"], found.get("stopped")) == (2, None)
    assert sum(seen.startswith("POST") for seen in server.seen) == 2
    assert len(re.findall(r"^DA:\d+,1", lcov.read_text(), re.MULTILINE)) >= found["lines_run"] > 0
    flows = "".join(flow.read_text() for flow in out.glob("*.yaml"))
    assert (flows.count("${SHOP}"), flows.count("${LAB}"), "-secret" in flows + reply) == (3, 2, False)


@pytest.mark.full
def test_what_the_app_has_stored_is_not_lost_and_a_failed_restart_lifts_no_seal(tmp_path, server):
    source = copy_project(PLANTED, tmp_path) / "lib/main_kept.dart"
    with marionette.launch(tmp_path, target="lib/main_kept.dart", defines={"BACKEND": server.url}) as app:
        app.tap(text="Sign in")
        app.hot_restart()
        result = app.explore(seconds=200, disturb=["none"])
        assert [(fault.message, fault.reproduced) for fault in result.faults] == [("Bad state: signed in", True)]
        assert "start.state" in str(result)

        def break_the_code():
            eventually(lambda: server.seen, seconds=100)
            edit(source, "runApp(", "runAppp(")

        server.seen.clear()
        with ThreadPoolExecutor() as pool:
            pool.submit(break_the_code)
            stopped = app.explore(seconds=200, disturb=["none"]).stopped
        assert "does not compile" in stopped
        assert "writes stay held back" in stopped
        assert app.tap(text="Send").held
        assert not any(seen.startswith("POST") for seen in server.seen)


@pytest.mark.full
def test_a_restart_that_failed_leaves_the_storage_for_the_next(tmp_path):
    source = copy_project(PLANTED, tmp_path) / "lib/main_kept.dart"
    with marionette.launch(tmp_path, target="lib/main_kept.dart") as app:
        app.tap(text="Sign in")
        edit(source, "runApp(", "runAppp(")
        assert "does not compile" in app.explore(seconds=60).stopped
        edit(source, "runAppp(", "runApp(")
        app.hot_restart()
        app.wait_for(text="Break")


def test_the_command_holds_back_the_writes_of_the_start_and_reports_its_errors(tmp_path, server):
    server.seen.clear()
    launch = ["--launch", "--target", "lib/main_eager.dart", "--defines", f"BACKEND={server.url}"]
    avoid = ["--avoid", "Log out", "--disturb", "none", "--seconds", 200]
    found = json.loads(shell("--json", "explore", *launch, *avoid, "--path", tmp_path, cwd=PLANTED, status=1))
    faults = [
        (fault["message"][:10], len(fault.get("steps", ())), fault.get("reproduced")) for fault in found["faults"]
    ]
    assert [fault for fault in faults if fault[2]] == [("Bad state:", 0, True), ("RangeError", 1, True)]
    # The client that is made past all overrides is held too.
    assert [fault["excuse"] for fault in found["faults"] if "excuse" in fault] == ["held_back"]
    assert {seen.split(" by ")[0] for seen in server.seen} == {"GET /quota"}


@pytest.mark.on("widgets")
def test_an_app_whose_writes_cannot_be_held_back_is_refused(scene, stage, agent):
    scene("counter")
    assert "allow_writes" in agent.fails("explore")
    assert stage.events == []
