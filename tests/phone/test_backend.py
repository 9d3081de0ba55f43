"""Requests that are answered, delayed, failed, awaited and kept."""

import pytest

from tests.support import ROOT
from tests.support.agent import Agent
from tests.support.apps import RunningApp, flutter, marionette
from tests.support.backend import backend
from tests.support.flows import write_flow


def test_https_is_answered_delayed_and_failed(agent):
    assert "SocketException" in agent.tap(text="Load")
    agent.stub_request(url="https://127.0.0.1:1/orders", body={"orders": ["Té"]})
    agent.stub_request(url="*/orders", method="get", status=503, body="busy", times=1)
    busy = agent.tap(text="Load")
    assert "Load: 503 busy" in busy
    assert busy.line("GET", "/orders?page=1", "503", "stub")
    assert 'Load: 200 {\\"orders\\": [\\"Té\\"]}' in agent.tap(text="Load")
    agent.stub_request(url="/orders", fail="offline")
    assert "Load: Failed: SocketException" in agent.tap(text="Load")
    agent.stub_request(url="/orders", body="slow", delay=4000)
    assert "slow" not in agent.tap(text="Load")
    agent.wait_for(text="Load: 200 slow", timeout=20)


def test_a_request_is_checked_and_counts_once(agent):
    agent.stub_request(url="/orders", method="POST", status=201)
    agent.tap(text="Order")
    wrong = agent.fails("wait_for", request="/orders", method="POST", body={"count": 3}, timeout=0)
    assert "Tea" in wrong
    agent.wait_for(request="/orders", method="POST", body={"count": 2})
    agent.fails("wait_for", request="/orders", method="POST", timeout=0)


def test_a_stub_that_matched_nothing_is_pointed_out(agent):
    agent.stub_request(url="/ordres", body="")
    assert agent.tap(text="Load").line("matched nothing", "/ordres")


def test_an_attached_apps_open_connection_is_stubbed_from_the_shell(errands):
    with backend() as real, RunningApp(errands, "lib/main.dart", f"--dart-define=BACKEND={real.url}") as app:

        def run(*args, **more):
            return marionette("--uri", app.uri, *args, cwd=errands, **more)

        assert "real" in run("tap", "--text", "Load")
        run("stub-request", "--url", "/orders", "--method", "GET", "--body", "ours")
        assert "Load: 200 ours" in run("tap", "--text", "Load")
        assert "real" in run("tap", "--text", "Order")
        assert real.seen == ["GET /orders?page=1 by errands", "POST /orders by errands"]
        assert "only in an app that launch started" in run("stub-plugin", "--channel", "a/b", "--result", "1", status=1)
        assert "Screen /form" in run("open-link", "--url", "/form")


def test_a_flow_keeps_its_responses_and_passes_with_the_backend_gone(errands):
    with backend() as real, Agent(cwd=errands) as agent:
        agent.launch(
            defines={"BACKEND": real.url}, before=[{"stub_plugin": {"channel": "acme/config", "result": "Bo"}}]
        )
        agent.wait_for(text="Hello Bo")
        for turn in (1, 2):
            agent.tap(text="Load")
            agent.wait_for(text=f'Load: 200 {{"real": {turn},*')
        agent.tap(text="Order")
        agent.wait_for(request="/orders", method="POST", body={"item": "Tea"})
        agent.save_flow(path="flows/orders.yaml", har=True)
    har = errands / "flows/orders.har"
    assert "secret" not in har.read_text(encoding="utf-8")
    har.write_text(har.read_text(encoding="utf-8").replace(real.url, "https://127.0.0.1:1"), encoding="utf-8")

    visit = write_flow(errands / "flows/visit.yaml", "tap: Visit", 'wait_for: "Visit: Visits 1 1 1 1"')
    released = ROOT / "tests/release/orders.yaml"  # As the last release saved it, with its HAR file.
    assert "4 passed" in marionette("replay", "--launch", visit, "flows/orders.yaml", visit, released, cwd=errands)
    marionette("export", "flows/orders.yaml", cwd=errands)
    run = flutter("test", cwd=errands)
    assert run.returncode == 0, run.stdout + run.stderr


@pytest.mark.parametrize(
    ("tool", "args", "cause"),
    [
        ("stub_request", {"url": "example.com/a"}, "must begin with"),
        ("stub_request", {"url": "^/a.*$"}, "must begin with"),
        ("stub_request", {"url": "/a", "fail": "offline", "status": 500}, "has no status"),
        ("stub_request", {"url": "/a", "headers": {"a": "b\r\nc: d"}}, "one line"),
        ("stub_request", {"har": "nowhere.har"}, "nowhere.har"),
        ("stub_request", {"har": "pubspec.yaml"}, "no HAR file"),
        ("stub_plugin", {"channel": "acme/scanner scan"}, "name alone"),
        ("stub_plugin", {"channel": "a", "result": 1, "error": "E"}, "one of"),
        ("set_display", {"model": "nokia"}, "iphone"),
        ("open_link", {"url": "form"}, "whole link"),
        ("launch", {"before": [{"tap": {"text": "A"}}]}, "tap"),
    ],
)
def test_bad_input_names_its_cause(_launched, tool, args, cause):
    assert cause in _launched.fails(tool, **args)
