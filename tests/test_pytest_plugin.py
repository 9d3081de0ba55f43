"""The pytest plugin, in a user's own test run."""

import re
import subprocess
import sys

import pytest
from PIL import Image

from marionette_mcp import pytest_plugin
from tests.support.agent import eventually
from tests.support.processes import has_ended

TESTS = """
import pytest

@pytest.mark.parametrize("again", range(3))
def test_it_starts_fresh(marionette_app, again):
    assert marionette_app.tap(text="Add").changed[0].text == "Count 1"

def test_it_fails(marionette_app):
    marionette_app.tap(text="Add")
    marionette_app.evaluate("print('last words')")
    marionette_app.tap(text="Subtract", timeout=0)
"""
CONFTEST = """
import pathlib, psutil

def pytest_runtest_teardown():
    for child in psutil.Process().children(recursive=True):
        if child.name() == "flutter_tester":
            pathlib.Path(f"engine-{child.pid}").touch()
"""


def run_pytest(folder, *args):
    command = [sys.executable, "-m", "pytest", "-v", "-p", "no:cacheprovider", *args]
    return subprocess.run(command, cwd=folder, capture_output=True, text=True, timeout=170).stdout


@pytest.mark.parametrize("workers", [0, pytest.param(2, marks=pytest.mark.full)])
def test_tests_and_flows_share_one_launch_for_each_worker(project, workers):
    (project / "pytest.ini").write_text(
        "[pytest]\nmarionette_target = lib/main_widgets.dart\nmarionette_flows = flows/*.yaml\nnorecursedirs = build"
    )
    (project / "test_app.py").write_text(TESTS)
    (project / "conftest.py").write_text(CONFTEST)
    (project / "flows").mkdir()
    (project / "flows/good.yaml").write_text("version: 1\nsteps:\n  - tap: Add\n  - wait_for: Count 1\n")
    (project / "bad.flow.yaml").write_text("version: 1\nsteps:\n  - wait_for: {text: Count 1, timeout: 0}\n")
    report = run_pytest(project, "-n", str(workers))
    assert "2 failed, 4 passed" in report, report
    assert f"{project / 'bad.flow.yaml'}:3: wait_for" in report
    failure = report[report.index("_ test_it_fails _") :]
    assert re.search(r'Marionette screen -+\nScreen .*\n.*text: "Count 1"', failure)
    assert re.search(r'Marionette logs -+\nLog: "last words"', failure)
    assert Image.open(re.search(r"Marionette screenshot -+\n(.*)", failure)[1]).size == (800, 600)
    launched = [int(path.name.partition("-")[2]) for path in project.glob("engine-*")]
    assert len(launched) == max(1, workers)
    eventually(lambda: all(map(has_ended, launched)))


def test_it_is_inert_until_it_is_used(tmp_path):
    (tmp_path / "flows").mkdir()
    (tmp_path / "flows/one.yaml").write_text("\ufeffVersion: 1\r\nSteps:\r\n  - tap: Add\r\n", encoding="utf-8")
    (tmp_path / "flows/other.yaml").write_text("name: some other tool's file\n")
    (tmp_path / "test_other.py").write_text(
        "import sys\ndef test_it(): assert not {'marionette_mcp.app', 'websockets'} & set(sys.modules)"
    )
    assert "collected 1 item" in (report := run_pytest(tmp_path))
    assert "1 passed" in report
    assert "<FlowItem one>" in (named := run_pytest(tmp_path, "flows", "--collect-only"))
    assert "1 test collected" in named
    assert "is in no Flutter project" in run_pytest(tmp_path, "flows/one.yaml")


def test_its_hooks_need_nothing_that_pluggy_1_0_lacks():
    hooks = [hook.pytest_impl for hook in vars(pytest_plugin).values() if hasattr(hook, "pytest_impl")]
    assert hooks
    assert not any(options.get("wrapper") for options in hooks)
