"""`diff` on the engine."""

import json
from xml.etree import ElementTree

import pytest

from marionette_mcp import BadInput, diff
from tests.support.agent import Agent
from tests.support.apps import edit, marionette
from tests.support.backend import backend
from tests.support.flows import write_flow
from tests.support.repos import commit, git, line_of, till


def test_a_walk_shows_each_fault_with_its_line_and_leaves_out_noise(tmp_path):
    project = till(tmp_path)
    cart, main = project / "lib/cart.dart", project / "lib/main.dart"
    edit(cart, ", 'currency': 'EUR'", "")
    edit(cart, "total -= 100", "total -= 200")
    edit(main, "Colors.green", "Colors.red")
    edit(main, "Text('Checkout')", "Text('Go on')")
    status, index = git(tmp_path, "--no-optional-locks", "status", "-s"), (tmp_path / ".git/index").read_bytes()
    with Agent(cwd=project) as agent:
        reply = agent.diff(seconds=600)
        assert any("Exploring" in message for message in agent.progress)
    lines = reply.splitlines()

    def cause_of(*parts):
        return lines[lines.index(reply.line(*parts)) - 1]

    assert reply.startswith("3 differences from HEAD"), reply
    assert f"at the start. Likely from lib/main.dart:{line_of(main, 'Go on')}" in cause_of('"Checkout" →', '"Go on"')
    assert f"from lib/main.dart:{line_of(main, 'Colors.red')}" in cause_of("Pixels: #4caf50 → #f44336")
    assert f"from lib/cart.dart:{line_of(cart, 'jsonEncode')}" in cause_of('body "currency": "EUR" → nothing')
    assert reply.line("noise", "Process")
    assert lines[-1] == f"3 of 4 changed lines ran. Not run: lib/cart.dart:{line_of(cart, '200')}, in `applyCoupon`"
    assert len(reply.images) == 2
    assert (git(tmp_path, "--no-optional-locks", "status", "-s"), (tmp_path / ".git/index").read_bytes()) == (
        status,
        index,
    )
    assert not (project / ".dart_tool").exists()

    flow, lcov = project / "build/marionette/diff/difference-3.yaml", tmp_path / "replay.info"
    marionette("replay", "--launch", flow, "--coverage", lcov)
    assert f"DA:{line_of(cart, 'postUrl')},1" in lcov.read_text().split(f"SF:{cart}")[1].split("end_of")[0]

    written = flow.read_bytes()
    again = marionette("diff", flow, cwd=project, status=1)
    assert 'body "currency": "EUR" → nothing' in again
    assert (flow.read_bytes(), f"{flow.parent / 'run-2'} has report.html" in again) == (written, True)
    assert "Not compared" not in f"{reply}{again}"


@pytest.mark.full
def test_a_server_that_varies_is_no_difference_and_a_ref_that_does_not_build_is_an_error(tmp_path):
    project = till(tmp_path)
    main = project / "lib/main_stock.dart"
    edit(main, "'Sold out'", "'None left'")
    flow = write_flow(project / "stock.yaml", "wait_for: '*real*'")
    reports = [word for name in ("junit", "markdown", "html", "coverage") for word in (f"--{name}", tmp_path / name)]
    with backend() as server:
        build = ["--target", "lib/main_stock.dart", "--defines", f"BACKEND={server.url}"]
        found = json.loads(marionette("--json", "diff", flow, *build, *reports))
        assert len(server.seen) == 2
        assert (found["differences"], found["noise"], found["changed"]["total"]) == ([], [], 1)
        assert found["text"].startswith("The change is untested")
        assert ElementTree.parse(tmp_path / "junit").find("testsuite").get("skipped") == "1"
        assert "not fully checked" in (tmp_path / "markdown").read_text()
        assert f"SF:{main}" in (tmp_path / "coverage").read_text()

        edit(main, "_soldOut() :", "_soldOutt() :")
        commit(tmp_path)
        edit(main, "_soldOutt", "_soldOut")
        error = json.loads(marionette("--json", "diff", "HEAD", flow, *build, status=3))
    assert (error["code"], "_soldOutt" in error["error"]) == ("ref_did_not_start", True)


def test_bad_input_is_refused_before_anything_is_built(tmp_path):
    project = till(tmp_path)
    assert "names no commit" in marionette("diff", "nowhere", cwd=project, status=2)
    with pytest.raises(BadInput, match="names no commit"):
        diff("nowhere", project=project)
    assert "absent.yaml" in marionette("diff", "absent.yaml", cwd=project, status=2)


def test_a_failure_of_git_does_not_exit_as_a_difference_does(tmp_path):
    project = till(tmp_path)
    (tmp_path / ".git/index").write_text("damaged")
    assert json.loads(marionette("--json", "diff", cwd=project, status=3))["code"] == "git"
