"""Large and many requests, and files that cannot be trusted."""

import asyncio
import json
from concurrent.futures import ThreadPoolExecutor

import pytest

import marionette_mcp
from marionette_mcp.events.log import MOST_LINES, Event, EventLog
from marionette_mcp.flutter import kernel
from marionette_mcp.protocol.connection import Connection
from tests.support.agent import Agent, eventually
from tests.support.apps import marionette
from tests.support.backend import backend

pytestmark = pytest.mark.on("widgets")

SWITCH = "ext.dart.io.httpEnableTimelineLogging"


@pytest.fixture(scope="module")
def server():
    with backend() as running:
        yield running


def download(stage, agent, server, size, times=1):
    stage.show("downloads", f"{server.url}/bytes/{size} {times}")
    return agent.tap(text="Get") + agent.wait_for(text=f"Got {size * times}", timeout=120)


def test_a_large_download_costs_no_memory_and_no_error_and_shows_its_beginning(stage, agent, server):
    before = stage.vm.heap()[0]
    assert "Error" not in download(stage, agent, server, 100_000_000)
    eventually(lambda: stage.vm.heap()[0] - before < 30_000_000)
    name = agent.get_network(query="bytes/100000000").split()[0]
    assert agent.get_network(id=name).line("body", "xxxx", "100000000 bytes in all")


def test_each_of_many_requests_has_its_result_or_is_counted_as_dropped(stage, agent, server):
    download(stage, agent, server, 7, 2100)
    listed = agent.get_network()
    assert "no answer" not in listed
    assert listed.line("requests before those are no longer kept")


def test_recording_outlasts_one_server_of_two_and_the_shell_leaves_none(own_stage, server):
    with Agent() as first, Agent() as second:
        first.connect(uri=own_stage.uri)
        second.connect(uri=own_stage.uri)
        first.disconnect()
        assert "bytes/5 → 200" in download(own_stage, second, server, 5)
        second.disconnect()
    own_stage.show("downloads", f"{server.url}/bytes/6 1")
    assert "bytes/6 → 200" in marionette("--uri", own_stage.uri, "tap", "--text", "Get")
    eventually(lambda: not own_stage.vm.on_isolate(SWITCH)["enabled"])


@pytest.mark.full
def test_a_client_that_leaves_while_it_takes_the_recording_over_leaves_none(own_stage, monkeypatch):
    call = Connection.call

    async def answered_late(self, extension, params=None, *args, **options):
        answer = await call(self, extension, params, *args, **options)
        if extension == SWITCH and params:
            taken_over.append(params)
            await asyncio.sleep(60)
        return answer

    taken_over = []
    with marionette_mcp.connect(own_stage.uri) as first, marionette_mcp.connect(own_stage.uri):
        monkeypatch.setattr(Connection, "call", answered_late)
        first.close()
        eventually(lambda: taken_over)
        assert own_stage.vm.on_isolate(SWITCH)["enabled"]
    eventually(lambda: not own_stage.vm.on_isolate(SWITCH)["enabled"])


def test_a_state_folder_that_cannot_be_written_is_only_a_warning(stage, tmp_path):
    stage.show("counter")
    (tmp_path / "state").write_text("A file is in the way.")
    env = {"MARIONETTE_HOME": str(tmp_path)}
    assert json.loads(marionette("--uri", stage.uri, "--json", "tap", "--text", "Add", env=env))["ok"]
    assert stage.events == ["add"]


def test_an_error_outlasts_a_flood_of_lines():
    log = EventLog()
    log.add(Event(1, "error", "Bad state", "hook"))
    for number in range(MOST_LINES + 5):
        log.add(Event(2, "info", f"line {number}", "stdout"))
    assert (log.after({})[0].text, len(log.after({})), log.dropped) == ("Bad state", MOST_LINES + 1, 5)


def test_a_line_is_kept_when_the_clock_steps_back_and_loses_its_colours():
    log = EventLog()
    log.add(Event(9000, "info", "before", "stdout"))
    read = dict(log.end)
    log.add(Event(1000, "info", "\x1b[90mafter\x1b[0m", "stdout"))
    assert [event.text for event in log.after(read)] == ["after"]


def test_a_compiled_file_that_is_cut_short_counts_as_missing(tmp_path):
    file, whole = tmp_path / "code.dill", b"kernel" + (10).to_bytes(4, "big")
    file.write_bytes(whole)
    assert kernel._cached(file) == whole
    file.write_bytes(whole[:-2])
    assert kernel._cached(file) is None


def test_names_that_are_registered_at_once_are_all_kept(tmp_path):
    env, names = {"MARIONETTE_HOME": str(tmp_path)}, [f"app{n}" for n in range(8)]
    with ThreadPoolExecutor(8) as pool:
        list(pool.map(lambda name: marionette("register", name, "ws://127.0.0.1:1/ws", env=env), names))
    assert sorted(json.loads((tmp_path / "state/instances.json").read_text())["instances"]) == names
