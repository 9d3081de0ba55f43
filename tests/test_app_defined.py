"""What an app adds through the Dart API: its own actions, and its configuration."""

import io
import json
import re

import pytest
from PIL import Image

from tests.support.agent import Agent, eventually
from tests.support.stage import place_of

pytestmark = pytest.mark.on("configured")


def test_an_action_with_a_schema_is_a_tool_and_gets_its_defaults(scene, stage, agent):
    scene("counter")
    schema = agent.tools()["shop_place_order"].input_schema
    assert schema["required"] == ["size"]
    assert schema["properties"]["size"]["enum"] == ["small", "large"]
    assert 'returned {"got":' in agent.shop_place_order(size="small", tip=0.3)
    agent.call_custom_extension(extension="shop.placeOrder", args={"size": "large", "count": 3.0, "gift": True})
    assert [json.loads(event.partition(" ")[2]) for event in stage.events] == [
        {"size": "small", "tip": "0.3", "count": "2", "gift": "false"},
        {"size": "large", "count": "3", "gift": "true"},
    ]


@pytest.mark.parametrize(
    ("args", "cause"),
    [
        ({}, "'size' is a required property"),
        ({"size": "huge"}, "size must satisfy enum"),
        ({"size": "small", "count": 10}, "count must satisfy maximum 9"),
        ({"size": "small", "count": "2"}, "count must satisfy type"),
        ({"size": "small", "colour": "red"}, '"colour" is not an argument'),
    ],
)
def test_invalid_arguments_never_reach_the_app(scene, stage, agent, args, cause):
    scene("counter")
    assert cause in agent.fails("shop_place_order", **args)
    assert cause in agent.fails("call_custom_extension", extension="shop.placeOrder", args=args)
    assert stage.events == []


def test_awkward_names_and_schemas_are_reported_and_stay_reachable(scene, stage, agent):
    scene("counter")
    listed, tools = agent.list_custom_extensions(), agent.tools()
    assert all(re.fullmatch("[a-z0-9_-]{1,44}", name) for name in tools)
    assert "is the tool app_tap, because its own name is taken" in listed
    assert "its schema is invalid" in listed.line("broken is")
    agent.app_tap()
    agent.does(re.search(r"is the tool (a_very\w+)", listed)[1])
    agent.reserved(isolateId="mine")
    agent.call_custom_extension(extension="broken", args={"a": "b"})
    agent.call_custom_extension(extension="loose", args={"any": {"thing": 1}})
    assert stage.events[0] == "tap {}"
    assert stage.events[2:] == ['reserved {"isolateId":"mine"}', 'broken {"a":"b"}', r'loose {"any":"{\"thing\": 1}"}']
    assert "Did you mean loose?" in agent.fails("call_custom_extension", extension="lose")


def test_an_action_that_fails_throws_hangs_or_floods(agent):
    def misbehave(how, **more):
        return agent.call("call_custom_extension", extension="misbehave", args={"how": how}, **more)

    thrown = f'misbehave threw "Bad state: bad action" ({place_of("lib/main_configured.dart", "bad action")})'
    replies = [misbehave("refuse"), misbehave("error"), misbehave("throw"), misbehave("hang", timeout=0.5)]
    assert all(reply.failed for reply in replies)
    assert replies[:3] == [
        'misbehave refused its arguments: "Not so."',
        'misbehave failed with code 3: "Out of stock."',
        thrown,
    ]
    assert "It may have run, or may yet" in replies[3]
    assert len(misbehave("huge")) < 21_000
    agent.screen()


@pytest.mark.parametrize("mode", ["legacy", "2026-07-28"])
def test_the_tool_list_follows_the_app(stage, mode):
    with Agent(mode=mode) as agent:
        changes = agent.hear_of_tool_changes()

        def after(action):
            changes.clear()
            action()
            eventually(lambda: changes)
            return agent.tools()

        assert "shop_place_order" not in agent.tools()
        assert "shop_place_order" in after(lambda: agent.connect(uri=stage.uri))
        stage.show("configured")
        assert "late_arrival" in after(lambda: agent.tap(text="Register"))
        restarted = after(agent.hot_restart)
        assert "shop_place_order" in restarted
        assert "late_arrival" not in restarted
        assert "shop_place_order" not in after(agent.disconnect)
        assert "exist while it is connected" in agent.fails("shop_place_order", size="small")


def test_the_configuration_adds_to_what_is_found(scene, agent):
    listing = scene("configured", "# *Title*")
    assert listing.line("Gold").endswith('Badge, text: "Gold"')
    assert listing.line("Chart")
    assert "Axis" not in listing
    assert listing.line("Markup").endswith('text: "# *Title*"')
    picture = agent.take_screenshots()
    assert Image.open(io.BytesIO(picture.images[0])).size == (400, 300)
    assert "divide image pixels by 0.5" in picture


def test_a_collectors_lines_come_once(scene, agent):
    scene("configured")
    agent.tap(text="Collect")
    logs = agent.get_logs(all=True)
    assert 'Log: "before the binding"' in logs
    assert sorted(logs.splitlines()[-2:]) == ['Log: "collected"', 'Log: "said twice"']


def test_a_hook_that_throws_floods_or_hangs(scene, stage, agent):
    assert 'extractText callback threw "Bad state: bad hook"' in scene("configured", "throw")
    assert len(scene("configured", "huge")) < 1000
    stage.show("configured", "hang")
    assert "busy at lib/main_configured.dart" in agent.fails("get_interactive_elements")
    assert "late" in agent.screen()
