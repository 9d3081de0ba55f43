"""The start of a launched app: its default model, its link, plugins that we do not know, and why it stalls."""

import json

import pytest

from tests.support import ROOT
from tests.support.agent import Agent
from tests.support.apps import copy_project, edit

TARGET = "lib/main_starts.dart"
REGISTERS = """import 'package:flutter/foundation.dart';
class %s { static void registerWith() => debugPrint('registered for %s'); }
"""


def way(name):
    return {"stub_plugin": {"channel": "acme/config", "result": name}}


def line_of(project, code):
    lines = (project / TARGET).read_text(encoding="utf-8").splitlines()
    return f"{TARGET}:{next(number for number, line in enumerate(lines, 1) if code in line)}"


@pytest.fixture(scope="module")
def phone_app(tmp_path_factory):
    """It has an `android` folder, and a plugin with a Dart class for each phone."""
    folder = tmp_path_factory.mktemp("starts")
    project = copy_project(ROOT / "tests/apps/errands", folder / "app")
    (project / "android").mkdir()
    (folder / "torch/lib").mkdir(parents=True)
    platforms = "{android: {dartPluginClass: OnAndroid}, ios: {dartPluginClass: OnIos}}"
    (folder / "torch/pubspec.yaml").write_text(f"name: torch\nflutter: {{plugin: {{platforms: {platforms}}}}}")
    classes = REGISTERS % ("OnAndroid", "android") + (REGISTERS % ("OnIos", "ios")).partition("\n")[2]
    (folder / "torch/lib/torch.dart").write_text(classes)
    edit(project / "pubspec.yaml", "dependencies:\n", "dependencies:\n  torch: {path: ../torch}\n")
    return project


def test_a_start_from_a_link_on_the_default_model_and_starts_that_go_wrong(phone_app):
    with Agent(cwd=phone_app) as agent:
        launched = agent.launch(target=TARGET, link="/form", before=[way("plain")])
        assert "Its model is pixel" in launched
        assert "Screen /form, 412×915" in launched
        assert launched.line("Simulated by doing nothing: errands warmUp")
        assert "registered for android" in agent.get_logs(all=True)
        assert "/form" in agent.evaluate(expression="WidgetsBinding.instance.platformDispatcher.defaultRouteName")
        agent.tap(text="Send")
        agent.save_flow(path="linked.yaml")
        saved = (phone_app / "linked.yaml").read_text(encoding="utf-8")
        assert "pixel" in saved
        assert "cold: true" in saved
        agent.set_display(model="iphone")
        assert "Screen /, 393×852" in agent.open_link(url="/", cold=True)
        assert "registered for ios" in agent.get_logs(all=True)

        agent.stub_plugin(**way("waits")["stub_plugin"])
        blank = agent.hot_restart()
        assert blank.line(f"main is waiting at {line_of(phone_app, 'acme/keys')}")
        assert "listen(acme/keys)" in blank
        agent.stub_plugin(channel="acme/keys", event=1)
        agent.wait_for(text="Started")

        agent.stub_plugin(**way("asks")["stub_plugin"])
        swallowed = agent.fails("hot_restart")
        assert "its own handler took the error" in swallowed
        assert swallowed.line("MissingPluginException", line_of(phone_app, "'size'"))
        printed = swallowed.line("Unanswered: acme/vault size", "It expects double: stub_plugin ")
        agent.stub_plugin(**json.loads(printed.partition("stub_plugin ")[2]))
        assert "Size 0.0" in agent.hot_restart()
