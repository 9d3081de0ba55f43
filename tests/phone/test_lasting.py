"""The clock, the dice, saved states and recorded responses: what makes a kept flow give the same verdict later."""

import re

import pytest
import yaml

from tests.support.agent import Agent
from tests.support.apps import copy_project, marionette
from tests.support.backend import backend
from tests.support.flows import write_flow

TARGET = "lib/main_clock.dart"
LEAP_DAY = {"set_clock": {"time": "2032-02-29T09:00:00", "zone": "Asia/Tokyo"}}

ONLY_LOOPBACK = [
    {"stub_request": {"url": "*", "fail": "offline"}},
    {"stub_request": {"url": "*://127.0.0.1:*", "pass_through": True}},
]


@pytest.fixture(scope="module")
def project(errands, tmp_path_factory):
    return copy_project(errands, tmp_path_factory.mktemp("lasting"))


@pytest.fixture(scope="module")
def server():
    with backend() as real:
        yield real


@pytest.fixture(scope="module")
def agent(project, server):
    with Agent(cwd=project) as agent:
        agent.started = agent.launch(
            target=TARGET, seed=7, before=[LEAP_DAY, *ONLY_LOOPBACK], defines={"BACKEND": server.url}
        )
        yield agent


def result_of(agent):
    return re.search(r'text: "(.*?)"(,|$)', agent.screen().line('"result"'))[1]


def test_a_kept_flow_sees_the_same_day_dice_and_answers_with_the_backend_gone(agent, project, server):
    assert "Began 2032-02-29 09:0" in agent.started
    agent.hot_restart()
    agent.wait_for(text=f"Began 2032-02-29 09:0* {result_of(agent).split(' ', 3)[3]}")
    for button, answer in (("Dice", "Dice: *"), ("Tea", "Tea: 200 *{tea}*"), ("Jam", "Jam: 200 *{jam}*")):
        agent.tap(text=button)
        agent.wait_for(text=answer)
        if button == "Dice":
            agent.wait_for(text=result_of(agent))
    agent.tap(text="Join")
    agent.wait_for(text="Join: joined")
    agent.tap(text="Say")
    agent.wait_for(text="Heard echo hello")
    agent.tap(text="Follow")
    agent.wait_for(text="Event data: real, ended")
    agent.save_flow(path="kept.yaml", har=True)
    kept = yaml.safe_load((project / "kept.yaml").read_bytes())
    assert kept["seed"] == 7

    # The two queries in the other order, and then a request that was never recorded.
    head = ["stub_request: kept.har", "stub_request: {clear: true}"]
    swapped = ["tap: Jam", 'wait_for: "Jam: 200 *{jam}*"', "tap: Tea", 'wait_for: "Tea: 200 *{tea}*"']
    write_flow(project / "swapped.yaml", *head, *swapped)
    write_flow(project / "unrecorded.yaml", "include: swapped.yaml", "tap: Load")
    passing = "stub_request: {url: /orders, pass_through: true}"
    write_flow(project / "through.yaml", "include: swapped.yaml", passing, "tap: Load", 'wait_for: "Load: 200*"')
    server.seen.clear()
    flows = ("swapped.yaml", "kept.yaml", "unrecorded.yaml", "through.yaml")
    options = ("--launch", "--target", TARGET, "--defines", f"BACKEND={server.url}")
    report = marionette("replay", *options, *flows, cwd=project, env={"TZ": "America/Lima"}, status=1)
    assert "3 passed, 1 failed" in report
    assert re.search(r"no response to.*\n.*GET \S+/orders\?page=1", report)
    assert [seen.partition(" by ")[0] for seen in server.seen] == ["GET /orders?page=1"]


def test_the_clock_is_set_and_advanced_in_every_isolate(agent):
    assert "+01:00" in agent.set_clock(time="2031-01-05T08:00:00", zone="Europe/Berlin")
    agent.tap(text="Now")
    agent.wait_for(text="Now: 2031-01-05 08:00, worker 2031-01-05 08:00")
    agent.set_clock(time="2031-01-05T08:00:00")
    agent.tap(text="Lock later")
    assert '"warned 08:05"' in agent.set_clock(advance=14 * 60_000)
    assert '"warned 08:05, locked 08:15"' in agent.set_clock(advance=60 * 60_000)
    assert "Began 2031-01-05 09:1" in agent.hot_restart()
    assert "Mars/Olympus" in agent.fails("set_clock", zone="Mars/Olympus")


def test_a_subclass_of_date_time_that_keeps_the_hosts_time_is_named(agent):
    for reply in (agent.started, agent.set_clock(time="2091-01-05T08:00:00")):
        assert reply.line("super.now()", "lib/main_clock.dart:")
    assert "Stamp: 2091" not in agent.tap(text="Stamp")


def test_sockets_and_event_streams_are_stubbed_also_while_open(agent, server):
    server.seen.clear()
    agent.stub_request(url="ws://*/chat", body="welcome")
    agent.tap(text="Join")
    agent.wait_for(text="Heard welcome")
    agent.tap(text="Say")
    assert "Heard news" in agent.stub_request(url="ws://*/chat", body="news")
    events = {"url": "/events", "headers": {"content-type": "text/event-stream"}}
    agent.stub_request(**events, body="data: first\n\n")
    agent.tap(text="Follow")
    agent.wait_for(text="Event data: first")
    agent.stub_request(**events, body="data: second\n\n")
    agent.wait_for(text="Event data: second")
    agent.stub_request(url="/graphql", request_body={"query": "*jam*"}, body="stubbed")
    agent.stub_request(url="/graphql", request_body="*tea*", status=500)
    assert "Jam: 200 stubbed" in agent.tap(text="Jam")
    assert "Tea: 500" in agent.tap(text="Tea")
    assert server.seen == []


def test_a_socket_with_more_messages_than_are_kept_is_named_when_saved_and_when_used(agent):
    agent.stub_request(url="ws://*/chat", clear=True)
    agent.tap(text="Join")
    agent.tap(text="Flood")
    agent.wait_for(text="Heard echo 1050", timeout=60)
    assert agent.save_flow(path="flows/flood.yaml", har=True).line("lacks the last 100 messages", "/chat")
    assert agent.stub_request(har="flows/flood.har").line("lacks the last 100 messages", "/chat")
    agent.stub_request(clear=True)


def test_each_start_from_a_state_has_a_fresh_copy(agent, project):
    agent.tap(text="Visit")
    agent.wait_for(text="Visit: Visits 1 1 1 1")
    assert "secrets" in agent.save_state(path="visited.state")
    steps = ("tap: Visit", 'wait_for: "Visit: Visits 2 2 2 2"')
    first = write_flow(project / "first.yaml", *steps, head="state: visited.state\ntags: [Smoke]\n")
    empty = write_flow(project / "empty.yaml", "tap: Visit", 'wait_for: "Visit: Visits 1 1 1 1"', head="tags: smoke\n")
    untagged = write_flow(project / "untagged.yaml", "tap: Nothing")
    flows = (first, first, untagged, empty)
    assert "3 passed" in marionette("replay", "--launch", "--target", TARGET, "--tag", "smoke", *flows, cwd=project)
    assert "pubspec.yaml" in agent.fails("launch", state="pubspec.yaml")
