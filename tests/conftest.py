"""Running apps are shared between tests, because starting one takes seconds."""

import contextlib
import os
import shutil

import pytest

from testkit import sdk
from tests.support.agent import Agent
from tests.support.apps import copy_project, flutter_root
from tests.support.release import released_gallery
from tests.support.stage import GALLERY, Stage


def pytest_addoption(parser):
    parser.addoption("--full", action="store_true", help="add the other ways of connecting, installs and builds")
    parser.addoption("--desktop", action="store_true", help="run the behaviour tests in a GTK window under Xvfb")
    parser.addoption("--windows", action="store_true", help="add the tests of our Windows programs under Wine")
    parser.addoption("--packages", help="a folder of real packages, for tests/plugins")


def pytest_ignore_collect(collection_path, config):
    asked_for = {"test_window.py": config.option.desktop, "windows": config.option.windows}
    asked_for["plugins"] = config.option.packages
    return not asked_for.get(collection_path.name, True) or None


def pytest_generate_tests(metafunc):
    """A test of behaviour runs on an attached app and, with --full, on every way in which our code gets into one."""
    if "way" not in metafunc.fixturenames:
        return
    marker = metafunc.definition.get_closest_marker
    others = ["binding", *(["widgets"] if marker("plain") else [])]
    ways = marker("on").args if marker("on") else ["desktop"] if metafunc.config.option.desktop else None
    first, *rest = ways or ["attached", *others]
    metafunc.parametrize("way", [first, *(pytest.param(way, marks=pytest.mark.full) for way in rest)])


def pytest_collection_modifyitems(config, items):
    if not config.option.full:
        config.hook.pytest_deselected(items=[item for item in items if item.get_closest_marker("full")])
        items[:] = [item for item in items if not item.get_closest_marker("full")]


@pytest.fixture(scope="session", autouse=True)
def _own_folders(tmp_path_factory):
    """The tests keep out of the user's cache and the user's registry of apps."""
    home = tmp_path_factory.mktemp("home")
    os.environ.pop("MARIONETTE_URI", None)
    os.environ.update(FLUTTER_ROOT=str(flutter_root()), MARIONETTE_HOME=str(home), DART_DATA_HOME=str(home / "dart"))
    os.environ["TESTKIT_SEED"] = str(sdk.seed() or "")


@pytest.fixture(scope="session")
def stages(_own_folders, tmp_path_factory):
    """Gives the gallery, run in the given way."""
    running = {}
    with contextlib.ExitStack() as stack:

        def get(way):
            if way not in running or running[way].process.poll() is not None:
                if way == "desktop":
                    from tests.support import desktop

                    stage = desktop.stage()
                elif way == "released":
                    stage = Stage("lib/main_binding.dart", project=released_gallery(tmp_path_factory.mktemp("release")))
                else:
                    stage = Stage("lib/main.dart" if way == "attached" else f"lib/main_{way}.dart")
                running[way] = stack.enter_context(stage)
            return running[way]

        yield get


@pytest.fixture(scope="module")
def galleries(stages):
    """Gives a gallery and an agent that is connected to it. Files run in any order, so each has new agents."""
    agents = {}
    with contextlib.ExitStack() as stack:

        def get(way):
            if (stage := stages(way)) not in agents:
                agents[stage] = stack.enter_context(Agent())
                agents[stage].connect(uri=stage.uri)
            return stage, agents[stage]

        yield get


@pytest.fixture
def stage(galleries, way):
    return galleries(way)[0]


@pytest.fixture
def agent(galleries, way):
    return galleries(way)[1]


@pytest.fixture
def scene(stage, agent):
    """Shows a scene, and returns its listing."""

    def show(name, argument=""):
        stage.show(name, argument)
        listing = agent.screen()
        # The last test's scenes have come and gone.
        return agent.screen() if "Came and went" in listing else listing

    return show


@pytest.fixture
def project(tmp_path_factory):
    """A fresh copy of the gallery that may be edited, in a folder whose name has a space.

    Each test gets the same path and the last one's `build`, since the compiler drops its cache when a package moves.
    """
    folder = tmp_path_factory.getbasetemp() / "my app"
    yield copy_project(GALLERY, folder)
    for path in folder.iterdir():
        if path.name != "build":
            shutil.rmtree(path) if path.is_dir() else path.unlink()


@pytest.fixture
def own_stage(project):
    """An app without our package, for a test that edits, restarts or ends it."""
    with Stage("lib/main_widgets.dart", project=project) as stage:
        yield stage


@pytest.fixture
def new_agent(tmp_path):
    with Agent(cwd=tmp_path) as agent:
        yield agent
