"""From what an agent did to a file, a report and a Dart test."""

import shutil
from xml.etree import ElementTree

import pytest
import yaml

from tests.support import ROOT
from tests.support.agent import Agent
from tests.support.apps import copy_project, flutter, marionette

pytestmark = pytest.mark.on("attached")


def write_flow(path, *steps, head=""):
    path.write_text(f"version: 1\n{head}steps:\n" + "".join(f"  - {step}\n" for step in steps), encoding="utf-8")
    return path


def step(tool, **args):
    return {"tool": tool, "args": args}


def test_run_steps_stops_at_the_first_failure(scene, stage, agent):
    scene("counter")
    add = step("tap", text="Add")
    assert "No step was run" in agent.fails("run_steps", steps=[add, step("tap", txt="Add")])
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


def test_text_stays_as_typed(stage, tmp_path):
    texts = ["no", "007", "1.10", "null", "1e3"]
    flow = write_flow(tmp_path / "f.yaml", *(f"enter_text: {{text: Email, input: {t}, submit: yes}}" for t in texts))
    stage.show("kit")
    marionette("--uri", stage.uri, "replay", flow)
    assert [event.removeprefix("submitted ") for event in stage.events if "submitted" in event] == texts


@pytest.mark.parametrize(
    ("mistake", "message"),
    [
        ("tapp: Add", 'There is no step "tapp". Did you mean tap?'),
        ("tap: {txt: Add}", 'tap has no argument "txt". Did you mean text?'),
        ("tap: {ref: e3}", "Refs and app names last for one run"),
        ("long_press: {text: Add, duration: soon}", "duration must be a whole number"),
        ("enter_text: {text: Add, input: '${UNSET_VARIABLE}'}", "The variable UNSET_VARIABLE has no value"),
        ("tap: [", "not valid YAML"),
        ("tap: {text: &a [x, x], key: [*a, *a]}", "Aliases are not allowed"),
        ("tap: " + "[" * 5000, "nest"),
    ],
    ids=lambda value: value[:20],
)
def test_a_mistake_is_reported_with_its_line_before_any_step_runs(stage, tmp_path, mistake, message):
    stage.show("counter")
    good, bad = write_flow(tmp_path / "good.yaml", "tap: Add"), write_flow(tmp_path / "bad.yaml", "tap: Add", mistake)
    report = marionette("--uri", stage.uri, "replay", good, bad, status=2)
    assert report.startswith((f"{bad}:4: ", f"{bad}:5: This is not valid YAML"))
    assert message in report
    assert stage.events == []


def test_a_file_as_windows_saves_it(stage, tmp_path):
    stage.show("counter")
    (tmp_path / "f.yaml").write_bytes("\ufeffVersion: 1\r\n\r\nSteps:\r\n  - Tap:\r\n      Text: Add\r\n".encode())
    marionette("--uri", stage.uri, "replay", tmp_path / "f.yaml")
    assert stage.events == ["add"]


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


def test_a_saved_flow_replays_and_passes_as_an_exported_test(tmp_path):
    project = copy_project(ROOT / "example", tmp_path / "larder")
    shutil.rmtree(project / "test", ignore_errors=True)
    with Agent(cwd=project) as agent:
        agent.enter_text(ref=agent.launch().ref("Email"), input="o'brien@example.com")
        shop = agent.enter_text(text="Password", input="open sesame", submit=True)
        agent.tap(ref=shop.splitlines()[shop.splitlines().index(shop.line('"Jam"')) + 2].split()[0])
        agent.scroll_to(text="Hamper 30")
        agent.tap(text="Add", within="Hamper 30")
        agent.tap(key="basket")
        agent.tap(text="Check out")
        agent.enter_text(text="Address", input='1 "High" St \\ $5 ${x}')
        agent.tap(text="Evening")
        agent.tap(text="Leave at the door")
        agent.wait_for(text="Leave at the door", state="checked")
        agent.wait_for(text="Address", value='1 "High" St \\ $5 ${x}')
        agent.tap(text="Place order")
        agent.tap(text="Confirm")
        agent.wait_for(text="Order placed*")
        agent.save_flow(path="flows/order.yaml")
    password = {"PASSWORD": "open sesame"}
    twice = ["flows/order.yaml"] * 2
    assert "2 passed" in marionette("replay", "--launch", *twice, cwd=project, env=password)

    marionette("export", "flows/order.yaml", cwd=project)
    code = (project / "test/order_test.dart").read_text(encoding="utf-8")
    assert "package:marionette" not in code
    assert "open sesame" not in code
    run = flutter("test", cwd=project, env=password)
    assert run.returncode == 0, run.stdout + run.stderr
    assert flutter("test", cwd=project, env={"PASSWORD": "wrong"}).returncode != 0
    assert "Pass --overwrite" in marionette("export", "flows/order.yaml", cwd=project, status=2)
    marionette("export", "flows/order.yaml", "--integration", cwd=project)
    assert "IntegrationTestWidgetsFlutterBinding" in (project / "integration_test/order_test.dart").read_text("utf-8")


EXPORTED = {
    "pointers": (["double_tap: Pad", "long_press: Pad", "secondary_tap: Pad"], ["double", "long", "secondary"]),
    "hover": (["hover: Row", "tap: Edit"], ["Edit"]),
    "pages": (["swipe: {type: PageView, direction: left}", "wait_for: Page 1"], ["1"]),
    "drop": (["drag: {text: Plum, to: Bowl, hold: 600}"], ["plum"]),
    "pinch": (["pinch_zoom: {text: Map, scale: 2}"], ["2.0"]),
    "link": (["tap: terms"], ["terms"]),
    "cards": (["tap: {key: join, index: 1}", "tap: {text: Join, within: Film}"], ["Choir", "Film"]),
    "routes": (["tap: Open", "tap: Save", "press_back_button", "tap: Save"], ["top save", "page save"]),
    "kit": (["enter_text: {text: Email, input: a}", "press_key: b", "press_key: enter"], ["submitted ab"]),
    "late": (["wait_for: {text: Loading, state: gone}", "tap: Late"], ["Late"]),
    "adaptive": (["set_display: {size: phone, text_scale: 2}", "wait_for: 390 wide, 20 high*", "tap: Mark"], ["mark"]),
}


def test_every_kind_of_step_does_the_same_in_an_exported_test(project):
    """One test file holds them all, to spare a compile for each."""
    bodies = []
    for name, (steps, expected) in EXPORTED.items():
        output = project / "test/all_test.dart"
        marionette("export", write_flow(project / "f.yaml", *steps), "-o", output, "--overwrite")
        head, _, rest = output.read_text(encoding="utf-8").partition("void main() {\n")
        body, _, helpers = rest.partition("\n}\n")
        body = body.replace("app.main", f"() => stage.runScene(app.scenes['{name}']!())")
        bodies.append(
            body.replace(
                "await user.finish", f"expect(stage.events, containsAllInOrder({expected})); await user.finish"
            )
        )
    output.write_text(
        f"{head}import 'package:gallery/stage.dart' as stage;\nvoid main() {{{''.join(bodies)}}}{helpers}", "utf-8"
    )
    run = flutter("test", cwd=project)
    assert run.returncode == 0, run.stdout + run.stderr


def test_a_step_that_cannot_be_exported_is_an_error(project):
    flow = write_flow(project / "f.yaml", "tap: Add", "call_custom_extension: basket.add")
    assert f"{flow}:4: call_custom_extension cannot be exported" in marionette("export", flow, status=2)
    assert not (project / "test").exists()
