"""The MCP edge, over stdio and over HTTP."""

import contextlib
import json
import os
import re
import subprocess
import urllib.error
import urllib.request

import pytest

from tests.support import BIN
from tests.support.agent import Agent
from tests.support.http import TOKEN, http_server, transport_to

FIXED = {
    "connect": {"uri"},
    "disconnect": set(),
    "get_interactive_elements": set(),
    "take_screenshots": set(),
    "get_logs": set(),
    "tap": {"key", "identifier", "text", "type", "coordinates"},
    "secondary_tap": {"key", "coordinates"},
    "double_tap": {"delay"},
    "long_press": {"duration"},
    "swipe": {"direction", "distance", "startX", "startY", "endX", "endY"},
    "pinch_zoom": {"scale", "start_distance"},
    "scroll_to": {"key", "identifier", "text", "type", "coordinates"},
    "enter_text": {"input", "focused_element"},
    "press_key": {"key", "modifiers"},
    "press_back_button": set(),
    "hot_reload": set(),
    "hot_restart": set(),
    "list_custom_extensions": set(),
    "call_custom_extension": {"extension", "args"},
}


@pytest.fixture(scope="module")
def tools():
    with Agent() as agent:
        return agent.tools()


def test_the_names_that_users_know_are_kept(tools):
    for name, params in FIXED.items():
        assert params <= set(tools[name].input_schema["properties"]), name


def as_listed(tools):
    return json.dumps([tool.model_dump(by_alias=True, exclude_none=True) for tool in tools.values()])


def test_a_flag_serves_only_the_core_tools(tools):
    with Agent("--core-tools") as agent:
        assert {"connect", "tap", "hot_reload"} < set(agent.tools()) < set(tools) - {"explore", "stub_request"}
        assert "no tool" in agent.fails("explore")
        assert len(as_listed(agent.tools())) < 8_000


def test_the_list_suits_a_strict_client(tools):
    listed = as_listed(tools)
    assert len(listed) < 28_000
    assert all(re.fullmatch("[a-z_]{3,30}", name) for name in tools)
    assert not re.search(r'"(oneOf|anyOf|allOf|\$ref)"|"type": \[', listed)


def test_the_hints_are_stated_and_parameters_have_their_units_and_defaults(tools):
    def hints(name):
        return tools[name].annotations.model_dump(exclude_none=True)

    assert hints("get_logs") == {"read_only_hint": True, "open_world_hint": False}
    assert hints("tap") == {"destructive_hint": True, "open_world_hint": True}
    assert hints("set_display") == {"destructive_hint": False, "open_world_hint": False}
    assert tools["long_press"].input_schema["properties"]["duration"]["description"].endswith("ms. By default, 600.")
    assert all("description" in tools["tap"].input_schema["properties"][name] for name in ("ref", "within", "timeout"))


@pytest.mark.on("binding")
@pytest.mark.parametrize("mode", ["legacy", "2026-07-28"])
@pytest.mark.parametrize("over", ["stdio", "http"])
def test_both_generations_of_client_over_both_transports(stage, mode, over):
    stage.show("counter")
    with contextlib.ExitStack() as stack:
        transport = transport_to(stack.enter_context(http_server())) if over == "http" else None
        agent = stack.enter_context(Agent(mode=mode, transport=transport))
        assert (agent.client.protocol_version == "2026-07-28") == (mode != "legacy")
        agent.connect(uri=stage.uri)
        assert "Count 1" in agent.tap(text="Add")
        assert agent.take_screenshots().images[0].startswith(b"\x89PNG")
    assert stage.events == ["add"]


def test_http_checks_token_host_and_origin():
    hello = {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "test", "version": "1"}}
    body = json.dumps({"jsonrpc": "2.0", "id": 1, "method": "initialize", "params": hello}).encode()
    usual = {
        "Authorization": f"Bearer {TOKEN}",
        "Content-Type": "application/json",
        "Accept": "application/json, text/event-stream",
    }
    opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))

    def status(**headers):
        try:
            with opener.open(urllib.request.Request(url, body, usual | headers), timeout=10) as response:
                return response.status
        except urllib.error.HTTPError as error:
            return error.code

    with http_server() as url:
        assert url.startswith("http://127.0.0.1:")
        assert status() == 200
        assert status(Authorization="Bearer wrong") == 401
        assert status(Host="evil.example") == 421
        assert status(Origin="http://evil.example") == 403


def test_a_short_token_is_refused():
    environment = os.environ | {"MARIONETTE_TOKEN": "abc"}
    done = subprocess.run([BIN / "marionette_mcp", "--http"], env=environment, capture_output=True, timeout=30)
    assert done.returncode == 2
    assert b"at least 16" in done.stderr
