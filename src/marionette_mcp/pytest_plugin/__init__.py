"""Fixtures for tests that drive a Flutter app, and flow files as tests.

pytest loads this in every run where Marionette is installed, so it imports and starts nothing until it is used.
"""

import fnmatch
import re
from collections.abc import Generator, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pytest

if TYPE_CHECKING:
    from marionette_mcp.blocking import App
    from marionette_mcp.pytest_plugin.launcher import Launcher

_LAUNCHER: "pytest.StashKey[Launcher]" = pytest.StashKey()
# The app that a test has been given.
APP: "pytest.StashKey[App]" = pytest.StashKey()
# What has run in each of xdist's workers.
_COVERAGE: "pytest.StashKey[list[dict[str, dict[int, bool]]]]" = pytest.StashKey()
_OPTIONS = {
    "project": "the Flutter project to launch; by default, the one round the test or just below pytest's root",
    "device": "the device to launch on; by default, the app runs headless",
    "target": "the app's entry point",
    "flavor": "the build flavor",
    "model": "the phone to run as, such as iphone",
    "define_file": "a file for --dart-define-from-file",
    "state": "a file from save_state, which each test starts from",
    "coverage": "an lcov file for the app's lines that ran, in all workers",
    "artifacts": "the folder for the screenshots of failed tests; by default, build/marionette in the project",
}


def pytest_addoption(parser: pytest.Parser) -> None:
    group = parser.getgroup("marionette")
    for name, help in _OPTIONS.items():
        group.addoption(f"--marionette-{name.replace('_', '-')}", help=help)
        parser.addini(f"marionette_{name}", help)
    parser.addini("marionette_defines", "NAME=VALUE for --dart-define, one to a line", "linelist")
    parser.addini("marionette_flows", "patterns of the flow files to collect, from pytest's root", "args")


def launcher_of(config: pytest.Config) -> "Launcher":
    """Under xdist each worker is a process, and so has its own."""
    if _LAUNCHER not in config.stash:
        from marionette_mcp.pytest_plugin.launcher import Launcher

        config.stash[_LAUNCHER] = Launcher(config)
        config.add_cleanup(config.stash[_LAUNCHER].close)
    return config.stash[_LAUNCHER]


@pytest.hookimpl(optionalhook=True)
def pytest_testnodedown(node: Any) -> None:
    if coverage := getattr(node, "workeroutput", {}).get("marionette_coverage"):
        node.config.stash.setdefault(_COVERAGE, []).append(coverage)


def pytest_sessionfinish(session: pytest.Session) -> None:
    config = session.config
    if not (config.getoption("marionette_coverage") or config.getini("marionette_coverage")):
        return
    if hasattr(config, "workeroutput"):
        config.workeroutput["marionette_coverage"] = launcher_of(config).coverage()
    elif not config.option.collectonly:
        launcher_of(config).write_coverage(config.stash.get(_COVERAGE, []))


@pytest.fixture
def marionette_app(request: pytest.FixtureRequest) -> Iterator["App"]:
    """The project's app, freshly restarted. It is launched once."""
    app = request.node.stash[APP] = launcher_of(request.config).fresh(request.path)
    with app.aio.recording_apart():
        yield app


def pytest_collect_file(file_path: Path, parent: pytest.Collector) -> pytest.File | None:
    """A flow is a test if a pattern asks for it, or if the command line names it or its own folder."""
    if file_path.suffix.lower() not in (".yaml", ".yml"):
        return None
    config, session = parent.config, parent.session
    patterns = ["*.flow.yaml", *(str(config.rootpath / pattern) for pattern in config.getini("marionette_flows"))]
    if not any(fnmatch.fnmatch(str(file_path), pattern) for pattern in patterns):
        was_asked = bool(config.getoption("file_or_dir"))  # As opposed to `testpaths`, or the working folder.
        is_named = was_asked and (session.isinitpath(file_path) or session.isinitpath(file_path.parent))
        if not (is_named and _looks_like_a_flow(file_path)):
            return None
    from marionette_mcp.pytest_plugin.flows import FlowFile

    return FlowFile.from_parent(parent, path=file_path)


def _looks_like_a_flow(path: Path) -> bool:
    text = path.read_text(encoding="utf-8-sig", errors="replace")
    return all(re.search(rf"^\W*{field}\W*:", text, re.I | re.M) for field in ("version", "steps"))


@pytest.hookimpl(hookwrapper=True)  # pluggy 1.0 has no `wrapper`.
def pytest_runtest_makereport(item: pytest.Item) -> Generator[None, Any, None]:
    report: pytest.TestReport = (yield).get_result()
    if report.failed and report.when != "teardown" and APP in item.stash:
        report.sections += launcher_of(item.config).evidence(item.stash[APP], item.nodeid)
