"""From what an agent did to a file, a replay and its reports."""

import re
from xml.etree import ElementTree

import pytest
import yaml

from tests.support.apps import marionette
from tests.support.flows import write_flow
from tests.support.stage import GALLERY

pytestmark = pytest.mark.on("attached")


def step(tool, **args):
    return {"tool": tool, "args": args}


def test_run_steps_stops_at_the_first_failure(scene, stage, agent):
    scene("counter")
    add = step("tap", text="Add")
    assert "No step was run" in agent.fails("run_steps", steps=[add, step("tap", txt="Add")])
    assert "must be called by itself" in agent.fails("run_steps", steps=[add, step("evaluate", expression="1")])
    failure = agent.fails("run_steps", steps=[add, step("tap", text="Nothing", timeout=0), add])
    assert failure.startswith("Stopped at step 2 of 3, tap. The rest were not run.")
    assert failure.line("2. Not tapped", "Nothing")
    assert failure.line("Type: Text", "Count 1")
    assert stage.events == ["add"]
    assert "Count 3" in agent.run_steps(steps=[add, add, step("wait_for", text="Count 3")])


def test_refs_are_saved_as_durable_selectors_and_passwords_as_variables(stage, new_agent, tmp_path):
    agent, path = new_agent, tmp_path / "flow.yaml"
    stage.show("cards")
    agent.connect(uri=stage.uri)
    agent.tap(ref=agent.fails("tap", text="Join").ref("Rowing"))
    stage.show("kit")
    listing = agent.screen()
    agent.enter_text(ref=listing.ref("Email"), input="no ${HOME}")
    agent.enter_text(ref=listing.ref("Password"), input="hunter2")
    agent.wait_for(ref=listing.ref("Register"), state="disabled")
    assert "set PASSWORD" in agent.save_flow(path=str(path))
    assert yaml.safe_load(path.read_text()) == {
        "version": 1,
        "screen": "800x600",
        "steps": [
            {"tap": {"key": "join", "within": "card-Rowing"}},
            {"enter_text": {"text": "Email", "input": "no $${HOME}"}},
            {"enter_text": {"text": "Password", "input": "${PASSWORD}"}},
            {"wait_for": {"text": "Register", "state": "disabled"}},
        ],
    }
    assert "Pass overwrite" in agent.fails("save_flow", path=str(path))
    agent.save_flow(path=str(path), overwrite=True)
    assert "inside the project" in agent.fails("save_flow", path=str(tmp_path.parent / "flow.yaml"))


def test_a_saved_flow_can_leave_steps_out(stage, new_agent, tmp_path):
    path = tmp_path / "flow.yaml"
    stage.show("counter")
    new_agent.connect(uri=stage.uri)
    for count in (1, 2):
        new_agent.tap(text="Add")
        new_agent.wait_for(text=f"Count {count}")
    assert "from 1 to 4" in new_agent.fails("save_flow", path=str(path), skip="5")
    assert new_agent.save_flow(path=str(path), start=2, skip="3").line("3. tap", "(left out)")
    assert [step["wait_for"]["text"] for step in yaml.safe_load(path.read_text())["steps"]] == ["Count 1", "Count 2"]


def test_two_passwords_from_the_shell_are_two_variables(stage, tmp_path):
    stage.show("kit")
    marionette("--uri", stage.uri, "disconnect")
    for password in ("wrong guess", "open sesame"):
        marionette("--uri", stage.uri, "enter-text", "--text", "Password", "--input", password)
    assert "PASSWORD, PASSWORD_2" in marionette("--uri", stage.uri, "save-flow", "--path", tmp_path / "flow.yaml")


def test_text_stays_as_typed(stage, tmp_path):
    texts = ["no", "007", "1.10", "null", "1e3"]
    flow = write_flow(tmp_path / "f.yaml", *(f"enter_text: {{text: Email, input: {t}, submit: yes}}" for t in texts))
    stage.show("kit")
    marionette("--uri", stage.uri, "replay", flow)
    assert [event.removeprefix("submitted ") for event in stage.events if "submitted" in event] == texts


def test_a_mistake_is_reported_with_its_line_before_any_step_runs(stage, tmp_path):
    stage.show("counter")
    good, bad = (
        write_flow(tmp_path / "good.yaml", "tap: Add"),
        write_flow(tmp_path / "bad.yaml", "tap: Add", "tapp: Add"),
    )
    report = marionette("--uri", stage.uri, "replay", good, bad, status=2)
    assert report.startswith(f'{bad}:4: There is no step "tapp"')
    assert stage.events == []


