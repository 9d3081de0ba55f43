"""Text goes through the text input path, and keys do what the platform's would."""

import re

import pytest

plain = pytest.mark.plain


@plain
def test_text_replaces_appends_and_submits(scene, stage, agent):
    scene("kit")
    assert 'Its value is "ab"' in agent.enter_text(text="Email", input="ab")
    assert 'Its value is "abc"' in agent.enter_text(focused_element=True, input="c", append=True)
    agent.enter_text(type="KitField", index=0, input="é😀", submit=True)
    assert stage.events == ["Email=a", "Email=ab", "Email=abc", "Email=é", "Email=é😀", "submitted é😀"]
    assert 'Its value is ""' in agent.enter_text(text="Email", input="")


def test_on_changed_runs_and_enables_a_button(scene, stage, agent):
    scene("fields")
    assert agent.enter_text(text="Your name", input="Ada").line("~ ", "Go on").endswith('"Go on"')
    agent.tap(text="Go on")
    assert stage.events == ["go Ada"]


def test_formatters_run_and_the_reply_gives_what_is_left(scene, agent):
    scene("fields")
    assert "rejected the text" in agent.fails("enter_text", text="PIN", input="abc")
    assert 'The app changed the text: its value is "1234"' in agent.enter_text(text="PIN", input="1a2b3456")


def test_enter_submits_one_line_and_breaks_several(scene, stage, agent):
    scene("fields")
    agent.enter_text(text="Line", input="a")
    agent.press_key(key="enter")
    agent.enter_text(text="Lines", input="b")
    assert r'value: "b\n"' in agent.press_key(key="enter")
    assert stage.events == ["Line=a", "submitted a", "Lines=b", "Lines=b\n"]


def test_editing_keys(scene, agent):
    scene("fields")
    agent.enter_text(text="Line", input="abc")
    assert 'value: "ab"' in agent.press_key(key="backspace")
    agent.press_key(key="arrowLeft")
    assert 'value: "aXb"' in agent.press_key(key="x", modifiers="shift")
    agent.press_key(key="a", modifiers="control")
    assert 'value: " "' in agent.press_key(key="space")
    assert agent.press_key(key="tab").line('"Lines"', "focused")


@plain
def test_keys_go_down_and_up_in_order(scene, stage, agent):
    scene("keys")
    agent.press_key(key="s", modifiers="ctrl")
    assert stage.events == ["down Control Left 1", "down S 2", "up S 1", "up Control Left 0"]
    assert "neither one character nor a name" in agent.fails("press_key", key="hello")


def test_escape_closes_a_dialog(scene, agent):
    scene("modals")
    agent.tap(text="Dialog")
    assert "Only below" in agent.press_key(key="escape")


def test_a_disabled_or_read_only_field_is_refused_until_it_is_enabled(scene, stage, agent):
    scene("fields")
    assert "is read-only" in agent.fails("enter_text", text="Fixed", input="x", timeout=0)
    assert "is disabled" in agent.fails("enter_text", text="Locked", input="x", timeout=0)
    assert "no field has the focus" in agent.fails("enter_text", focused_element=True, input="x", timeout=0)
    stage.poke()
    agent.enter_text(text="Locked", input="x")
    assert stage.events == ["Locked=x"]


@plain
def test_a_button_is_not_pressed_to_see_whether_it_takes_text(scene, stage, agent):
    scene("kit")
    assert "is not a text field" in agent.fails("enter_text", text="Sign in", input="x", timeout=0)
    assert stage.events == []


@plain
def test_a_custom_text_input_client(scene, stage, agent):
    scene("editor")
    assert 'Its value is "hi"' in agent.enter_text(text="Notes", input="hi", submit=True)
    assert stage.events == ["h", "hi", "done"]


def test_a_code_spreads_over_its_fields(scene, stage, agent):
    scene("code")
    agent.enter_text(key="digit0", input="427")
    assert stage.events == ["0=4", "1=2", "2=7"]


@plain
def test_a_person_can_type_after_the_agent(scene, stage, agent):
    scene("kit")
    agent.enter_text(text="Email", input="a")
    stage.type_as_a_person("a", "b")
    assert stage.events == ["Email=a", "Email=ab"]
    assert 'Its value is "abc"' in agent.enter_text(text="Email", input="c", append=True)


def test_typing_that_is_cut_short_is_no_success(scene, agent):
    assert "0/9" not in scene("absorbed")
    assert "lost the focus after 1 of 3" in agent.fails("enter_text", key="brief", input="abc", submit=True)


@plain
def test_a_password_is_not_spelt_out_to_an_app_that_logs_each_change(scene, stage, agent):
    scene("kit")
    agent.enter_text(text="Password", input="hunter2")
    assert stage.events == ["Password=h", "Password=hunter2"]


def test_a_search_bar_is_typed_into_in_the_view_that_it_opens(scene, agent):
    scene("search")
    reply = agent.enter_text(text="Find", input="tea")
    assert "which opened in place of" in reply
    assert reply.line('text: "Results for tea"')
    assert "icon: close" not in reply, "that icon is the clear button's"


def test_an_invisible_field_is_refused_with_a_way_to_reach_it(scene, stage, agent):
    scene("invisible field")
    refusal = agent.fails("enter_text", text="Code", input="12", timeout=0)
    x, y = map(int, re.search(r"tap \((\d+), (\d+)\) and pass focused_element", refusal).groups())
    agent.tap(coordinates={"x": x, "y": y})
    agent.enter_text(focused_element=True, input="12")
    assert stage.events == ["Code=1", "Code=12"]
