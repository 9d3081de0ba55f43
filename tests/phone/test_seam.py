"""Each way out of a launched app, from the isolate that draws and from a worker, against a server and a folder."""

import contextlib
import json

import pytest

import marionette_mcp as marionette
from marionette_mcp.phone import stubs
from tests.support.agent import Agent, eventually
from tests.support.apps import copy_project, edit
from tests.support.apps import marionette as shell
from tests.support.backend import backend
from tests.support.flows import write_flow
from tests.support.repos import commit

ISOLATES = ("main", "worker")
POSTS = ("post", "global", "zoned", "direct", "socket", "raw", "sync")
FILES = ("process", "write", "link")
SEAL = {"url": "*", "method": "writes", "fail": "offline"}


class World:
    """What lies outside the app."""

    def __init__(self, project, scratch, server):
        self.project, self.scratch, self.server = project, scratch, server
        self.defines = {"PORT": server.server_port, "SCRATCH": str(scratch)}

    def reset(self):
        self.arrived()
        self.server.seen.clear()
        for file in (*self.scratch.iterdir(), *self.project.glob("*-relative.txt")):
            file.unlink()
        for who in ISOLATES:
            (self.scratch / f"{who}-kept").touch()

    def arrived(self):
        with contextlib.suppress(BlockingIOError):
            while datagram := self.server.datagrams.recv(100):
                self.server.seen.append(" ".join(datagram.decode().split()[:2]))
        return {seen.split(" by ")[0] for seen in self.server.seen}

    def files(self):
        return {file.name for file in (*self.scratch.iterdir(), *self.project.glob("*-relative.txt"))}

    def was_only_read(self):
        reads = {f"GET /{who}/{path}" for who in ISOLATES for path in ("get", "ws")}
        return (self.arrived(), self.files()) == (reads, {"main-kept", "worker-kept"})


@pytest.fixture(scope="module")
def _world(errands, tmp_path_factory):
    with backend() as server:
        yield World(copy_project(errands, tmp_path_factory.mktemp("ways")), tmp_path_factory.mktemp("scratch"), server)


@pytest.fixture(scope="module")
def app(_world):
    with marionette.launch(_world.project, target="lib/main_ways.dart", defines=_world.defines) as running:
        yield running


@pytest.fixture
def world(_world, app):
    app.stub_request(clear=True)
    _world.reset()
    return _world


def try_all(app):
    """The ways that worked in each isolate, and all that the replies said had left or been kept from it."""
    worked, exits = [], []
    for who in ISOLATES:
        exits += app.tap(text=who).exits
        done = app.wait_for(text=f"{who} on android:*", timeout=60)
        exits += done.exits
        worked.append(set(done.target.text.partition(":")[2].split()))
    assert worked[0] == worked[1]
    return worked[0], exits


def test_a_plain_launch_lets_all_out_and_says_so(app, world):
    _, exits = try_all(app)
    for who in ISOLATES:
        wanted = {f"POST /{who}/{way}" for way in (*POSTS, "udp")} | {f"MESSAGE /{who}/message", "OTHER bytes"}
        eventually(lambda: world.arrived() >= wanted)  # noqa: B023
    assert world.files() == {f"{who}-{name}" for who in ISOLATES for name in (*FILES, "relative.txt")}
    assert {(it.kind, it.blocked) for it in exits} == {
        (kind, None) for kind in ("message", "socket", "process", "file")
    }
    assert {"/main/direct", "/worker/direct"} <= {it.url[it.url.index("/", 8) :] for it in app.get_network().requests}


def test_the_seal_lets_only_reads_out_after_a_reload_and_a_restart_too(app, world):
    app.stub_request(**SEAL)
    edit(world.project / "lib/main_ways.dart", "'Busy'", "'Working'")
    for renew in (app.hot_reload, app.hot_restart):
        renew()
        worked, exits = try_all(app)
        assert worked == {"get", "message", "own"}
        assert world.was_only_read()
        assert {(it.kind, it.blocked) for it in exits} == {
            (kind, "held") for kind in ("request", "message", "socket", "process", "file")
        }


def test_offline_is_offline_for_every_kind_of_socket(app, world):
    app.stub_request("*", fail="offline")
    assert try_all(app)[0] == {*FILES, "relative", "delete", "own"}
    assert world.arrived() == set()


def test_a_stub_answers_a_worker_and_nothing_passes_through_the_seal(app, world):
    app.stub_request(**SEAL)
    app.stub_request("*", pass_through=True)
    app.stub_request("/post", status=201)
    assert try_all(app)[0] == {"get", "post", "message", "own"}
    assert world.was_only_read()


