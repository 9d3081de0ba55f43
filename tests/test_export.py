"""A flow as a Dart test, which gives the verdict that its replay gives."""

import json
import random
import re
import shutil
import subprocess

import pytest

import marionette_mcp
from marionette_mcp.flows import export
from marionette_mcp.flows.conditions import Conditions
from marionette_mcp.flutter import dart_package
from marionette_mcp.steps import flow_file
from tests.support import ROOT
from tests.support.agent import Agent
from tests.support.apps import copy_project, flutter, flutter_root, marionette
from tests.support.flows import write_flow

pytestmark = pytest.mark.on("attached")


@pytest.mark.full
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
    assert len(code.splitlines()) < 35
    analysis = subprocess.run([flutter_root() / "bin/dart", "analyze", "test"], cwd=project, capture_output=True)
    assert analysis.returncode == 0, analysis.stdout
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
    "long": (["scroll_to: Row 70", "tap: Row 70"], ["Row 70"]),
    "adaptive": (["set_display: {size: phone, text_scale: 2}", "wait_for: 390 wide, 20 high*", "tap: Mark"], ["mark"]),
}


def exported_outcomes(project, cases):
    """For each scene, argument and flow: what the app did, and then the refusal's code or `threw`, if either came.

    One test file holds them all, to spare a compile for each.
    """
    bodies, constants = [], []
    for scene, argument, flow in cases:
        code = export.test_of(
            flow, "package:gallery/main.dart", "marionette/marionette.dart", Conditions(), integration=False
        )
        head, _, rest = code.replace("_step", f"_case{len(bodies)}step").partition("void main() {\n")
        steps, _, own = rest.partition("\n}\n")
        constants.append(own)
        start = f"() {{ stage.argument = '{argument}'; stage.runScene(app.scenes['{scene}']!()); }}"
        steps = steps.replace("await user.start(app.main", f"try {{ await user.start({start}")
        bodies.append(
            steps.replace(
                "await user.finish();",
                "} on Refused catch (refused) { stage.did(refused.code); } await user.finish();"
                "if (tester.takeException() != null) stage.did('threw'); print('OUTCOME ${jsonEncode(stage.events)}');",
            )
        )
    dart_package.copy(export.library(project), project / export.FOLDER, "export")
    imports = "import 'dart:convert'; import 'package:gallery/stage.dart' as stage;"
    code = f"{head}{imports}\nvoid main() {{{''.join(bodies)}}}{''.join(constants)}"
    (project / "test/all_test.dart").write_text(code, "utf-8")
    run = flutter("test", cwd=project)
    assert run.returncode == 0, run.stdout + run.stderr
    return [json.loads(events) for events in re.findall("OUTCOME (.*)", run.stdout)]


def test_every_kind_of_step_does_the_same_in_an_exported_test(project):
    def case(scene, *steps, head=""):
        return scene, "", flow_file.load(write_flow(project / "f.yaml", *steps, head=head))

    errors = [
        case("logs", "tap: Throw"),
        case("logs", "tap: Overflow"),
        case("logs", "tap: Hush", "tap: Throw"),
        case("logs", "tap: Throw", head="allow_errors: yes\n"),
        case("counter", "swipe: {text: Count 0, direction: left}"),
    ]
    outcomes = exported_outcomes(project, [*errors, *(case(name, *steps) for name, (steps, _) in EXPORTED.items())])
    assert outcomes[:5] == [["threw"], ["threw"], ["threw"], [], ["intercepted"]]
    for (name, (_, expected)), events in zip(EXPORTED.items(), outcomes[5:], strict=True):
        left = iter(events)
        assert all(event in left for event in expected), (name, events)
        assert not {"absent", "threw", "unmet"} & set(events), (name, events)


def generated_steps(chance, entries, count):
    """Steps that aim at what is listed, and near it, in all the ways that a flow can."""
    texts = [part for entry in entries if entry.text for part in {entry.text, *entry.text.split(" · ")}]
    texts = sorted(texts) or ["nothing"]
    for _ in range(count):
        entry, text = chance.choice(entries), chance.choice(texts)
        selector = chance.choice(
            [
                {"text": entry.text or text},
                {"text": text.upper()},
                {"text": f"{text[:1]}*", "index": chance.randrange(3)},
                {"type": entry.type, "index": chance.randrange(4)},
                {"type": "GestureDetector", "index": chance.randrange(4)},
                {"type": entry.type, "within": text},
                {"text": text, "within": chance.choice(texts)},
                {"key": entry.key} if entry.key else {"text": text},
            ]
        )
        tool, more = chance.choice(
            [("tap", {})] * 4 + [("wait_for", {"state": "enabled"}), ("enter_text", {"input": "1"})]
        )
        yield json.dumps({tool: selector | more | {"timeout": 0}})


def test_over_generated_screens_and_selectors_the_export_and_the_replay_agree(stage, project):
    chance, cases, replayed = random.Random(9), [], []
    scenes = [
        *(("generated", seed) for seed in range(6)),
        *((name, "") for name in ("cards", "buttons", "table", "fields")),
    ]
    with marionette_mcp.connect(stage.uri) as app:
        for scene, argument in scenes:
            stage.show(scene, argument)
            for step in generated_steps(chance, app.get_interactive_elements().entries, 8):
                flow = flow_file.load(write_flow(project / "f.yaml", step))
                cases.append((scene, argument, flow))
                (call,) = flow.resolve({})
                stage.show(scene, argument)
                try:
                    getattr(app, call.tool)(**call.args)
                    replayed.append(stage.events)
                except marionette_mcp.Refused as refused:
                    replayed.append([*stage.events, refused.code])
    outcomes = zip(cases, replayed, exported_outcomes(project, cases), strict=True)
    assert [(case[:2], str(case[2].steps[0]), one, other) for case, one, other in outcomes if one != other] == []
    codes = {"absent", "ambiguous", "disabled", "covered", "hidden", "unsuitable", "unmet"}
    assert sum(bool(events) and events[-1] not in codes for events in replayed) >= 15, "many must land"
    assert len({events[-1] for events in replayed if events} & codes) >= 4, "and many be refused"


def test_a_step_that_cannot_be_exported_is_an_error(project):
    flow = write_flow(project / "f.yaml", "tap: Add", "call_custom_extension: basket.add")
    assert f"{flow}:4: call_custom_extension cannot be exported" in marionette("export", flow, status=2)
    assert not (project / "test").exists()
