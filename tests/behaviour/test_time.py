"""Waiting for what comes late, and not for what never stops."""

import pytest

pytestmark = pytest.mark.plain


def test_a_late_button_is_waited_for(scene, stage, agent):
    stage.show("late")
    agent.tap(text="Late")
    stage.show("late")
    agent.tap(text="Enabled later")
    assert stage.events == ["enabled"]


def test_wait_for(stage, agent):
    stage.show("late")
    assert "is disabled" in agent.wait_for(text="Enabled later", state="disabled")
    assert "is gone" in agent.wait_for(text="Loading", state="gone")
    agent.wait_for(text="Enabled later", state="enabled", timeout=0)
    assert "Waited 0.1 s in vain" in agent.fails("wait_for", text="Late", state="gone", timeout=0.1)
    stage.show("counter")
    agent.wait_for(text="Count *", value="Count 0")
    assert '"Count 0"' in agent.fails("wait_for", text="Count *", value="Count 1", timeout=0)


def test_a_spinner_does_not_hold_up_the_reply(scene, agent):
    scene("spinner")
    reply = agent.tap(text="Add")
    assert reply.line("~ ", "Count 1")
    assert "Not settled" not in reply


def test_a_screen_that_never_rests_is_reported_as_such(scene, stage, agent):
    scene("restless")
    assert "keeps changing" in agent.tap(text="Still")
    assert "still moving" in agent.fails("tap", text="Runaway", timeout=0.3)
    assert stage.events == ["Still"]


def test_a_moving_target_is_tapped_once_it_has_arrived(stage, agent):
    stage.show("sliding")
    agent.tap(text="Slider")
    assert stage.events == ["arrived", "Slider"]


def test_a_hidden_app_is_never_shown_as_it_was(scene, agent):
    scene("lifecycle")
    agent.tap(text="Hide")
    try:
        reply = agent.tap(text="Add")
    finally:
        agent.tap(text="Show")
    assert reply.line("~ ", "Count 1")
    assert "Frames were forced" in reply
    assert "Frames were forced" not in agent.tap(text="Add")