def test_a_failure_or_an_apps_error_fails_the_replay_and_its_reports(stage, tmp_path):
    stage.show("logs")
    flows = [
        write_flow(tmp_path / "lenient.yaml", "tap: Throw", head="allow_errors: true\n"),
        write_flow(tmp_path / "strict.yaml", "tap: Throw"),
        write_flow(tmp_path / "miss.yaml", "tap: Print", "tap: {text: <script>, timeout: 0}", "tap: Print"),
    ]
    junit, html = tmp_path / "junit.xml", tmp_path / "report.html"
    assert "1 passed, 2 failed" in marionette(
        "--uri", stage.uri, "replay", *flows, "--junit", junit, "--html", html, status=1
    )
    failures = {case.get("name"): case.find("failure") for case in ElementTree.parse(junit).iter("testcase")}
    assert failures["lenient"] is None
    assert "in a callback" in failures["strict"].text
    assert failures["miss"].get("message").startswith(f"{flows[2]}:4: Not tapped")
    page = html.read_text(encoding="utf-8")
    assert page.count('src="data:image/png;base64,') == 4
    assert "<script>" not in page


def test_a_password_that_is_written_in_a_flow_stays_out_of_its_reports(stage, tmp_path):
    stage.show("kit")
    typed = [f"enter_text: {{text: {field}, input: {text}}}" for field, text in (("Email", "ada"), ("Password", "X1y"))]
    flow = write_flow(tmp_path / "f.yaml", *typed, "tap: {text: Nothing, timeout: 0}", typed[1].replace("X1y", "X2y"))
    junit, html = tmp_path / "junit.xml", tmp_path / "report.html"
    printed = marionette("--uri", stage.uri, "replay", flow, "--junit", junit, "--html", html, status=1)
    assert stage.events[-1] == "Password=X1y"
    for report in (printed, junit.read_text(), re.sub(r"base64,[^\"]*", "", html.read_text())):
        assert "ada" in report
        assert not re.search("X[12]y", report)


def test_a_gesture_that_nothing_takes_fails_a_flow_and_is_not_recorded(stage, new_agent, tmp_path):
    stage.show("counter")
    flow = write_flow(tmp_path / "f.yaml", "swipe: {text: Count 0, direction: left}")
    assert "No control there takes" in marionette("--uri", stage.uri, "replay", flow, status=1)
    new_agent.connect(uri=stage.uri)
    new_agent.swipe(text="Count 0", direction="left")
    new_agent.tap(text="Add")
    assert "Saved 1 step" in new_agent.save_flow(path=str(tmp_path / "saved.yaml"))


def test_a_saved_flow_names_the_step_after_a_failure_that_changed_the_screen(stage, new_agent, tmp_path):
    stage.show("open menu")
    new_agent.connect(uri=stage.uri)
    new_agent.tap(text="Menu")
    new_agent.fails("tap", text="Other")
    new_agent.tap(text="Other")
    assert "Step 2 may not replay" in new_agent.save_flow(path=str(tmp_path / "saved.yaml"))


def test_an_error_or_an_exit_after_the_last_step_fails_the_replay(own_stage, tmp_path):
    own_stage.show("faults")
    for button, verdict in {"Throw soon": "error after the last step", "Exit soon": "has exited"}.items():
        flow = write_flow(tmp_path / "f.yaml", f"tap: {button}")
        assert verdict in marionette("--uri", own_stage.uri, "replay", flow, status=1)


def test_an_error_at_the_start_fails_each_launched_flow(tmp_path):
    flows = [write_flow(tmp_path / f"{name}.yaml", "wait_for: Hello*") for name in "ab"]
    options = ["--launch", "--project", GALLERY, "--target", "lib/main_troubled.dart"]
    assert marionette("replay", *flows, *options, status=1).count("error as it started") == 2


def test_a_restore_in_a_flow_repeats_the_flows_own_steps(own_stage, tmp_path):
    marionette("--uri", own_stage.uri, "tap", "--text", "Add")
    flow = write_flow(tmp_path / "f.yaml", "tap: Add", "tap: Add", "hot_restart: {restore: true}")
    marionette("--uri", own_stage.uri, "replay", flow)
    assert own_stage.events == ["add", "add"]


def test_shards_run_each_file_once_in_any_order(stage, tmp_path):
    clubs = ["Chess", "Choir", "Film"]
    flows = [write_flow(tmp_path / f"{club}.yaml", f"tap: {{text: Join, within: {club}}}") for club in clubs]
    stage.show("cards")
    assert "2 passed" in marionette("--uri", stage.uri, "replay", *flows, "--shard", "1/2")
    assert "1 passed" in marionette("--uri", stage.uri, "replay", *flows[1:], flows[0], "--shard", "2/2")
    assert stage.events == ["Chess", "Film", "Choir"]
    assert "0 passed, 0 failed" in marionette("replay", flows[0], "--shard", "2/2")
    assert "I from 1 to N" in marionette("replay", *flows, "--shard", "0/2", status=2)
