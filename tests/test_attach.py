"""Loading our code into an app that does not contain it, and changing that app's code."""

import pytest

from tests.support.agent import Agent, eventually
from tests.support.apps import edit
from tests.support.stage import Stage, place_of


def files_in(project):
    return {path: path.stat().st_mtime_ns for path in project.rglob("*") if "build" not in path.parts}


def test_attaching_keeps_state_project_and_debugger_as_they_were(own_stage, tmp_path):
    stage = own_stage
    stage.show("rows")
    stage.poke()
    before, root = files_in(stage.project), stage.vm.on_isolate("getIsolate")["rootLib"]["uri"]
    with Agent(env={"MARIONETTE_HOME": str(tmp_path / "home")}) as agent:
        assert "Milk" in agent.connect(uri=stage.uri)
        assert "Compiling" in agent.progress[0]
        library = stage.vm.on_isolate("getIsolate")["rootLib"]
        assert library["uri"] == root
        assert stage.vm.on_isolate("evaluate", targetId=library["id"], expression="pokes.value")["valueAsString"] == "1"
        assert files_in(stage.project) == before

        edit(stage.project / "lib/plain/kit.dart", "Text(caption)", "Text('$caption!')")
        stage.press("r", "Reloaded")
        assert "Remove!" in agent.screen()

        old = agent.screen().ref("Milk")
        stage.press("R", "Restarted")
        assert "Count 1" in agent.tap(text="Add!")
        assert "is gone" in agent.fails("inspect", ref=old)
        assert len(agent.progress) == 1, "the compiled code is cached"
        assert "It keeps running" in agent.disconnect()
    assert stage.events == ["add"]


def test_a_reload_is_reported_as_what_it_is(own_stage, new_agent):
    agent, kit = new_agent, own_stage.project / "lib/plain/kit.dart"
    agent.connect(uri=own_stage.uri)
    agent.tap(text="Add")
    edit(kit, "Text(caption)", "Text('$caption!')")
    assert agent.hot_reload().line("~ ", '"Add!"')

    edit(kit, "Text('$caption!')", "Text(missing)")
    (own_stage.project / "lib/unused.dart").write_text("broken")
    for tool in ("hot_reload", "hot_restart"):
        failure = agent.fails(tool)
        assert "does not compile" in failure
        assert "unused" not in failure
        assert failure.line(place_of("lib/plain/kit.dart", "Text(caption)"), "missing")
    edit(kit, "Text(missing)", "Text(caption)")

    edit(kit, "class KitButton extends", "class KitButton<T> extends")
    assert "needs hot_restart" in agent.fails("hot_reload")
    assert "Count 1" in agent.screen()
    assert "Count 0" in agent.hot_restart()

    agent.tap(text="Add")
    agent.tap(text="Add")
    restored = agent.hot_restart(restore=True)
    assert "repeated 2 steps" in restored
    assert "Count 2" in restored
    assert own_stage.events == ["add", "add"]


def test_an_entry_point_outside_lib(project, new_agent):
    (project / "tool").mkdir()
    (project / "tool/start.dart").write_text(
        "import 'package:gallery/main_widgets.dart' as app;\nvoid main() => app.main();\n"
    )
    with Stage("tool/start.dart", project=project) as stage:
        new_agent.connect(uri=stage.uri)
        assert "Count 1" in new_agent.tap(text="Add")
        assert stage.vm.on_isolate("getIsolate")["rootLib"]["uri"] == (project / "tool/start.dart").as_uri()
        new_agent.hot_reload()
        assert "Count 0" in new_agent.hot_restart()


def test_what_cannot_be_loaded_into_gets_the_reason_and_the_fix(own_stage, tmp_path):
    with Agent("--no-attach") as agent:
        refusal = agent.fails("connect", uri=own_stage.uri)
    assert "--no-attach" in refusal
    assert "marionette init" in refusal
    assert not own_stage.vm.has("ext.marionette.v3.call")


class TestPublishedPackage:
    """The app speaks the wire protocol of the published package."""

    @pytest.fixture(scope="class")
    @staticmethod
    def published():
        with Stage("lib/main_published.dart") as stage:
            yield stage

    def test_it_is_driven_through_its_own_protocol_where_ours_cannot_be_loaded(self, published, tmp_path):
        with Agent("--no-attach", cwd=tmp_path) as agent:
            assert "Unavailable: refs" in agent.connect(uri=published.uri)
            assert "Count 1" in agent.tap(text="Add")
            assert agent.take_screenshots().images
            assert "hover is unavailable" in agent.fails("hover", text="Add")
            published.show("cards")
            assert "4 elements match" in agent.fails("tap", key="join")
            agent.tap(key="join", index=2)
            agent.their_greet(times=2)
            assert published.events == ["Rowing", "greet 2"]
            agent.press_key(key="tab")
            assert agent.save_flow(path=str(tmp_path / "flow.yaml")).line("press_key", '"tab"')
            published.show("kit")
            assert "0 hidden" not in agent.screen()
            assert "hunter2" not in agent.enter_text(type="EditableText", index=0, input="hunter2")
            assert published.events == ["Email=hunter2"]

    def test_ours_is_loaded_beside_it_and_its_actions_are_tools(self, published, new_agent):
        published.show("kit")
        assert "Unavailable" not in new_agent.connect(uri=published.uri)
        assert new_agent.screen().line("KitField", "Email")
        assert "minimum" in new_agent.fails("their_greet", times=0)
        assert 'returned {"said": "hello"}' in new_agent.their_greet(times=3)
        assert eventually(lambda: published.events) == ["greet 3"]
