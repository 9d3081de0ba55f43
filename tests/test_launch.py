"""Apps that the server starts, and that end with it."""

import json
import subprocess

import psutil
import pytest

from tests.support import BIN, ROOT
from tests.support.agent import Agent, eventually
from tests.support.apps import edit, marionette
from tests.support.processes import engines, has_ended
from tests.support.stage import GALLERY, place_of


def test_the_example_from_launch_to_order():
    others = engines()
    with Agent(cwd=ROOT / "example") as agent:
        assert "Screen /sign-in" in agent.launch()
        (engine,) = engines() - others
        agent.enter_text(key="email", input="ada@example.com")
        assert 'error: "Wrong password"' in agent.enter_text(text="Password", input="guess", submit=True)
        agent.enter_text(text="Password", input="open sesame")
        assert "Screen /shop" in agent.tap(identifier="submit_button")
        agent.tap(text="Add", within="Tea")
        agent.basket_add(product="Jam", quantity=2)
        assert "Total £8.70" in agent.tap(key="basket")
        agent.tap(text="Check out")
        agent.enter_text(text="Address", input="1 High Street")
        assert "AlertDialog on top" in agent.tap(text="Place order")
        assert "Order placed" in agent.tap(text="Confirm")
        assert "Screen /sign-in" in agent.app_navigation_go_to_page(page="sign-in")
        assert agent.audit(displays=["phone", "phone dark", "tablet 2x"]).startswith("No findings")
        agent.stub_request(url="*", fail="offline")
        assert "Offers are not available" in agent.open_link(url="https://larder.example/offers")
        agent.stub_request(url="/offers", body=[{"name": "Cake", "pence": 500}])
        assert "£5.00" in agent.tap(text="Try again")
        agent.stub_plugin(channel="larder/scanner", method="scan", result="CAKE")
        assert "Voucher CAKE" in agent.tap(text="Scan a voucher")
        assert "has been stopped" in agent.disconnect()
        eventually(lambda: has_ended(engine))


def test_options_reach_the_build_and_neither_a_slow_start_nor_an_early_error_ends_the_app(new_agent):
    options = {"target": "lib/main_troubled.dart", "flavor": "staging", "defines": {"NAME": "A & $B", "BLOCK": 6}}
    for reply in (new_agent.launch(project=str(GALLERY), **options), new_agent.hot_restart()):
        assert "Hello A & $B, staging" in reply
        assert reply.line("Error", "MissingPluginException")
    assert not list(GALLERY.glob(".dart_tool/marionette/defines*"))


@pytest.mark.standin
def test_a_launch_that_is_given_up_goes_on_and_is_joined():
    others = engines()
    with Agent(cwd=GALLERY, env={"TESTKIT_BUILD_SECONDS": "7", "TESTKIT_WEB_URL": "http://localhost:1"}) as agent:
        first = agent.start("launch", target="lib/main_widgets.dart")
        eventually(lambda: any(message.endswith(" s)") for message in agent.progress))  # The heartbeat.
        first.cancel()
        assert "still being launched" in agent.fails("tap", text="Add")
        assert "Open http://localhost:1 in a browser" in agent.fails("launch", target="lib/main_widgets.dart")
        assert "Launched gallery" in agent.connect()
        assert agent.progress.count("Building gallery for flutter-tester") == 1
        (engine,) = engines() - others

        tool = engine.parent()
        family = tool.children(recursive=True)
        tool.kill()
        eventually(lambda: all(map(has_ended, family)))
        assert "It had exited" in agent.disconnect()


def test_devices_and_entry_points_are_listed(new_agent):
    listed = new_agent.fails("launch", project=str(GALLERY), device="?")
    assert listed.line("flutter-tester", "headless")
    assert listed.line("Entry points", "lib/main.dart", "lib/main_troubled.dart")
    assert "stage.dart" not in listed
    assert "lib/main_widgets.dart" in new_agent.fails("launch", project=str(GALLERY), target="lib/start.dart")
    assert "flutter-tester" in json.loads(marionette("--json", "devices", cwd=GALLERY))["devices"]


@pytest.mark.full
def test_the_shells_launch_says_how_to_reach_the_app(tmp_path):
    command = [BIN / "marionette", "launch", "--target", "lib/main_widgets.dart"]
    with subprocess.Popen(command, cwd=GALLERY, stdout=subprocess.PIPE, text=True) as launch:
        try:
            advice = next(line for line in launch.stdout if "another shell" in line)
            assert "Count 0" in marionette(*advice.split()[4:], cwd=tmp_path)
        finally:
            launch.terminate()
    assert advice.split()[5] not in marionette("list")


def test_a_failed_build_or_reload_gives_the_compilers_messages(project, new_agent):
    kit, place = project / "lib/plain/kit.dart", place_of("lib/plain/kit.dart", "Text(caption)")
    options = {"project": str(project), "target": "lib/main_widgets.dart"}
    assert "flutter-tester" in new_agent.fails("launch", **options, device="toaster")
    edit(kit, "Text(caption)", "Text(missing)")
    assert new_agent.fails("launch", **options).line(place, "missing")
    edit(kit, "Text(missing)", "Text(caption)")
    new_agent.launch(**options)
    edit(kit, "Text(caption)", "Text(7)")
    assert new_agent.fails("hot_reload").line(place, "'int'")
    edit(kit, "Text(7)", "Text('$caption!')")
    assert "Add!" in new_agent.hot_reload()
    assert "does not exist" in new_agent.fails("launch", project="nowhere")


@pytest.mark.parametrize(
    "ending", ["killed", *(pytest.param(e, marks=pytest.mark.full) for e in ("closed", "terminated"))]
)
def test_what_was_launched_ends_with_the_server(ending):
    hello = {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "test", "version": "1"}}
    launch = {"name": "launch", "arguments": {"target": "lib/main_widgets.dart"}}
    messages = [
        {"id": 1, "method": "initialize", "params": hello},
        {"method": "notifications/initialized"},
        {"id": 2, "method": "tools/call", "params": launch},
    ]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen([BIN / "marionette_mcp"], cwd=GALLERY, **pipes) as server:
        for message in messages:
            print(json.dumps({"jsonrpc": "2.0", **message}), file=server.stdin, flush=True)
        assert "Launched gallery" in next(line for line in server.stdout if '"id":2' in line)
        started = psutil.Process(server.pid).children(recursive=True)
        {"closed": server.stdin.close, "terminated": server.terminate, "killed": server.kill}[ending]()
        assert server.wait(20) == 0 or ending == "killed"
    assert len(started) >= 3
    eventually(lambda: all(map(has_ended, started)))


def test_the_logs_say_when_their_errors_are_older_than_the_code():
    with Agent(cwd=ROOT / "tests/apps/planted") as agent:
        agent.launch()
        agent.tap(text="First")
        assert "before the last reload" not in agent.get_logs(level="error")
        agent.hot_reload()
        assert "before the last reload" in agent.get_logs(level="error")
        agent.tap(text="First")
        assert "before the last reload" not in agent.get_logs(level="error")