def test_explore_holds_every_way_and_lists_them(app, world, tmp_path):
    found = app.explore(seconds=60, path=tmp_path)
    assert world.was_only_read()
    assert not found.failed
    for target in ("/worker/global", "/main/ws", "tcp://", "main-process", "worker-relative.txt", "main-kept"):
        assert target in (tmp_path / "report.html").read_text(encoding="utf-8")
    assert "post" in try_all(app)[0]  # The seal is lifted.


def test_a_stub_that_takes_only_some_writes_is_no_seal():
    variants = ({}, {"times": 1}, {"request_body": "*"}, {"url": "/a"}, {"fail": "timeout"})
    assert [stubs.of_request(SEAL | it).requests[0].seals for it in variants] == [True, False, False, False, False]


def test_no_clear_in_a_flow_lifts_the_seal_of_explore(app, world, tmp_path):
    flow = write_flow(tmp_path / "f.yaml", "set_lifecycle: resumed", "stub_request: {clear: true, strict: false}")
    found = app.explore(seconds=60, flow=flow, disturb=["none"], path=tmp_path / "out")
    assert not found.pending
    assert world.was_only_read()


def test_a_strict_seal_outlasts_a_clear_until_its_flow_has_ended(app, world, tmp_path):
    flow = write_flow(
        tmp_path / "f.yaml",
        f"stub_request: {json.dumps(SEAL | {'strict': True})}",
        "stub_request: {url: /post, latency: 600000}",
        "tap: Main",
        "stub_request: {clear: true}",
        "wait_for: {text: 'main on android: get message own', timeout: 60}",
    )
    shell("--uri", app.uri, "replay", "--restart", flow)
    assert world.arrived() == {"GET /main/get", "GET /main/ws"}
    assert len(app.stub_request(clear=True).cleared) == 1


@pytest.mark.parametrize("command", [["explore", "--launch"], ["diff"]])
def test_an_app_with_a_native_client_is_refused_before_it_starts(errands, tmp_path, command):
    project = copy_project(errands, tmp_path / "app")
    edit(project / "pubspec.yaml", "\ndependencies:\n", "\ndependencies:\n  rhttp:\n    path: ../rhttp\n")
    package = {"rhttp/pubspec.yaml": "name: rhttp\nenvironment:\n  sdk: ^3.6.0\n", "rhttp/lib/rhttp.dart": ""}
    commit(tmp_path, package)
    status = 1 if "explore" in command else 3
    assert "not started: rhttp can send writes past the seal" in shell(*command, cwd=project, status=status)
    assert not list(project.glob(".dart_tool/marionette/main_*.dart"))


def test_a_tap_that_makes_requests_is_one_round_trip_and_the_log_has_no_secret(errands, tmp_path):
    log = tmp_path / "debug.log"
    with Agent(cwd=errands, env={"MARIONETTE_LOG": str(log)}) as agent:
        agent.launch(before=[{"stub_request": {"url": "/orders", "body": {"token": "stub-secret"}, "delay": 200}}])
        agent.tap(text="Load")
        before = len(log.read_text(encoding="utf-8"))
        assert agent.tap(text="Order").line("POST", "/orders", "200")
        sent = [line.split()[-1] for line in log.read_text(encoding="utf-8")[before:].splitlines() if "vm >" in line]
        assert [method for method in sent if not method.endswith(".lease")] == ["ext.marionette.v3.call"]
        opened = agent.call("open_link", url="/form?token=link-secret")
        agent.get_network(id="r1")
    assert "link-secret" not in opened
    assert '"op": "tap"' in log.read_text(encoding="utf-8")
    assert "-secret" not in log.read_text(encoding="utf-8")


@pytest.mark.standin
def test_without_the_seam_the_app_starts_and_what_needs_it_refuses(errands, tmp_path):
    env = {"TESTKIT_NO_STARTER": "1"}
    with Agent(cwd=errands, env=env) as agent:
        assert agent.launch().line("without the seam", "frontend-server-starter-path")
        assert "Visits 1 1 1 1" in agent.tap(text="Visit")
        agent.stub_request(url="/orders", body="ours")
        assert "Load: 200 ours" in agent.tap(text="Load")
        for tool, args in (("explore", {}), ("set_clock", {"advance": 1}), ("stub_request", SEAL)):
            assert "with the seam" in agent.fails(tool, **args)
    flow = write_flow(errands / "sealed.yaml", f"stub_request: {json.dumps(SEAL)}", "tap: Order")
    assert "needs the seam" in shell("replay", "--launch", flow, env=env, status=1)
