"""Running apps are shared between tests, because starting one takes seconds."""

import contextlib
import os

import pytest

from tests.support.agent import Agent
from tests.support.apps import flutter_root
from tests.support.stage import Stage

WAYS = {"binding": "lib/main_binding.dart", "attached": "lib/main.dart", "widgets": "lib/main_widgets.dart"}


def pytest_addoption(parser):
    parser.addoption("--desktop", action="store_true", help="run the behaviour tests in a GTK window under Xvfb")


def pytest_generate_tests(metafunc):
    """A test of behaviour runs on every way in which our code gets into an app."""
    if "way" in metafunc.fixturenames and not any(
        "way" in m.args[0] for m in metafunc.definition.own_markers if m.args
    ):
        ways = ["binding", "attached", *(["widgets"] if metafunc.definition.get_closest_marker("plain") else [])]
        metafunc.parametrize("way", ["desktop"] if metafunc.config.option.desktop else ways)


@pytest.fixture(scope="session", autouse=True)
def _own_folders(tmp_path_factory):
    """The tests keep out of the user's cache and the user's registry of apps."""
    home = tmp_path_factory.mktemp("home")
    os.environ.pop("MARIONETTE_URI", None)
    os.environ.update(FLUTTER_ROOT=str(flutter_root()), MARIONETTE_HOME=str(home), DART_DATA_HOME=str(home / "dart"))


@pytest.fixture(scope="session")
def galleries(_own_folders):
    """Gives the gallery, run in the given way, and an agent that is connected to it."""
    running = {}
    with contextlib.ExitStack() as stack:

        def get(way):
            if way not in running or running[way][0].process.poll() is not None:
                if way == "desktop":
                    from tests.support import desktop

                    stage = stack.enter_context(desktop.stage())
                else:
                    stage = stack.enter_context(Stage(WAYS[way]))
                agent = stack.enter_context(Agent())
                agent.connect(uri=stage.uri)
                running[way] = stage, agent
            return running[way]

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
        return agent.screen()

    return show
